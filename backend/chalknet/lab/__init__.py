"""A network in use: its spec, its training run, its timeline and what can be seen of it."""
