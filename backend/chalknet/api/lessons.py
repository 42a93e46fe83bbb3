"""Routes that list lessons, set up their steps, and check their goals."""

from dataclasses import replace
from math import inf
from typing import Annotated

from fastapi import Request
from pydantic import Field

from chalknet.api import examples
from chalknet.api.dependencies import Owned, Readable, Server
from chalknet.api.routing import new_router
from chalknet.api.training import TrainBody, train_while_connected
from chalknet.api.views import NetworkView, NewNetwork, view
from chalknet.lab.errors import ChalknetError, RefusedError
from chalknet.lab.live_network import LiveNetwork
from chalknet.lab.network import Network
from chalknet.lab.spec import Model
from chalknet.lab.stage import LessonPlace, Short
from chalknet.lessons.checks import StepVerdict, judge, revealed
from chalknet.lessons.lesson import Kind, Lesson, Shown

router = new_router("Lessons")


class LessonEntry(Model):
    id: str
    title: str
    summary: str = ""
    steps: int = 0
    problem: str | None = Field(None, description="What is wrong with the lesson's file.")


class StepView(Shown):
    """A step, without its answer."""

    kind: Kind
    scene: int = Field(description="The step that sets up this one's network.")


class LessonView(Model):
    id: str
    title: str
    steps: list[StepView]


class Attempt(LessonPlace):
    """A step, and where it asks a question the choice or the number."""

    answer: Short | float | None = None
    reveal: bool = Field(False, description="Ask for the answer.")


@router.get("/lessons")
async def list_lessons(server: Server) -> list[LessonEntry]:
    """List the built-in lessons, and then those in the server's lesson folder."""

    def entry(id: str) -> LessonEntry:
        try:
            lesson = server.lessons.open(id)
        except ChalknetError as error:
            return LessonEntry(id=id, title=id, problem=str(error))
        return LessonEntry(
            id=id, title=lesson.title, summary=lesson.summary, steps=len(lesson.steps)
        )

    return await server.now(lambda: [entry(id) for id in server.lessons.files()])


@router.get("/lessons/{id}")
async def read_lesson(id: str, server: Server) -> LessonView:
    """Read a lesson's steps."""
    lesson = await server.now(server.lessons.open, id)
    steps = [
        StepView(
            **{name: getattr(step, name) for name in Shown.model_fields},
            kind=step.kind,
            scene=lesson.scene_of(number),
        )
        for number, step in enumerate(lesson.steps, start=1)
    ]
    return LessonView(id=id, title=lesson.title, steps=steps)


async def _scene(server: Server, place: LessonPlace) -> tuple[Lesson, Network]:
    lesson = await server.now(server.lessons.open, place.id)
    try:
        return lesson, await server.create(lesson.spec_of(place.step))
    except RefusedError as error:
        where = f"In the lesson {place.id}, the network of step {lesson.scene_of(place.step)}"
        raise RefusedError(f"{where} cannot work. {error}") from error


async def _train_ahead(live: LiveNetwork, lesson: Lesson, step: int, request: Request) -> None:
    if epochs := lesson.step(lesson.scene_of(step)).epochs:
        await train_while_connected(live, TrainBody(epochs=epochs), request)


@router.post("/lessons/start", status_code=201)
async def start(
    server: Server, request: Request, place: Annotated[LessonPlace, examples.LESSON]
) -> NewNetwork:
    """Create a network that is set up for a step."""
    lesson, network = await _scene(server, place)
    live, key = await server.workshop.add(network)
    async with server.workshop.use(live.id):
        await _train_ahead(live, lesson, place.step, request)
    return NewNetwork(**dict(view(live)), key=key)


@router.post("/networks/{id}/lesson/set-up")
async def set_up(
    live: Owned, server: Server, request: Request, place: Annotated[LessonPlace, examples.LESSON]
) -> NetworkView:
    """Set this network up for a step. `undo` brings back what it held."""
    lesson, fresh = await _scene(server, place)
    await live.pause()
    await live.edit(lambda network: replace(network.replaced(fresh.run), run=fresh.run))
    await _train_ahead(live, lesson, place.step, request)
    return view(live)


@router.post("/networks/{id}/lesson/check")
async def check(
    live: Readable, server: Server, attempt: Annotated[Attempt, examples.ATTEMPT]
) -> StepVerdict:
    """Check a step's goal against this network. It changes nothing."""
    run, answer = live.run, None if attempt.answer is None else str(attempt.answer)
    lesson = await server.now(server.lessons.open, attempt.id)
    step = lesson.step(attempt.step)

    def job() -> StepVerdict:
        verdict = judge(lesson, attempt.step, run, answer, server.limits)
        return revealed(verdict, step, run) if attempt.reveal else verdict

    is_race = step.race and answer
    return await server.workshop.scheduler.aside(job, inf if is_race else run.problem.pass_work)
