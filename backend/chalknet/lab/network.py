"""A network and all its work, as a value that never changes.

Training and edits return a new `Network` that shares its arrays with the old one. So readers need
no lock, a failed edit leaves nothing half done, and undo only has to keep the old value.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from chalknet.engine.parameters import Parameters
from chalknet.lab.problem import Problem
from chalknet.lab.spec import Model, Spec
from chalknet.lab.state import StartValues, State
from chalknet.lab.timeline import Timeline

UNDO_DEPTH = 8
UNDO_BYTES = 256 * 2**20


class Divergence(Model):
    """Why a run stopped, with a lower learning rate and an epoch to try it from."""

    message: str
    learning_rate: float
    rewind_to: int


@dataclass(frozen=True, eq=False)
class Run:
    """One attempt at a problem."""

    problem: Problem
    chosen: frozenset[str]  # the fields that the user set; the others follow the data's suggestion
    start_values: tuple[StartValues, ...]
    state: State
    timeline: Timeline
    diverged: Divergence | None = None
    hand_edited: bool = False  # a weight was set by hand since the last update

    @property
    def spec(self) -> Spec:
        return self.problem.spec

    @cached_property
    def parameters(self) -> Parameters:
        return Parameters(self.problem.layers, self.state.values[0])

    @property
    def last_state(self) -> State:
        """The furthest that training has come, which after a rewind lies ahead."""
        return max(self.state, self.timeline.checkpoints[-1], key=lambda state: state.updates)

    @property
    def is_rewound(self) -> bool:
        return self.last_state is not self.state

    @property
    def holds_work(self) -> bool:
        """Whether starting over would lose something that cannot be typed again in a moment."""
        given = any(value is not None for values in self.start_values for value in values)
        own_rows = self.spec.data.name is None
        return self.last_state.updates > 0 or self.hand_edited or given or own_rows

    @property
    def nbytes(self) -> int:
        return sum(state.values.nbytes for state in (self.state, *self.timeline.checkpoints))

    def describe(self) -> str:
        """Say in a few words which run this is."""
        shape = "-".join(map(str, self.problem.widths))
        return f"{shape} on {self.spec.data.label}, epoch {self.last_state.epoch:,}"


@dataclass(frozen=True, eq=False)
class Network:
    """The current run, and the earlier ones that undo can bring back, latest first."""

    run: Run
    earlier: tuple[Run, ...] = ()

    def continued(self, run: Run) -> "Network":
        """Go on with a run that loses nothing of the current one."""
        return replace(self, run=run)

    def replaced(self, run: Run) -> "Network":
        """Go on with a run that discards work, and set that work aside."""
        if not self.run.holds_work:
            return self.continued(run)
        earlier = [self.run, *self.earlier]
        while len(earlier) > 1 and (
            len(earlier) > UNDO_DEPTH or sum(old.nbytes for old in earlier) > UNDO_BYTES
        ):
            # Many quick edits in a row must not push out the training that came before them.
            untrained = [old for old in earlier[1:] if old.last_state.updates == 0]
            earlier.remove((untrained or earlier)[-1])
        return Network(run, tuple(earlier))
