"""Letting a request in: noting whose it is, and holding its body to a size and a time."""

import asyncio
from contextlib import AsyncExitStack

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chalknet.api.addresses import is_loopback
from chalknet.lab.clients import client_address
from chalknet.lab.limits import Limits
from chalknet.lab.scheduler import Line

UPLOADS = ("/api/tables", "/api/networks/import")
LARGE_BYTES = 1_000_000
LARGE_AT_ONCE = 3  # each holds many times its size in memory, until it is answered
SLOWEST_BYTES_PER_SECOND, GRACE_SECONDS = 50_000, 20


class Admission:
    """Holds an upload to `max_file_bytes`, and any other body to `max_json_bytes`."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        self._large = Line(LARGE_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        host = (scope.get("client") or ["localhost"])[0]
        client_address.set(None if is_loopback(host) else host)
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        declared = int(Headers(scope=scope).get("content-length", 0))
        limit = "max_file_bytes" if scope["path"] in UPLOADS else "max_json_bytes"
        received, is_whole, placed_at = 0, False, None
        clock = asyncio.get_running_loop().time

        def check(size: int) -> None:
            if objection := self._limits.objection(limit, size, "bytes in the body"):
                raise HTTPException(413, objection)

        async def receive_within_limits() -> Message:
            nonlocal received, is_whole, placed_at
            check(declared)
            if placed_at is None and max(declared, received) > LARGE_BYTES:
                await held.enter_async_context(self._large.place())
                placed_at = clock()
            # A stalled upload must not keep its place from others.
            allowed = GRACE_SECONDS + received / SLOWEST_BYTES_PER_SECOND
            try:
                async with asyncio.timeout_at(
                    placed_at + allowed if placed_at and not is_whole else None
                ):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The body came too slowly. Try again.") from None
            received += len(message.get("body", b""))
            is_whole = not message.get("more_body")
            check(received)
            return message

        async def send_after_leaving(message: Message) -> None:
            await held.aclose()  # nor may a client that is slow to read
            await send(message)

        async with AsyncExitStack() as held:
            await self._app(scope, receive_within_limits, send_after_leaving)
