"""From a base and the fields to vary to the runs themselves, at their start weights."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product
from math import prod
from typing import Annotated, TypeVar

import orjson
from pydantic import Field, JsonValue, ValidationError

from chalknet.data.dataset import Dataset
from chalknet.lab import building
from chalknet.lab.descent import epoch_work
from chalknet.lab.errors import RefusedError
from chalknet.lab.limits import Limits
from chalknet.lab.network import Run
from chalknet.lab.patch_data import patched_data
from chalknet.lab.problem import Problem
from chalknet.lab.resolve_data import Tables, resolve_data
from chalknet.lab.resolve_network import suggested_layers
from chalknet.lab.spec import (
    MOST_FIELDS,
    MOST_ITEMS,
    Count,
    DataRequest,
    DataSpec,
    LayerRequest,
    Model,
    Name,
    SpecRequest,
    TrainingRequest,
)
from chalknet.lab.sweeps.sweep import Sweep
from chalknet.lab.training import Goal

M = TypeVar("M", bound=Model)

LONGEST_VALUE = 10_000  # as JSON; each value is repeated in every answer
PARTS: dict[str, type[Model]] = {"data": DataRequest, "training": TrainingRequest}
PATH = re.compile(r"(?:(data|training)\.|layers[.[](-?[0-9]{1,4}|hidden)]?\.)?(\w+)")


class SweepRequest(Model):
    """Every combination of the values in `vary` is one run."""

    name: Name | None = None
    base: SpecRequest | None = None
    network: Name | None = Field(None, description="Instead of `base`, this network's set-up.")
    vary: dict[Name, Annotated[list[JsonValue], Field(min_length=1, max_length=MOST_ITEMS)]] = (
        Field(
            max_length=MOST_FIELDS,
            description="Such as `seed`, `training.l2`, `layers`, `layers.0.units`, "
            "`layers.hidden.activation`.",
        )
    )
    epochs: Count
    goal: dict[str, float] | None = Field(
        None, description="When a run counts as solved. Default: accuracy 0.95, or R² 0.9."
    )


class Setting:
    """One value for one field."""

    def __init__(self, path: str, given: JsonValue) -> None:
        self.path, self.given = path, given
        found = PATH.fullmatch(path)
        part, layer, field = found.groups("") if found else ("", "", "")
        self.part: str = part
        self.layer: str = layer
        self.field: str = field
        model = LayerRequest if self.layer else PARTS.get(self.part, SpecRequest)
        if self.field not in model.model_fields:
            raise RefusedError(
                f"vary: “{path}” is no field of a spec. Expected a name such as seed, data.noise, "
                "training.optimizer, layers, layers.0.units or layers.hidden.activation."
            )
        try:
            self.value = getattr(model.model_validate({self.field: given}), self.field)
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join([path, *map(str, problem["loc"][1:])])[:100]
            why = problem["msg"].removeprefix("Value error, ")
            raise RefusedError(f"vary: {place!r}: {why}, but got {given!r:.100}.") from error
        if len(orjson.dumps(given)) > LONGEST_VALUE:
            raise RefusedError(f"vary: a value of {path} is too long. Upload its rows as a table.")

    def on(self, model: M) -> M:
        return model.model_copy(update={self.field: self.value})


def plan(request: SweepRequest, origin: Run | None, limits: Limits, tables: Tables) -> Sweep:
    """Make every run, or refuse the whole sweep. `origin` is the network that the request names."""
    if origin and request.base:
        raise RefusedError("Give either base or network.")
    limits.check("max_runs", prod(map(len, request.vary.values())), "runs")
    choices = [[Setting(path, value) for value in each] for path, each in request.vary.items()]
    planner = Planner(_request_of(origin) if origin else request.base, origin, limits, tables)
    values, specs, problems, work, measuring = [], [], [], 0, 0
    for settings in product(*choices):
        values.append({setting.path: setting.given for setting in settings})
        with _naming_the_run(values[-1]):
            spec, problem = planner.problem(settings)
        specs.append(spec)
        problems.append(problem)
        work += request.epochs * epoch_work(problem)
        measuring += problem.pass_work
        limits.check("max_sweep_work", work, "multiplications, and perhaps more, (runs × epochs)")
        limits.check("max_pass_work", measuring, "multiplications (runs × rows × network size)")
        check_size(problems, limits)
    # Only now that all of it is within the limits are the start weights drawn and measured.
    runs = []
    for given, spec, problem in zip(values, specs, problems, strict=True):
        with _naming_the_run(given):
            runs.append(building.first_run(spec, problem))
            Goal(until=request.goal or {}).check(runs[-1], "goal")
    varied = ", ".join(path.rpartition(".")[2].replace("_", " ") for path in request.vary)
    name = request.name or f"{runs[0].spec.name}: {varied or 'one run'}"[:200]
    return Sweep(name, tuple(values), tuple(runs), request.epochs, request.goal)


@contextmanager
def _naming_the_run(values: dict[str, JsonValue]) -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        which = orjson.dumps(values).decode()[:200]
        raise RefusedError(f"In the run with {which}: {error}") from error


def check_size(problems: Sequence[Problem], limits: Limits) -> None:
    """Refuse runs that are too large to hold together."""
    parameters = sum(problem.size for problem in problems)
    limits.check("max_sweep_parameters", parameters, "parameters in the runs so far")
    seen = {id(problem.x): problem.x.size for problem in problems}
    limits.check("max_cells", sum(seen.values()), "cells of different data in the runs so far")


def _request_of(run: Run) -> SpecRequest:
    """Defaults stay open, so that another activation brings its initializer."""
    spec = run.spec.model_dump(exclude={"data"})
    for layer, made in zip(spec["layers"], run.problem.layers, strict=True):
        if layer["init"] == made.activation.initializer:
            del layer["init"]
    return SpecRequest(**spec)


class Planner:
    """Makes the runs' problems. Those on the same data share it."""

    def __init__(
        self, base: SpecRequest | None, origin: Run | None, limits: Limits, tables: Tables
    ) -> None:
        self._base, self._origin = base or SpecRequest(), origin
        self._limits, self._tables = limits, cache(tables)
        self._data: dict[tuple[Setting, ...], tuple[DataSpec, Dataset]] = {}

    def problem(self, settings: Sequence[Setting]) -> tuple[SpecRequest, Problem]:
        """Set whole parts first, and then the fields within them."""
        request = self._base
        for setting in sorted(settings, key=lambda each: bool(each.part)):
            if setting.part:
                part = getattr(request, setting.part) or PARTS[setting.part]()
                request = request.model_copy(update={setting.part: setting.on(part)})
            elif not setting.layer:
                request = setting.on(request)

        about_data = tuple(each for each in settings if each.path.startswith("data"))
        if about_data not in self._data:
            self._data[about_data] = self._resolve(request.data)
        data, dataset = self._data[about_data]
        for setting in settings:
            if setting.layer:
                layers = _with(setting, request.layers or suggested_layers(data, dataset))
                request = request.model_copy(update={"layers": layers})
        return request, building.problem_for(request, data, dataset, self._limits)

    def _resolve(self, wanted: DataRequest | None) -> tuple[DataSpec, Dataset]:
        if not self._origin:
            return resolve_data(wanted or DataRequest(), self._limits, self._tables)
        if wanted:
            chosen = self._origin.chosen
            return patched_data(self._origin, wanted, chosen, self._limits, self._tables)
        return self._origin.spec.data, self._origin.problem.dataset


def _with(setting: Setting, layers: Sequence[LayerRequest]) -> list[LayerRequest]:
    count = len(layers)
    if setting.layer == "hidden":
        if count == 1:
            raise RefusedError(f"{setting.path}: the network has no hidden layer.")
        return [*map(setting.on, layers[:-1]), layers[-1]]
    index = int(setting.layer)
    if not -count <= index < count:
        raise RefusedError(f"{setting.path}: the layers count from 0 to {count - 1}.")
    return [setting.on(each) if at == index % count else each for at, each in enumerate(layers)]
