"""Training through REST against scikit-learn's MLP and eager PyTorch: Adam, on one thread.

All three get the same rows, layers, batches and epochs, and take turns so that they share the
machine's noise. Chalknet's time is the whole `train` call, with its metrics and its save to disk.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.report import print_table
from chalknet.arrays import Array
from tests.support.server import Server

ROUNDS = 11
RATE = 0.003


@dataclass(frozen=True)
class Case:
    label: str
    widths: tuple[int, ...]
    rows: int
    batch: int
    epochs: int
    precision: str = "float64"
    activation: str = "tanh"

    def data(self) -> tuple[Array, Array]:
        """Return inputs, and class numbers that a random teacher network gives them."""
        rng = np.random.default_rng(0)
        inputs = rng.normal(size=(self.rows, self.widths[0])).round(2)
        hidden = np.sin(inputs @ rng.normal(size=(self.widths[0], 16)) / self.widths[0] ** 0.5)
        scores = hidden @ rng.normal(size=(16, max(2, self.widths[-1])))
        return inputs, scores.argmax(axis=1)


CASES = [
    Case("2-4-2-1", (2, 4, 2, 1), 250, 10, 200),
    Case("2-(8×6)-1", (2, *[8] * 6, 1), 250, 10, 200),
    Case("2-64-64-1", (2, 64, 64, 1), 500, 32, 200, "float32"),
    Case("64-64-10", (64, 64, 10), 1300, 32, 100, "float32", "relu"),
    Case("784-128-10", (784, 128, 10), 4000, 64, 10, "float32", "relu"),
]


def spec_of(case: Case, rate: float = RATE) -> dict[str, Any]:
    inputs, classes = case.data()
    targets = classes if case.widths[-1] == 1 else np.eye(case.widths[-1])[classes]
    hidden = [{"units": units, "activation": case.activation} for units in case.widths[1:-1]]
    return {
        "precision": case.precision,
        "data": {"inputs": inputs.tolist(), "targets": targets.tolist()},
        "layers": [*hidden, {}],
        "training": {"optimizer": "adam", "learning_rate": rate, "batch_size": case.batch},
    }


def chalknet(server: Server, case: Case) -> float:
    network = server.create(**spec_of(case))
    started = perf_counter()
    trained = network.train(epochs=case.epochs)
    seconds = perf_counter() - started
    assert trained["epoch"] == case.epochs
    return seconds


def scikit_learn(case: Case, rate: float = RATE, seed: int = 0) -> float:
    inputs, classes = case.data()
    inputs = inputs.astype(case.precision)
    model = MLPClassifier(
        case.widths[1:-1],
        activation=case.activation,
        alpha=0.0,
        batch_size=case.batch,
        learning_rate_init=rate,
        max_iter=case.epochs,
        n_iter_no_change=case.epochs,
        random_state=seed,
    )
    started = perf_counter()
    with warnings.catch_warnings(action="ignore"):  # it warns that it ran out of epochs
        model.fit(inputs, classes)
    seconds = perf_counter() - started
    assert model.n_iter_ == case.epochs
    return seconds


def pytorch(case: Case) -> float:
    inputs, classes = case.data()
    dtype = getattr(torch, case.precision)
    x, y = torch.tensor(inputs, dtype=dtype), torch.tensor(classes)
    loss = torch.nn.functional.cross_entropy
    if case.widths[-1] == 1:
        loss, y = torch.nn.functional.binary_cross_entropy_with_logits, y[:, None].to(dtype)
    activation = torch.nn.Tanh if case.activation == "tanh" else torch.nn.ReLU
    layers = [(torch.nn.Linear(*ends, dtype=dtype), activation()) for ends in pairwise(case.widths)]
    model = torch.nn.Sequential(*[part for layer in layers for part in layer][:-1])
    optimizer = torch.optim.Adam(model.parameters(), RATE, fused=True)  # its fastest Adam
    started = perf_counter()
    for _ in range(case.epochs):
        for batch in torch.randperm(case.rows).split(case.batch):
            optimizer.zero_grad()
            loss(model(x[batch]), y[batch]).backward()
            optimizer.step()
    return perf_counter() - started


def _rows(server: Server) -> Iterator[list[str]]:
    for case in CASES:
        rounds = [
            (chalknet(server, case), scikit_learn(case), pytorch(case)) for _ in range(ROUNDS)
        ]
        ours, *peers = map(median, zip(*rounds, strict=True))
        yield [
            case.label,
            f"{case.rows:,}, {case.batch}, {case.epochs}",
            case.precision,
            *(f"{seconds:.3f} s" for seconds in (ours, *peers)),
            f"{min(peers) / ours:.1f}×",
        ]


def run(server: Server) -> None:
    torch.set_num_threads(1)
    header = ["Network", "Rows, batch, epochs", "Precision", "Chalknet", "scikit-learn", "PyTorch"]
    with threadpool_limits(1):
        print_table("Training through REST", [*header, "Ratio"], _rows(server))
