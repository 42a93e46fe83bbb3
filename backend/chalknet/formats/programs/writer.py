"""Filling in the program templates. A user's text only ever appears as a Python literal."""

from typing import Any, Literal

import jinja2
import numpy as np
import orjson

from chalknet.arrays import Array
from chalknet.data.table import as_cell
from chalknet.engine.activations import Activation
from chalknet.lab.network import Run
from chalknet.lab.picture import sampled
from chalknet.lab.problem import Problem
from chalknet.lab.steps.terms import as_numpy

MOST_DATA_CELLS = 20_000
# Where the formula as taught would overflow, or is no single expression.
SAFER = {
    "sigmoid": ("np.exp(-np.logaddexp(0, -z))", "a * (1 - a)"),
    "softplus": ("np.logaddexp(0, z)", "1 - np.exp(-a)"),
    "silu": ("z * np.exp(-np.logaddexp(0, -z))", "(1 + z - a) * np.exp(-np.logaddexp(0, -z))"),
    "elu": ("np.where(z > 0, z, np.expm1(np.minimum(z, 0)))", "np.where(z > 0, 1, a + 1)"),
}
TORCH_MODULES = {
    **{"linear": "nn.Identity", "sigmoid": "nn.Sigmoid", "tanh": "nn.Tanh", "relu": "nn.ReLU"},
    **{"leaky_relu": "nn.LeakyReLU", "elu": "nn.ELU", "softplus": "nn.Softplus"},
    **{"silu": "nn.SiLU", "softmax": "nn.Softmax", "sine": "Sine", "step": "Step"},
}
TORCH_OPTIMIZERS = {
    **{"sgd": ("SGD", ""), "momentum": ("SGD", ", momentum=0.9"), "adam": ("Adam", "")},
    **{"nesterov": ("SGD", ", momentum=0.9, nesterov=True")},
    **{"adagrad": ("Adagrad", ""), "rmsprop": ("RMSprop", "")},
}

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__ or "", "."),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters["literal"] = repr


def _numbers(values: Array) -> str:
    exact = np.ascontiguousarray(values, np.float64)
    return orjson.dumps(exact, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace(",", ", ")


_templates.filters["numbers"] = _numbers


def write_program(run: Run, library: Literal["numpy", "pytorch"]) -> str:
    """Return a program with the trained weights, the preprocessing and a training loop."""
    problem, dataset = run.problem, run.problem.dataset
    activations = {layer.activation.name: layer.activation for layer in problem.layers}
    features = problem.spec.data.features
    return _templates.get_template(f"{library}.py.jinja").render(
        run=run,
        problem=problem,
        dataset=dataset,
        training=run.spec.training,
        layers=list(zip(problem.layers, run.parameters.by_layer, strict=True)),
        shape="-".join(map(str, problem.widths)),
        features=features and [as_numpy(name) for name in features],
        activations={name: _in_numpy(each) for name, each in activations.items()},
        output=problem.layers[-1].activation.name,
        loss_formula=as_numpy(problem.loss.formula),
        loss_slope=problem.loss.slope_formula and as_numpy(problem.loss.slope_formula),
        updates=as_numpy(problem.optimizer.formula).replace("←", "=").split(";  "),
        memory=[letter for letter, _ in problem.optimizer.remembers],
        no=-1.0 if problem.threshold == 0.0 else 0.0,
        torch_modules=TORCH_MODULES,
        torch_optimizer=TORCH_OPTIMIZERS[problem.optimizer.name],
        examples=_examples(problem),
    )


def _in_numpy(activation: Activation) -> tuple[str, str] | None:
    if activation.name == "softmax":
        return None
    taught = as_numpy(activation.formula), as_numpy(activation.slope_formula)
    return SAFER.get(activation.name, taught)


def _examples(problem: Problem) -> list[tuple[list[Any], Any]]:
    """Return training rows and their targets, as the user would write them."""
    dataset = problem.dataset
    rows = sampled(dataset.train_rows, max(1, MOST_DATA_CELLS // (dataset.width + dataset.outputs)))
    levels = [field.levels for field in dataset.fields] or [()] * dataset.width
    inputs = [[*map(as_cell, row, levels)] for row in dataset.inputs[rows]]
    targets = dataset.targets[rows]
    if dataset.task != "regression":
        targets = np.array(problem.class_names, object)[problem.true_labels[rows]]
    answers = (targets[:, 0] if targets.shape[1] == 1 else targets).tolist()
    return list(zip(inputs, answers, strict=True))
