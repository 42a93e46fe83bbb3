"""The `chalknet` command."""
