"""The database that keeps networks between runs of the server."""
