"""The two messages of the live stream. `docs/architecture.md` describes their order and framing."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from chalknet.api.views import NetworkView
from chalknet.arrays import Array
from chalknet.data.builtin import BUILTIN_SETS
from chalknet.data.features import FEATURES
from chalknet.lab import picture
from chalknet.lab.hints import Hint
from chalknet.lab.problem import Problem
from chalknet.lab.spec import Model

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Column(Model):
    """The inputs or a layer, as the diagram shows it."""

    units: int
    has_biases: bool
    names: list[str]  # of the neurons that get a map
    sampled: list[int]  # the units whose weights a picture carries


class Scene(Model):
    """What stays the same from picture to picture. Its arrays are described in `scene_message`."""

    kind: Literal["scene"] = "scene"
    inputs: int
    axes: list[tuple[float, float]]
    held: list[float]  # the values of any further inputs in the pictures
    columns: list[Column]
    picks_one_class: bool
    output_centre: float
    output_scale: float
    table: list[tuple[list[float], list[float]]]  # inputs and targets, where the rows are few


class Frame(Model):
    """The state that goes with a picture."""

    kind: Literal["frame"] = "frame"
    network: NetworkView
    speed: str
    saved: bool
    save_error: str | None
    rewound: bool
    suggested: bool
    hints: list[Hint]


class Layout(Model):
    """Where an array lies, counted in bytes from the end of the padded header."""

    dtype: str
    shape: list[int]
    offset: int


class Header(Model):
    """The JSON at the start of every message."""

    content: Scene | Frame
    arrays: dict[str, Layout]


def pack(content: Scene | Frame, arrays: Mapping[str, Array]) -> bytes:
    """Join the header's length, the header and the arrays, each starting at a multiple of 8."""
    layouts, chunks, offset = {}, [], 0
    for name, array in arrays.items():
        layouts[name] = Layout(dtype=array.dtype.name, shape=list(array.shape), offset=offset)
        chunks.append(array.tobytes() + bytes(-array.nbytes % 8))
        offset += len(chunks[-1])
    header = Header(content=content, arrays=layouts).model_dump_json().encode()
    header += b" " * (-len(header) % 8)
    return b"".join([len(header).to_bytes(8, "little"), header, *chunks])


def scene_message(problem: Problem) -> bytes:
    """Describe the diagram, and send a sample of the rows to draw as points."""
    dataset = problem.dataset
    centre, scale = picture.output_colouring(problem)
    scene = Scene(
        inputs=dataset.width,
        axes=list(dataset.axes),
        held=dataset.centre[2:].tolist(),
        columns=[
            Column(
                units=units,
                has_biases=layer > 0 and problem.layers[layer - 1].bias != "none",
                names=[_name(problem, layer, unit) for unit in range(picture.drawn(units))],
                sampled=picture.sampled(units, picture.HEAT_MAP_SIDE).tolist(),
            )
            for layer, units in enumerate(problem.widths)
        ],
        picks_one_class=problem.picks_one_class,
        output_centre=centre,
        output_scale=scale,
        table=[
            (dataset.inputs[row].tolist(), problem.y[row].tolist())
            for row in picture.table_rows(problem)
        ],
    )
    rows = picture.sampled(dataset.rows, picture.MOST_POINTS)
    arrays = {
        "points": dataset.inputs[rows, :2],
        "targets": problem.y[rows, : picture.drawn(problem.widths[-1])],
        "rows": dataset.order[rows].astype(np.uint32),
        "is_test": (rows >= dataset.train_rows).astype(np.uint8),
    }
    if problem.picks_one_class:
        arrays["classes"] = problem.true_labels[rows, 0].astype(np.uint16)
    return pack(scene, arrays)


def _name(problem: Problem, layer: int, unit: int) -> str:
    data = problem.spec.data
    if layer == 0:
        if data.features:
            return FEATURES[data.features[unit]].label
        return f"x{unit + 1}".translate(SUBSCRIPTS)
    if layer < len(problem.layers):
        return f"layer {layer} neuron {unit + 1}"
    if data.name and (names := BUILTIN_SETS[data.name].output_names):
        return names[unit]
    if problem.picks_one_class:
        return f"class {unit}"
    return "output" if problem.widths[-1] == 1 else f"output {unit + 1}"
