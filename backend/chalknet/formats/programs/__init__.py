"""A network as a Python program, and its set-up as a script."""
