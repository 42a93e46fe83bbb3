"""What the lab needs from a database. `chalknet.store` provides it."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

Kept = TypeVar("Kept")


class Record(Protocol[Kept]):
    """One network's place in the archive, or one sweep's."""

    value: Kept  # as last saved
    key_hash: str

    @property
    def revision(self) -> int:
        """It grows with each save."""

    def save(self, value: Kept) -> None:
        """Store the value, whole or not at all."""


class Archive(Protocol[Kept]):
    """Stored values, by id. The calls block, and raise the errors of `chalknet.lab.errors`."""

    def add(self, id: str, key_hash: str, value: Kept) -> Record[Kept]: ...

    def open(self, id: str) -> Record[Kept]: ...

    def key_hash(self, id: str) -> str: ...

    def revisions(self, ids: Sequence[str]) -> dict[str, int]: ...

    def delete(self, id: str) -> None: ...
