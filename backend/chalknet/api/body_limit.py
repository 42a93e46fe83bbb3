"""Refusing a request body that is too large, without reading all of it."""

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chalknet.lab.limits import Limits

UPLOADS = ("/api/tables", "/api/networks/import")


class BodyLimit:
    """Holds an upload to `max_file_bytes`, and any other body to `max_json_bytes`."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        limit = "max_file_bytes" if scope["path"] in UPLOADS else "max_json_bytes"
        received = 0

        def check(size: int) -> None:
            if objection := self._limits.objection(limit, size, "bytes in the body"):
                raise HTTPException(413, objection)

        async def receive_within_limit() -> Message:
            nonlocal received
            check(int(headers.get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        await self._app(scope, receive_within_limit, send)
