"""Files that come from users, and files that they take away."""
