"""From the `data` part of a request to the rows themselves."""

import numpy as np

from chalknet.arrays import Array
from chalknet.data.builtin import BUILTIN_SETS
from chalknet.data.dataset import Dataset, axes_around, infer_task, split
from chalknet.data.features import available_features, default_features
from chalknet.lab.errors import RefusedError
from chalknet.lab.limits import Limits
from chalknet.lab.matrices import check_paired
from chalknet.lab.spec import DataRequest, DataSpec

DEFAULT_SET = "circle"


def resolve_data(
    request: DataRequest, limits: Limits, earlier: Dataset | None = None
) -> tuple[DataSpec, Dataset]:
    """Make the data. `earlier` holds the user's own rows, where the request leaves them out."""
    if earlier is None and request.inputs is None and request.targets is None:
        return _builtin(request, limits)
    if request.name is not None:
        raise RefusedError("data: give either a name, or inputs and targets, but not both.")
    inputs, targets = earlier.unsplit() if earlier else (None, None)
    if request.inputs is not None:
        inputs = request.inputs
    if request.targets is not None:
        targets = request.targets
    if inputs is None or targets is None:
        missing = "inputs" if inputs is None else "targets"
        raise RefusedError(f"data: your own rows need inputs and targets, but no {missing} came.")
    return _own_rows(request, inputs, targets, limits)


def _builtin(request: DataRequest, limits: Limits) -> tuple[DataSpec, Dataset]:
    builtin = BUILTIN_SETS[request.name or DEFAULT_SET]
    samples = request.samples or builtin.samples
    noise = builtin.noise if request.noise is None else request.noise
    share = builtin.test_fraction if request.test_fraction is None else request.test_fraction
    classes, most = request.classes or 2, builtin.max_classes or 2
    seed = request.seed or 0
    limits.check("max_rows", samples, "rows")
    if classes > most:
        raise RefusedError(f"data.classes: {builtin.name} allows at most {most}, not {classes}.")

    dataset = builtin.generate(samples, noise, classes, share, seed)
    _check_cells(dataset.inputs, dataset.targets, limits)
    if request.task not in (None, dataset.task):
        raise RefusedError(f"data.task: this set's task is {dataset.task}, not {request.task}.")
    spec = DataSpec(
        name=builtin.name,
        task=dataset.task,
        samples=samples,
        noise=noise,
        classes=classes if builtin.max_classes else None,
        test_fraction=share,
        seed=seed,
        features=_features(request, dataset.width),
    )
    return spec, dataset


def _own_rows(
    request: DataRequest, inputs: Array, targets: Array, limits: Limits
) -> tuple[DataSpec, Dataset]:
    limits.check("max_rows", len(inputs), "rows")
    _check_cells(inputs, targets, limits)
    check_paired(inputs, targets)
    if request.noise or request.classes or request.samples not in (None, len(inputs)):
        raise RefusedError(
            "data: samples, noise and classes are for built-in sets, not for rows as given."
        )
    if (largest := max(inputs.max(), -inputs.min())) > 1e150:
        raise RefusedError(f"data.inputs: {largest:g} is too large to compute with.")
    inferred = infer_task(targets)
    task = request.task or inferred
    if task != "regression" and (inferred == "regression" or task == "classes" != inferred):
        expected = "exactly one 1 in each row" if task == "classes" else "only 0 and 1, or −1 and 1"
        raise RefusedError(f"data.task: {task} needs targets with {expected}.")

    share, seed = request.test_fraction or 0.0, request.seed or 0
    dataset = split(inputs, targets, task, axes_around(inputs), share, np.random.default_rng(seed))
    spec = DataSpec(
        name=None,
        task=task,
        samples=len(inputs),
        noise=None,
        classes=None,
        test_fraction=share,
        seed=seed,
        features=_features(request, dataset.width),
    )
    return spec, dataset


def _check_cells(inputs: Array, targets: Array, limits: Limits) -> None:
    limits.check("max_cells", inputs.size + targets.size, "cells of data")


def _features(request: DataRequest, width: int) -> list[str] | None:
    if request.features is None:
        return default_features(width)
    available = available_features(width)
    for position, name in enumerate(request.features):
        if name not in available:
            offer = f"offers {', '.join(available)}" if available else "is used as it is"
            raise RefusedError(
                f"data.features: data with {width} input{'s' * (width != 1)} {offer}, "
                f"so {name} is not available."
            )
        if name in request.features[:position]:
            raise RefusedError(f"data.features: {name} is listed twice.")
    return request.features
