"""All that the Step screen shows of the present phase. Its size does not grow with the network."""

from typing import Literal

from pydantic import Field

from chalknet.lab.edits import Address
from chalknet.lab.network import Run
from chalknet.lab.spec import Model
from chalknet.lab.steps import explain_backward, explain_forward
from chalknet.lab.steps.matrix_form import MatrixView, matrix_equation, numpy_code
from chalknet.lab.steps.phases import Phase, PhaseName
from chalknet.lab.steps.subject import Explanation, Subject
from chalknet.lab.steps.terms import NEURONS_DRAWN, window
from chalknet.lab.steps.worked_pass import WorkedPass

EXPLAIN = {
    "input": explain_forward.explain_input,
    "sum": explain_forward.explain_sum,
    "activation": explain_forward.explain_activation,
    "loss": explain_forward.explain_loss,
    "delta": explain_backward.explain_delta,
    "gradient": explain_backward.explain_gradient,
    "update": explain_backward.explain_update,
}


class Focus(Model):
    """What to explain. Numbers past the end mean the last one."""

    row: int = Field(0, ge=0, description="Within the batch.")
    layer: int | None = Field(None, ge=1, description="Default: the layer of the phase.")
    unit: int = Field(0, ge=0)
    source: int = Field(0, ge=0)
    part: Literal["neuron", "weight", "bias"] = Field(
        "neuron", description="A weight or a bias gets its chain rule."
    )
    columns: bool = Field(False, description="Write the NumPy for W·x, with samples as columns.")
    compact: bool = Field(False, description="Write only the part of each matrix near the focus.")


class DrawnLayer(Model):
    """The drawn neurons' values for one row, by name, as far as the pass has come."""

    units: int
    drawn: list[int]
    neurons: dict[str, list[float]]
    edges: dict[str, list[list[float]]]  # from each drawn neuron below, to each of these


class Display(Model):
    """One phase, in every form."""

    position: int  # −1 before the first move, when the input is shown
    phases: list[Phase]
    stepping_on: Literal["batch", "rows", "typed"]
    batch_rows: int
    row: int
    focus: Address
    loss: float | None
    loss_after: float | None
    layers: list[DrawnLayer]
    explanation: Explanation
    matrices: list[MatrixView | str]
    numpy: str


def display(run: Run, focus: Focus) -> Display:
    """Describe the present phase for one row and one neuron or weight."""
    worked = WorkedPass(run)
    widths, phase = run.problem.widths, worked.phase
    default = phase.layer or (worked.depth if phase.name == "loss" else 1)
    layer = min(focus.layer or default, worked.depth)
    is_bias = focus.part == "bias" and ("b", layer) in worked
    address = Address(
        layer=layer,
        unit=min(focus.unit, widths[layer] - 1),
        source=None if is_bias else min(focus.source, widths[layer - 1] - 1),
    )
    row = min(focus.row, len(worked.x) - 1)
    subject = Subject(worked, row, address)
    topic = Phase(phase.name if layer == default else _latest_phase(worked, layer), layer)
    chain_rule = focus.part != "neuron" and phase.name != "update"
    stepping = run.stepping
    return Display(
        position=stepping.position,
        phases=worked.phases,
        stepping_on="rows" if stepping.rows else "batch" if stepping.inputs is None else "typed",
        batch_rows=len(worked.x),
        row=row,
        focus=address,
        loss=worked.loss if worked.reached("loss", 0) else None,
        loss_after=worked.loss_after if stepping.before else None,
        layers=_drawn_layers(worked, row, address),
        explanation=(explain_backward.chain_rule if chain_rule else EXPLAIN[topic.name])(subject),
        matrices=matrix_equation(subject, topic, focus.compact),
        numpy=numpy_code(worked, topic, focus.columns),
    )


def _latest_phase(worked: WorkedPass, layer: int) -> PhaseName:
    """Return what last happened to a neuron outside the present phase's layer."""
    order: list[PhaseName] = ["update", "delta", "activation", "input"]
    return next(name for name in order if worked.reached(name, layer))


def _drawn_layers(worked: WorkedPass, row: int, address: Address) -> list[DrawnLayer]:
    around = {address.layer: address.unit, address.layer - 1: address.source or 0}
    layers: list[DrawnLayer] = []
    for number, units in enumerate(worked.problem.widths):
        drawn = list(window(units, around.get(number, 0), NEURONS_DRAWN))
        neurons, edges = {}, {}
        for name in ("x", "z", "a", "mask", "delta", "b", "grad_b", "new_b"):
            if (matrix := worked.shown(name, number)) is not None:
                neurons[name] = matrix[0 if name.endswith("b") else row, drawn].tolist()
        if number == worked.depth:
            neurons["y"] = worked.y[row, drawn].tolist()
        for name in ("w", "grad_w", "new_w"):
            if (matrix := worked.shown(name, number)) is not None:
                edges[name] = matrix[layers[-1].drawn][:, drawn].tolist()
        layers.append(DrawnLayer(units=units, drawn=drawn, neurons=neurons, edges=edges))
    return layers
