"""Files that come from users."""
