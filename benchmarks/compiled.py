"""The same training in JAX, as one compiled loop over a stack of runs: the limit for NumPy."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from statistics import median
from typing import Any

import jax
import jax.numpy as jnp

from benchmarks.cases import Case
from benchmarks.report import seconds

jax.config.update("jax_enable_x64", True)


def _loss(case: Case, layers: Any, x: Any, y: Any) -> Any:
    for weights, biases in layers[:-1]:
        x = getattr(jax.nn, case.activation)(x @ weights + biases)
    z = x @ layers[-1][0] + layers[-1][1]
    if case.widths[-1] == 1:
        return jnp.mean(jnp.logaddexp(0, z[:, 0]) - y.astype(z.dtype) * z[:, 0])
    return -jnp.take_along_axis(jax.nn.log_softmax(z), y[:, None], 1).mean()


def _train(case: Case, x: Any, y: Any, rate: Any, seed: Any) -> Any:
    def update(state: Any, rows: Any) -> tuple[Any, None]:
        layers, mean, square, count = state
        gradient = jax.grad(_loss, 1)(case, layers, x[rows], y[rows])
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
        square = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * g * g, square, gradient)
        step = (rate * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)).astype(x.dtype)
        layers = jax.tree.map(
            lambda w, m, s: w - step * m / (jnp.sqrt(s) + 1e-8), layers, mean, square
        )
        return (layers, mean, square, count + 1), None

    def epoch(state: Any, key: Any) -> Any:
        order, whole = jax.random.permutation(key, case.rows), case.rows // case.batch * case.batch
        state, _ = jax.lax.scan(update, state, order[:whole].reshape(-1, case.batch))
        return update(state, order[whole:]) if whole < case.rows else (state, None)

    keys = jax.random.split(jax.random.key(seed), case.epochs + len(case.widths))
    layers = [
        (
            jax.random.normal(keys[-at], ends, x.dtype) * (2 / sum(ends)) ** 0.5,
            jnp.zeros(ends[1], x.dtype),
        )
        for at, ends in enumerate(pairwise(case.widths), start=1)
    ]
    zeros = jax.tree.map(jnp.zeros_like, layers)
    (layers, *_), _ = jax.lax.scan(epoch, (layers, zeros, zeros, 1.0), keys[: case.epochs])
    return _loss(case, layers, x, y)


def cold_and_warm(case: Case, runs: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """Time runs, each a rate and a seed: with compiling, and then without."""
    jax.clear_caches()
    x, y = map(jnp.asarray, case.data())
    x = x.astype(case.precision)
    rates, seeds = map(jnp.asarray, zip(*runs, strict=True))
    one_run = partial(_train, case)
    if len(runs) == 1:
        train, rates, seeds = jax.jit(one_run), rates[0], seeds[0]
    else:
        train = jax.jit(jax.vmap(one_run, (None, None, 0, 0)))
    cold, *warm = (seconds(lambda: train(x, y, rates, seeds).block_until_ready()) for _ in range(4))
    assert train(x, y, rates, seeds).min() < 0.5  # it learns
    return cold, median(warm)
