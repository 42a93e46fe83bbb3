"""The built-in data sets, each with a network that solves it."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from chalknet.data import shapes
from chalknet.data.dataset import Dataset, Task, class_targets, split

Group: TypeAlias = Literal["classes", "surfaces", "curves", "gates", "drawn"]


@dataclass(frozen=True)
class Recipe:
    """Hidden layers, and how to train them with Adam."""

    hidden: tuple[int, ...]
    learning_rate: float
    activation: str = "tanh"
    batch_size: int = 32
    l2: float = 0.0
    first_scale: float | None = None  # of the first layer's start weights, where they are large
    precision: Literal["float64", "float32"] = "float64"


@dataclass(frozen=True)
class BuiltinSet:
    """A data set that is made from a seed."""

    name: str
    label: str
    help: str
    group: Group
    shape: shapes.Shape
    recipe: Recipe
    samples: int = 400
    noise: float = 0.0
    test_fraction: float = 0.3
    max_classes: int | None = None  # set where the user may choose the number of classes
    output_names: tuple[str, ...] | None = None

    def generate(
        self, samples: int, noise: float, classes: int, test_fraction: float, seed: int
    ) -> Dataset:
        """Draw the points, add noise, and split them."""
        rng = np.random.default_rng(seed)
        inputs, answers = self.shape(rng, samples, classes)
        targets = answers.reshape(samples, -1).astype(float)
        low, high = (-0.5, 1.5) if self.group == "gates" else (-6.0, 6.0)

        task: Task
        if answers.dtype.kind == "f":
            task = "regression"
            targets = targets + rng.normal(0.0, noise, targets.shape)
        else:
            task = "binary"
            scatter = rng.normal(0.0, noise * (high - low) / 4, inputs.shape)
            inputs = np.clip(inputs + scatter, low, high)
            if classes > 2:
                task, targets = "classes", class_targets(answers, classes)
        axes = np.tile([low, high], (inputs.shape[1], 1))
        return replace(split(inputs, targets, task, axes, test_fraction, rng), title=self.label)


def _gate(name: str, label: str, help: str, *columns: str, hidden: int = 0) -> BuiltinSet:
    recipe = Recipe((hidden,) if hidden else (), 0.03, batch_size=4)
    shape = shapes.truth_table(*columns)
    return BuiltinSet(name, label, help, "gates", shape, recipe, len(columns[0]), test_fraction=0.0)


BUILTIN_SETS = {
    builtin.name: builtin
    for builtin in (
        BuiltinSet(
            "circle",
            "Circle",
            "One class inside a ring of the other. No straight line parts them.",
            "classes",
            shapes.circle,
            Recipe((5, 3), 0.005),
        ),
        BuiltinSet(
            "xor",
            "XOR",
            "Blue where x₁ and x₂ have the same sign.",
            "classes",
            shapes.quadrants,
            Recipe((6, 4), 0.005),
        ),
        BuiltinSet(
            "moons",
            "Moons",
            "Two arcs that hook into each other.",
            "classes",
            shapes.moons,
            Recipe((6, 4), 0.01),
            noise=0.1,
        ),
        BuiltinSet(
            "spiral",
            "Spiral",
            "Arms that wind around each other. It takes a deeper network.",
            "classes",
            shapes.spiral,
            Recipe((10, 10, 8), 0.03, batch_size=84),
            samples=600,
            max_classes=6,
        ),
        BuiltinSet(
            "blobs",
            "Blobs",
            "A cloud for each class. Straight lines are enough.",
            "classes",
            shapes.blobs,
            Recipe((), 0.01),
            max_classes=6,
        ),
        BuiltinSet(
            "checkerboard",
            "Checkers",
            "Sixteen squares in alternating classes.",
            "classes",
            shapes.checkerboard,
            Recipe((10, 10, 8), 0.01),
            samples=800,
        ),
        BuiltinSet(
            "plane",
            "Plane",
            "Predict a number that rises evenly with both inputs.",
            "surfaces",
            shapes.plane,
            Recipe((), 0.005),
        ),
        BuiltinSet(
            "bumps",
            "Bumps",
            "Predict the height of three hills and three hollows.",
            "surfaces",
            shapes.bumps,
            Recipe((10, 8), 0.01),
            samples=600,
        ),
        BuiltinSet(
            "sine",
            "Sine",
            "Fit a wave from one input.",
            "curves",
            shapes.curve(np.sin),
            Recipe((8, 8), 0.02),
            samples=200,
        ),
        BuiltinSet(
            "step",
            "Step",
            "Fit a sudden jump with smooth neurons.",
            "curves",
            shapes.curve(lambda x: np.where(x > 1.0, 1.0, -1.0)),
            Recipe((4, 3), 0.01),
            samples=200,
        ),
        BuiltinSet(
            "parabola",
            "Parabola",
            "Find the curve under the noise, without learning the noise.",
            "curves",
            shapes.curve(lambda x: x**2 / 18 - 1),
            Recipe((4,), 0.01),
            samples=200,
            noise=0.1,
        ),
        BuiltinSet(
            "dots",
            "Points",
            "Start from two points, and draw your own classes on the plot.",
            "drawn",
            shapes.blobs,
            Recipe((8, 8), 0.01),
            samples=2,
            test_fraction=0.2,
        ),
        BuiltinSet(
            "line",
            "Sketch",
            "Start from a straight line, and sketch your own curve over it.",
            "drawn",
            shapes.line,
            Recipe((10, 10), 0.02),
            samples=97,
            test_fraction=0.0,
        ),
        _gate("and", "AND", "1 when both inputs are 1.", "0001"),
        _gate("or", "OR", "1 when either input is 1.", "0111"),
        _gate("not", "NOT", "The opposite of its one input.", "10"),
        _gate("nand", "NAND", "0 when both inputs are 1.", "1110"),
        _gate(
            "xor_gate",
            "XOR gate",
            "1 when the inputs differ. One neuron cannot do it.",
            "0110",
            hidden=6,
        ),
        replace(
            _gate("half_adder", "Half adder", "Adds two bits.", "0110", "0001", hidden=6),
            output_names=("sum", "carry"),
        ),
    )
}
