"""Runs the benchmarks that are named, or all of them, each against a server of its own."""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.server import Server

ALL = [
    "training",
    "sweeps",
    "scripting",
    "page",
    "server",
    "data",
    "teaching",
    "hall",
    "limits",
    "soak",
]

for name in sys.argv[1:] or ALL:
    with TemporaryDirectory() as folder, Server(Path(folder, "data")) as server:
        import_module(f"benchmarks.{name}").run(server)
