"""`python -m chalknet` is the `chalknet` command."""

from chalknet.cli import app

if __name__ == "__main__":  # a worker process imports this file too
    app(prog_name="chalknet")
