"""Whether playing on and on, or a watcher that stops reading, makes anything grow.

It plays for two minutes, or for as many as the variable SOAK_MINUTES says.
"""

import os
import socket
from collections.abc import Iterator
from time import sleep

from playwright.sync_api import sync_playwright

from benchmarks.hall import STUDENT, megabytes
from benchmarks.report import print_table
from tests.support import chromium
from tests.support.page import button
from tests.support.server import Remote, Server

MINUTES = float(os.environ.get("SOAK_MINUTES", "2"))
DEAF_WATCHERS = 20


def deaf_watcher(network: Remote) -> socket.socket:
    """Open the stream without a window, and never read from it."""
    connection = socket.create_connection(("127.0.0.1", network.server.port))
    connection.sendall(
        f"GET {network.path}/live HTTP/1.1\r\nHost: soak\r\nUpgrade: websocket\r\n"
        f"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
    )
    return connection


def _samples(server: Server) -> Iterator[list[str]]:
    network = server.create(**STUDENT)
    deaf = [deaf_watcher(network) for _ in range(DEAF_WATCHERS)]
    with sync_playwright() as playwright, chromium.launch(playwright) as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 810})
        page.goto(f"{network.page}#key={network.key}")
        button(page, "Play").click()
        tools, passed = page.context.new_cdp_session(page), 0.0
        for share in (0.05, 0.25, 0.5, 1.0):
            sleep(60 * MINUTES * (share - passed))
            passed = share
            tools.send("HeapProfiler.collectGarbage")
            state = network.get()
            assert state["running"]
            stored = sum(path.stat().st_size for path in server.data_dir.iterdir())
            yield [
                f"{MINUTES * share:g} min",
                f"{state['epoch']:,}",
                f"{megabytes(server):.0f} MB",
                f"{stored / 1e6:.1f} MB",
                f"{tools.send('Runtime.getHeapUsage')['usedSize'] / 1e6:.1f} MB",
                f"{tools.send('Memory.getDOMCounters')['nodes']:,}",
            ]
    for connection in deaf:
        connection.close()


def run(server: Server) -> None:
    header = ["After", "Epoch", "Server", "Database", "Page's heap", "Page's nodes"]
    print_table("Playing on", header, _samples(server))
