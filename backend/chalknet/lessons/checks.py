"""Judging a step against the student's network, and against the answer they give."""

from pydantic import Field

from chalknet.lab.limits import Limits
from chalknet.lab.network import Run
from chalknet.lab.spec import DataRequest, Model
from chalknet.lessons.facts import Value
from chalknet.lessons.goals import Condition, Quantity, as_number
from chalknet.lessons.lesson import Lesson, Step
from chalknet.lessons.race import Race, race

REBUILT = "rebuilt"  # the page lays out that picture, so only the page can mark it


class Check(Model):
    """A line of the goal, and how the network stands."""

    text: str
    now: str
    met: bool


class StepVerdict(Model):
    met: bool
    checks: list[Check]
    right: bool | None = Field(description="Whether the answer is right, if one was given.")
    race: Race | None
    after: str = Field(description="The explanation, once the goal is met or it was asked for.")
    solution: str | None = Field(None, description="The right answer, if it was asked for.")


def judge(lesson: Lesson, number: int, run: Run, answer: str | None, limits: Limits) -> StepVerdict:
    step = lesson.step(number)
    conditions = [Condition.parse(line) for line in step.goal]
    checks = [_check(condition, run) for condition in conditions]
    may_change_data = any(each.quantity.name == "data" for each in conditions)
    if checks and not may_change_data and not _is_on(lesson.spec_of(number).data, run):
        checks.append(Check(text="The step's own data", now=run.problem.dataset.title, met=False))
    right = None if answer is None else _is_right(step, run, answer)
    met = all(check.met for check in checks) and (step.kind in ("read", "do") or bool(right))
    return StepVerdict(
        met=met,
        checks=checks,
        right=right,
        race=race(run, step.race, limits) if step.race and right else None,
        after=step.after if met else "",
    )


def revealed(verdict: StepVerdict, step: Step, run: Run) -> StepVerdict:
    """Add the answer to a step's question, and its explanation."""
    if step.kind not in ("choose", "compute"):
        return verdict
    wanted = _wanted(step, run)
    solution = f"{wanted:,.6g}".replace("-", "−") if isinstance(wanted, float) else wanted
    return verdict.model_copy(update={"solution": solution, "after": step.after})


def _wanted(step: Step, run: Run) -> Value:
    is_fact = isinstance(step.answer, str) and not step.choices
    return Quantity.parse(str(step.answer)).of(run) if is_fact else step.answer


def _check(condition: Condition, run: Run) -> Check:
    value = condition.quantity.of(run)
    now = condition.quantity.written(value)
    return Check(text=condition.text(run), now=now, met=condition.holds_for(value))


def _is_on(data: DataRequest | None, run: Run) -> bool:
    """A goal is no longer the same goal on easier data."""
    if data is None:
        return True
    own = run.spec.data
    if data.inputs is not None:
        return own.name is None and own.samples == len(data.inputs)
    sources = [(data.name, own.name), (data.formula, own.formula), (data.table, own.table)]
    return all(wanted in (None, found) for wanted, found in sources)


def _is_right(step: Step, run: Run, answer: str) -> bool | None:
    number = as_number(answer)
    match step.kind:
        case "choose":
            return answer == step.answer
        case "race":  # any guess starts it
            return number is not None and number > 0
        case "rebuild":
            return answer == REBUILT
        case "compute":
            wanted = _wanted(step, run)
            if number is None or not isinstance(wanted, float):
                return False
            return abs(number - wanted) <= step.tolerance
    return None
