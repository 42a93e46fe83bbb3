"""A lesson, as its file gives it. `docs/lessons.md` describes the fields."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from chalknet.lab.controls import PANELS, Hidden
from chalknet.lab.errors import NotFoundError
from chalknet.lab.spec import Model, Name, NonNegative, SpecRequest, one_of
from chalknet.lab.speeds import SPEEDS
from chalknet.lab.stage import Stage
from chalknet.lessons.facts import FACTS
from chalknet.lessons.goals import Condition, Quantity


def _is_condition(text: str) -> str:
    Condition.parse(text)
    return text


Text: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)]
Line: TypeAlias = Annotated[Name, AfterValidator(_is_condition)]
Kind: TypeAlias = Literal["read", "do", "choose", "compute", "race", "rebuild"]


class Shown(Model):
    """The part of a step that a student may see before doing it."""

    title: Name
    say: Text = ""
    ask: Text = ""
    hint: Text = ""
    figure: Literal["neuron"] | None = None
    show: Stage = Stage()
    panels: list[Annotated[str, one_of(PANELS)]] | None = Field(None, min_length=1, max_length=20)
    hide: Hidden = Field(default_factory=list)
    speed: Annotated[str, one_of(SPEEDS)] | None = None
    choices: list[Name] = Field(default_factory=list, max_length=10)


class Step(Shown):
    """A step without a `network` goes on with the one before."""

    network: SpecRequest | None = None
    epochs: int = Field(0, ge=0, le=10_000)
    goal: list[Line] = Field(default_factory=list, max_length=20)
    answer: Name | float | None = None
    tolerance: NonNegative = 0.006
    race: int | None = Field(None, ge=1, le=20_000)
    after: Text = ""

    @property
    def kind(self) -> Kind:
        if self.race:
            return "race"
        if self.answer is not None:
            return "choose" if self.choices else "compute"
        if (self.show.screen, self.show.exercise) == ("practice", "rebuild"):
            return "rebuild"
        return "do" if self.goal else "read"

    @model_validator(mode="after")
    def _can_be_done(self) -> Self:
        if self.choices and self.answer not in self.choices:
            raise ValueError("expected an answer that is one of the choices, letter for letter")
        is_fact = isinstance(self.answer, str) and not self.choices
        if is_fact and FACTS[Quantity.parse(str(self.answer)).name].is_word:
            raise ValueError("expected an answer that is a number, or else choices")
        if self.race and self.answer is not None:
            raise ValueError("expected either a race or an answer")
        if self.epochs and self.network is None:
            raise ValueError("expected a network to go with epochs")
        return self


class Lesson(Model):
    title: Name
    summary: Text = ""
    steps: list[Step] = Field(min_length=1, max_length=100)

    def step(self, number: int) -> Step:
        """Steps count from 1."""
        if not 1 <= number <= len(self.steps):
            raise NotFoundError(f"There is no step {number}. This lesson has {len(self.steps)}.")
        return self.steps[number - 1]

    def scene_of(self, number: int) -> int:
        """Return the number of the step that sets up this one's network."""
        self.step(number)
        return next((at for at in range(number, 0, -1) if self.steps[at - 1].network), 1)

    def spec_of(self, number: int) -> SpecRequest:
        spec = self.step(self.scene_of(number)).network or SpecRequest()
        return spec.model_copy(update={"name": spec.name or self.title})
