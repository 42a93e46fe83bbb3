"""The routers. They read JSON our way, and answer a class's identical questions once."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from chalknet.api.bodies import JsonRequest
from chalknet.lab.live_network import LiveNetwork

# What each following page asks after each picture. None of these calls changes anything.
ASKED_BY_FOLLOWERS = (
    *("/surface", "/landscape", "/hidden-space", "/evaluation", "/samples", "/weight-images"),
    *("/step/display", "/lesson/check"),
)
A_CLASS = 3  # watchers
MOST_KEPT, LARGEST_KEPT, LONGEST_QUESTION = 16, 1_000_000, 2000
FRESH_SECONDS = 0.2  # while a network plays, an answer this young is as good as a new one


@dataclass
class Answer:
    response: asyncio.Task[Response]
    edits: int
    updates: int
    ready_at: float | None = None

    def serves(self, live: LiveNetwork) -> bool:
        young = self.ready_at is None or monotonic() - self.ready_at < FRESH_SECONDS
        unmoved = self.updates == live.run.state.updates
        return self.edits == live.edits and (unmoved or (live.playing and young))


_answers: WeakKeyDictionary[LiveNetwork, dict[tuple[str, bytes], Answer]] = WeakKeyDictionary()


class Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle, is_shared = super().get_route_handler(), self.path.endswith(ASKED_BY_FOLLOWERS)

        async def answer(given: Request) -> Response:
            request = JsonRequest(given.scope, given.receive)
            live = is_shared and request.app.state.services.workshop.held(request.path_params["id"])
            if not live or live.watchers < A_CLASS or len(await request.body()) > LONGEST_QUESTION:
                return await handle(request)
            return await _shared(live, request, handle)

        return answer


async def _shared(
    live: LiveNetwork, request: Request, handle: Callable[[Request], Coroutine[Any, Any, Response]]
) -> Response:
    kept = _answers.setdefault(live, {})
    question = f"{request.url.path}?{request.url.query}", await request.body()
    if (answer := kept.get(question)) and answer.serves(live):
        return await asyncio.shield(answer.response)
    kept.pop(question, None)
    if len(kept) >= MOST_KEPT:
        del kept[next(iter(kept))]
    task = asyncio.create_task(handle(request))
    answer = kept[question] = Answer(task, live.edits, live.run.state.updates)
    try:
        return await task
    finally:
        answer.ready_at = monotonic()
        failed = not task.done() or task.cancelled() or task.exception()
        if kept.get(question) is answer and (failed or len(task.result().body) > LARGEST_KEPT):
            del kept[question]


def new_router(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=Route)
