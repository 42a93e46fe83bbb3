"""`python -m chalknet` is the `chalknet` command."""

from chalknet.cli import app

app(prog_name="chalknet")
