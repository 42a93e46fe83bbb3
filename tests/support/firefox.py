"""The machine's own Firefox, driven over WebDriver BiDi. Playwright drives only its own build.

Run as a module, it installs Firefox if there is none.
"""

import base64
import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from tests.support.debian import install_packages
from tests.support.helpers import eventually

KEYS = {"Enter": "\ue007", "PageDown": "\ue00f", "ArrowRight": "\ue014"}
# The middle of a control, found by its name.
PLACE = """((name) => {
  const named = (each) => (each.ariaLabel ?? each.textContent).trim().startsWith(name);
  const controls = [...document.querySelectorAll("button, input, [role=button]")];
  const found = controls.find(named);
  found?.scrollIntoView({ block: "center" });
  const box = found?.getBoundingClientRect();
  return box && [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
})"""


def find() -> str | None:
    return os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    """`faults` collects the page's script errors."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self.faults: list[str] = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def _call(self, method: str, **params: Any) -> Any:
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url: str, width: int = 1366, height: int = 768) -> None:
        size = {"width": width, "height": height}
        self._call("browsingContext.setViewport", context=self._context, viewport=size)
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression: str) -> Any:
        result = self._call(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._context},
            awaitPromise=False,
        )
        assert result["type"] == "success", result
        return json.loads(result["result"]["value"])

    def shows(self, text: str) -> None:
        eventually(lambda: text in self.evaluate("document.body.innerText"))

    def _perform(self, kind: str, actions: list[dict[str, Any]]) -> None:
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def click(self, name: str) -> None:
        places: list[Any] = [None]

        def has_settled() -> bool:
            places.append(self.evaluate(f"{PLACE}({json.dumps(name)})"))
            return places[-1] is not None and places[-4:] == [places[-1]] * 4

        eventually(has_settled)
        x, y = places[-1]
        move = {"type": "pointerMove", "x": x, "y": y}
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [move, down, up])

    def press(self, *keys: str) -> None:
        strokes = [(kind, KEYS.get(key, key)) for key in keys for kind in ("keyDown", "keyUp")]
        self._perform("key", [{"type": kind, "value": value} for kind, value in strokes])

    def screenshot(self) -> bytes:
        shot = self._call("browsingContext.captureScreenshot", context=self._context)
        return base64.b64decode(shot["data"])


@contextmanager
def launch(program: str, profile: Path) -> Iterator[Tab]:
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", str(profile)]
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, *options, "about:blank"], **quiet) as process:
        try:
            notice = profile / "WebDriverBiDiServer.json"
            at = json.loads(eventually(lambda: notice.exists() and notice.read_text(), 60))
            url = f"ws://{at['ws_host']}:{at['ws_port']}/session"
            with connect(url, proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


if __name__ == "__main__" and find() is None:
    install_packages("firefox-esr")
