"""Chalknet: a neural-network playground that shows every number."""
