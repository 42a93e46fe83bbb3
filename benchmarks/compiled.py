"""The same training in JAX, as one compiled loop over a stack of runs: the limit for NumPy."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp

from benchmarks.report import seconds
from benchmarks.training import Case

jax.config.update("jax_enable_x64", True)


def _loss(layers: Any, x: Any, y: Any) -> Any:
    for weights, biases in layers[:-1]:
        x = jnp.tanh(x @ weights + biases)
    z = (x @ layers[-1][0] + layers[-1][1])[:, 0]
    return jnp.mean(jnp.logaddexp(0, z) - y * z)


def _train(case: Case, x: Any, y: Any, rate: Any, seed: Any) -> Any:
    def update(state: Any, rows: Any) -> tuple[Any, None]:
        layers, mean, square, count = state
        gradient = jax.grad(_loss)(layers, x[rows], y[rows])
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
        square = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * g * g, square, gradient)
        step = rate * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
        layers = jax.tree.map(
            lambda w, m, s: w - step * m / (jnp.sqrt(s) + 1e-8), layers, mean, square
        )
        return (layers, mean, square, count + 1), None

    def epoch(state: Any, key: Any) -> Any:
        batches = jax.random.permutation(key, case.rows).reshape(-1, case.batch)
        return jax.lax.scan(update, state, batches)

    keys = jax.random.split(jax.random.key(seed), case.epochs + len(case.widths))
    layers = [
        (jax.random.normal(keys[-at], ends) * (2 / sum(ends)) ** 0.5, jnp.zeros(ends[1]))
        for at, ends in enumerate(pairwise(case.widths), start=1)
    ]
    zeros = jax.tree.map(jnp.zeros_like, layers)
    (layers, *_), _ = jax.lax.scan(epoch, (layers, zeros, zeros, 1.0), keys[: case.epochs])
    return _loss(layers, x, y)


def cold_and_warm(case: Case, runs: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """Time runs, each a rate and a seed, of a tanh network with one output: twice."""
    jax.clear_caches()
    x, y = map(jnp.asarray, case.data())
    rates, seeds = map(jnp.asarray, zip(*runs, strict=True))
    train = jax.jit(jax.vmap(lambda rate, seed: _train(case, x, y, rate, seed)))
    cold, warm = (seconds(lambda: train(rates, seeds).block_until_ready()) for _ in range(2))
    assert train(rates, seeds).min() < 0.5  # it learns
    return cold, warm
