"""Loading tables, what that does to other users' pages, and learning the digits."""

import io
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import openpyxl
from websockets.sync.client import connect

from benchmarks.report import print_table, seconds
from tests.support.server import Server


def _rows(count: int) -> list[list[object]]:
    """Return 17 numbers, a number with gaps, and two categories in each row."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(50, 20, (count, 18)).round(4).astype(object)
    numbers[rng.random(count) < 0.05, 0] = "NA"
    words = rng.choice(["north", "south", "east", "west"], (count, 2))
    return [[f"column {n}" for n in range(20)], *np.hstack([numbers, words]).tolist()]


def _file(kind: str, count: int) -> bytes:
    if kind == "xlsx":
        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet()
        for row in _rows(count):
            sheet.append(row)
        workbook.save(file := io.BytesIO())
        return file.getvalue()
    text = "\n".join(",".join(map(str, row)) for row in _rows(count))
    return (text if kind == "CSV" else text.replace(",", ";").replace(".", ",")).encode()


def _readers_peak(server: Server) -> float:
    """Return the most memory that the server's reading process has held, in MB. Linux only."""
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    (child,) = (pid for each in lists for pid in each.read_text().split())
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text())
    return int(kilobytes) / 1000


def _loads(server: Server) -> Iterator[list[str]]:
    for kind in ("CSV", "Semicolons, decimal commas", "xlsx"):
        for count in (10_000, 100_000):
            content = _file(kind, count)
            server.restart()
            first = seconds(partial(server.upload, content))
            memory = _readers_peak(server)
            later = median(seconds(partial(server.upload, content)) for _ in range(3))
            created = seconds(partial(server.create, data={"table": server.upload(content)["id"]}))
            times = (f"{each:.2f} s" for each in (first, later, created))
            yield [kind, f"{count:,}", f"{len(content) / 1e6:.1f} MB", *times, f"{memory:.0f} MB"]


def _pictures_meanwhile(server: Server) -> str:
    content, other = _file("CSV", 100_000), server.create()
    with connect(other.live, proxy=None) as socket, ThreadPoolExecutor() as pool:
        other.post("/play")
        loading = pool.submit(lambda: server.create(data={"table": server.upload(content)["id"]}))
        arrivals = []
        while not loading.done():
            socket.recv()
            arrivals.append(perf_counter())
    other.post("/pause")
    gaps = np.diff(arrivals)
    return f"{1 / gaps.mean():.0f} pictures/s, longest gap {1000 * gaps.max():.0f} ms"


def _digits(server: Server, name: str, goal: float) -> str:
    def learn(seed: int) -> None:
        network = server.create(seed=seed, data={"name": name, "seed": seed})
        trained = network.train(epochs=200, until={"test_accuracy": goal})
        assert trained["metrics"]["test_accuracy"] >= goal

    times = [seconds(partial(learn, seed)) for seed in range(10)]
    return f"{median(times):.2f} s (slowest of 10 seeds {max(times):.2f} s)"


def _rest(server: Server) -> Iterator[list[str]]:
    yield ["Another user's stream while 100,000 rows load", _pictures_meanwhile(server)]
    yield ["From create to 96 % on the 8×8 digits", _digits(server, "digits", 0.96)]
    yield ["From create to 92 % on the MNIST subset", _digits(server, "mnist", 0.92)]


def run(server: Server) -> None:
    header = ["File", "Rows", "Size", "First upload", "Later", "Create", "Reader's memory"]
    print_table("Tables of 20 columns", header, _loads(server))
    print_table("Real data", ["What", "Measured"], _rest(server))
