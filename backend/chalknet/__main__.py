"""`python -m chalknet` is the `chalknet` command."""

from chalknet.cli.app import app

if __name__ == "__main__":  # a worker process imports this file too
    app(prog_name="chalknet")
