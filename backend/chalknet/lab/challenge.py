"""A challenge: a goal set on a network, and the students' networks, scored on its data.

An entry is a copy of the layers and weights that were handed in, on the challenge's own rows and
loss. It keeps neither the student's data nor a way back to the student's network.
"""

import time
from dataclasses import dataclass, replace

import numpy as np

from chalknet.data.dataset import Dataset
from chalknet.data.table import folded
from chalknet.engine.parameters import count_parameters
from chalknet.lab.building import start_run
from chalknet.lab.errors import ConflictError, NotFoundError, RefusedError
from chalknet.lab.limits import Limits
from chalknet.lab.network import Challenge, ChallengeGoal, Entry, Network, Run
from chalknet.lab.problem import Problem
from chalknet.lab.resolve_network import check_workable
from chalknet.lab.state import StartValues
from chalknet.lab.sweeps.plan import check_size
from chalknet.lab.sweeps.sweep import snapshot

FRESH_COPY = "Take a fresh copy of the challenge, and work on that."


@dataclass(frozen=True)
class Standing:
    """An entry's place on the wall."""

    entry: Entry
    rank: int
    test_loss: float
    parameters: int
    meets_goal: bool


def challenge_of(network: Network) -> Challenge:
    if network.challenge is None:
        raise NotFoundError("This network has no challenge.")
    return network.challenge


def set_goal(network: Network, goal: ChallengeGoal) -> Network:
    """Begin a challenge on the network as it is now, or change the goal of the one under way."""
    if network.challenge:
        return replace(network, challenge=replace(network.challenge, goal=goal))
    if network.run.state.metrics.test_loss is None:
        raise RefusedError("A challenge is scored on test rows. Give the data a test share first.")
    return replace(network, challenge=Challenge(goal, snapshot(network.run)))


def hand_in(
    network: Network, id: str, nickname: str, work: Run, replaces: str | None, limits: Limits
) -> Network:
    """Add an entry. It takes the place of one with the same id, and of the one it `replaces`."""
    challenge = challenge_of(network)
    if not challenge.goal.open:
        raise ConflictError("This challenge is closed.")
    others = [entry for entry in challenge.entries if entry.id not in (id, replaces)]
    if any(folded(entry.nickname) == folded(nickname) for entry in others):
        raise ConflictError(f"Someone has handed in as “{nickname}”. Choose another nickname.")
    parameters, most = count_parameters(work.problem.layers), challenge.goal.max_parameters
    if most and parameters > most:
        raise RefusedError(
            f"Your network has {parameters:,} parameters, and the challenge allows {most:,}. "
            "Take out some neurons, and train it again."
        )
    limits.check("max_entries", len(others) + 1, "entries")
    own_data = not _same_rows(work.problem.dataset, challenge.start.problem.dataset)
    run = _on_the_challenges_data(work, challenge.start, nickname, limits)
    entries = (*others, Entry(id, nickname, run, work.state.epoch, own_data, time.time()))
    check_size([entry.run.problem for entry in entries], limits)
    return replace(network, challenge=replace(challenge, entries=entries))


def entry_of(network: Network, id: str) -> Entry:
    for entry in challenge_of(network).entries:
        if entry.id == id:
            return entry
    raise NotFoundError("This challenge has no such entry. It may have been replaced or removed.")


def remove(network: Network, id: str) -> Network:
    challenge, unwanted = challenge_of(network), entry_of(network, id)
    entries = tuple(entry for entry in challenge.entries if entry is not unwanted)
    return replace(network, challenge=replace(challenge, entries=entries))


def standings(challenge: Challenge) -> list[Standing]:
    """Rank by test loss, then size, then time. Those that a lowered limit excludes come last."""
    goal, figures = challenge.goal, []
    for entry in challenge.entries:
        parameters = count_parameters(entry.run.problem.layers)
        too_large = parameters > (goal.max_parameters or parameters)
        figures.append((too_large, entry.run.state.metrics.test_loss or 0.0, parameters, entry))
    figures.sort(key=lambda each: each[:3])
    return [
        Standing(entry, rank, loss, parameters, not too_large and loss <= goal.test_loss)
        for rank, (too_large, loss, parameters, entry) in enumerate(figures, start=1)
    ]


def _on_the_challenges_data(work: Run, start: Run, nickname: str, limits: Limits) -> Run:
    theirs, ours = work.problem.dataset, start.problem.dataset
    if (theirs.width, theirs.task, theirs.outputs) != (ours.width, ours.task, ours.outputs):
        raise RefusedError(
            f"Your network is for other inputs or outputs than {ours.title}. {FRESH_COPY}"
        )
    if (theirs.fields, theirs.outcomes) != (ours.fields, ours.outcomes):
        raise RefusedError(
            f"Your data has other columns, or is split and so scaled differently. {FRESH_COPY}"
        )
    given, wanted = work.spec.layers[-1], start.spec.layers[-1]
    if (given.activation, given.units) != (wanted.activation, wanted.units):
        raise RefusedError(
            f"Losses can be compared only with the same output layer. Yours is {given.activation}, "
            f"and the challenge's is {wanted.activation}."
        )
    spec = work.spec.model_copy(
        update={
            "name": nickname,
            "data": start.spec.data.model_copy(update={"features": work.spec.data.features}),
            "training": work.spec.training.model_copy(update={"loss": start.spec.training.loss}),
        }
    )
    values = tuple(StartValues(W.copy(), b[0].copy()) for W, b, _ in work.parameters.by_layer)
    problem = Problem(spec, ours)
    check_workable(problem, limits)
    return start_run(problem, start.chosen | {"name", "layers"}, values)


def _same_rows(one: Dataset, other: Dataset) -> bool:
    return (
        one.train_rows == other.train_rows
        and np.array_equal(one.inputs, other.inputs, equal_nan=True)
        and np.array_equal(one.targets, other.targets)
    )
