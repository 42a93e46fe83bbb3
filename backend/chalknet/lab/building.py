"""Making a network from a spec, and changing its spec.

A patch is merged into the fields that the user has chosen so far. The rest are defaults, and they
follow: new data brings its suggested network, and a new output activation brings its loss.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chalknet.data.builtin import BUILTIN_SETS
from chalknet.data.dataset import Dataset
from chalknet.lab.limits import Limits
from chalknet.lab.matrices import as_biases, as_weights
from chalknet.lab.network import Network, Run
from chalknet.lab.problem import Problem
from chalknet.lab.resolve_data import resolve_data
from chalknet.lab.resolve_network import (
    check_workable,
    resolve_layers,
    resolve_training,
    suggested_layers,
)
from chalknet.lab.spec import (
    DataRequest,
    DataSpec,
    LayerRequest,
    LayerSpec,
    Spec,
    SpecRequest,
    TrainingRequest,
    TrainingSpec,
)
from chalknet.lab.state import StartValues, adapted, start_state
from chalknet.lab.timeline import Timeline

SECTIONS = {"data": DataRequest.model_fields, "training": TrainingRequest.model_fields}


def create(request: SpecRequest, limits: Limits) -> Network:
    """Make a network at its start weights."""
    data, dataset = resolve_data(request.data or DataRequest(), limits)
    wanted = request.layers or suggested_layers(data, dataset)
    layers = resolve_layers(wanted, dataset, limits)
    spec = Spec(
        name=request.name or data.label,
        seed=request.seed or 0,
        precision=request.precision or "float64",
        data=data,
        layers=layers,
        training=resolve_training(request.training or TrainingRequest(), data, dataset, layers[-1]),
    )
    problem = Problem(spec, dataset)
    check_workable(problem, limits)
    return Network(start_run(problem, _chosen((), request), _start_values(problem, wanted)))


def start_run(
    problem: Problem, chosen: frozenset[str], start_values: tuple[StartValues, ...]
) -> Run:
    """Begin a run at epoch 0."""
    state = start_state(problem, start_values)
    return Run(problem, chosen, start_values, state, Timeline.starting_at(state))


def patch(network: Network, change: SpecRequest, limits: Limits) -> Network:
    """Merge part of a spec. Training goes on, unless the change is to what it started from."""
    run, old = network.run, network.run.spec
    chosen = _chosen(run.chosen, change)
    data, dataset = _patched_data(run, change, chosen, limits)
    before = run.problem.dataset
    new_task = (dataset.task, dataset.outputs) != (before.task, before.outputs)
    new_set = new_task or data.name != old.data.name or dataset.width != before.width

    if change.layers:
        wanted = change.layers
    elif "layers" in change.model_fields_set or (new_set and "layers" not in chosen):
        wanted = suggested_layers(data, dataset)
    else:
        wanted = [LayerRequest(**layer.model_dump()) for layer in old.layers]
        if new_task:
            wanted[-1] = LayerRequest()
    layers = resolve_layers(wanted, dataset, limits)
    if change.layers and "layers" not in run.chosen and layers[:-1] == old.layers[:-1]:
        chosen = chosen - {"layers"} | {"output"}  # the hidden layers are still the suggested ones
    elif "layers" in change.model_fields_set or new_set:
        chosen -= {"output"}

    kept = old.training.model_dump()
    if new_set:
        kept = {name: value for name, value in kept.items() if f"training.{name}" in chosen}
    new_output = layers[-1].activation != old.layers[-1].activation
    if (new_output and "training.loss" not in chosen) or (new_task and not change.layers):
        kept.pop("loss", None)
    if new_output and "training.optimizer" not in chosen:
        kept.pop("optimizer", None)
    training = TrainingRequest(**_merged(kept, change, "training"))

    def top_level(name: str, default: Any) -> Any:
        return getattr(change if name in change.model_fields_set else old, name) or default

    spec = Spec(
        name=top_level("name", data.label) if "name" in chosen else data.label,
        seed=top_level("seed", 0),
        precision=top_level("precision", "float64"),
        data=data,
        layers=layers,
        training=resolve_training(training, data, dataset, layers[-1]),
    )
    problem = Problem(spec, dataset)
    check_workable(problem, limits)

    gives_values = any(layer.weights is not None or layer.biases is not None for layer in wanted)
    if gives_values or dataset is not before or _origin(spec) != _origin(old):
        start_values = _start_values(problem, wanted, None if gives_values else run)
        return network.replaced(start_run(problem, chosen, start_values))
    run = replace(run, problem=problem, chosen=chosen)
    if (spec.training, spec.layers) != (old.training, old.layers):
        run = replace(run, stepping=run.stepping.after_edit())
    if spec.training != old.training:
        run = _with_new_training(run, old.training)
    return network.continued(run)


def _with_new_training(run: Run, old: TrainingSpec) -> Run:
    new = run.spec.training
    if (new.loss, new.optimizer) != (old.loss, old.optimizer):
        run = replace(run, state=adapted(run.state, run.problem))
    if run.last_state.updates == 0:
        run = replace(run, timeline=Timeline.starting_at(run.state))
    return replace(run, diverged=None)


def _origin(spec: Spec) -> tuple[object, ...]:
    """Return what a run cannot change without starting over."""
    layers = [_without_dropout(layer) for layer in spec.layers]
    return spec.seed, spec.precision, spec.data, layers


def _without_dropout(layer: LayerSpec) -> LayerSpec:
    return layer.model_copy(update={"dropout": 0.0})


def _chosen(before: Iterable[str], request: SpecRequest) -> frozenset[str]:
    """Add the fields that a request sets, and remove those that it returns to their defaults."""
    chosen = set(before)
    for name in request.model_fields_set:
        value = getattr(request, name)
        fields = {name: value}
        if name in SECTIONS:
            inner = value.model_fields_set if value else SECTIONS[name]
            fields = {f"{name}.{field}": getattr(value, field, None) for field in inner}
        chosen |= {path for path, given in fields.items() if given is not None}
        chosen -= {path for path, given in fields.items() if given is None}
    return frozenset(chosen)


def _merged(kept: dict[str, Any], change: SpecRequest, section: str) -> dict[str, Any]:
    if section not in change.model_fields_set:
        return kept
    given = getattr(change, section)
    return kept | {name: getattr(given, name) for name in given.model_fields_set} if given else {}


def _patched_data(
    run: Run, change: SpecRequest, chosen: frozenset[str], limits: Limits
) -> tuple[DataSpec, Dataset]:
    old, before = run.spec.data, run.problem.dataset
    if "data" not in change.model_fields_set:
        return old, before
    given = change.data or DataRequest()
    gives_rows = given.inputs is not None or given.targets is not None
    name = None if gives_rows else given.name or old.name

    carried = {"name", "seed", "samples", "noise", "test_fraction", "classes", "features", "task"}
    if name != old.name or gives_rows:
        carried = {field for field in carried if f"data.{field}" in chosen}
        carried &= _carries_over(old.name, name)
    elif name is not None:
        carried.remove("task")
    if given.inputs is not None and given.inputs.shape[1] != before.width:
        carried.discard("features")
    fields = _merged(old.model_dump(include=carried), change, "data")

    own_rows = old.name is None and name is None and change.data is not None
    # Every value has been validated already, and the rows may be many.
    request = DataRequest.model_construct(**fields)
    data, dataset = resolve_data(request, limits, before if own_rows else None)
    same_rows = not gives_rows or (
        np.array_equal(dataset.inputs, before.inputs)
        and np.array_equal(dataset.targets, before.targets)
    )
    return (old, before) if data == old and same_rows else (data, dataset)


def _carries_over(old: str | None, new: str | None) -> set[str]:
    """Name the data settings that still mean the same for another set."""
    if old is None and new is None:
        return {"seed", "test_fraction", "features"}
    if old is None or new is None:
        return {"seed"}
    groups = {BUILTIN_SETS[old].group, BUILTIN_SETS[new].group}
    if "gates" in groups:
        return {"seed"}
    fields = {"seed", "samples", "noise", "test_fraction"}
    if groups == {"curves"} or "curves" not in groups:
        fields.add("features")
    if BUILTIN_SETS[new].max_classes:
        fields.add("classes")
    return fields


def _start_values(
    problem: Problem, wanted: Sequence[LayerRequest], earlier: Run | None = None
) -> tuple[StartValues, ...]:
    """Take the start values from the request, or keep the earlier ones while the shape stays."""
    if earlier and earlier.problem.widths == problem.widths:
        same_seed = earlier.spec.seed == problem.spec.seed
        kept = earlier.own_start_values if same_seed else earlier.start_values
        pairs = zip(earlier.spec.layers, problem.spec.layers, kept, strict=True)
        return tuple(
            StartValues(
                None if _asks_for_a_new_draw(old, new) else values.weights,
                values.biases if new.bias != "none" else None,
            )
            for old, new, values in pairs
        )
    return tuple(
        StartValues(
            None if request.weights is None else as_weights(request.weights, layer, number),
            None if request.biases is None else as_biases(request.biases, layer, number),
        )
        for number, (layer, request) in enumerate(zip(problem.layers, wanted, strict=True), 1)
    )


def _asks_for_a_new_draw(old: LayerSpec, new: LayerSpec) -> bool:
    """An initializer that only follows a new activation is no wish to lose one's own weights."""
    other_init = (old.init, old.init_scale) != (new.init, new.init_scale)
    return other_init and old.activation == new.activation
