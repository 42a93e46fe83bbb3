"""Stored networks and sweeps: the lab's archives, in the database."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

from chalknet.lab.errors import NotFoundError, OutdatedError, StorageError
from chalknet.lab.network import Network
from chalknet.lab.sweeps.sweep import Sweep
from chalknet.store import database as schema
from chalknet.store.database import Database, storable
from chalknet.store.parts import (
    Part,
    PartReader,
    Value,
    begins_work,
    stored_size,
    values_in,
    write_part,
)
from chalknet.store.summaries import Summary, list_summaries

Kept = TypeVar("Kept", Network, Sweep)
PARTS_PER_DELETE = 500


class Store(Generic[Kept]):
    """Every stored value of one kind: a row for each, and its parts."""

    def __init__(
        self,
        database: Database,
        kind: str,
        tables: tuple[sa.Table, sa.Table],
        read: Callable[[PartReader, int], Kept],
    ) -> None:
        self.database, self._kind = database, kind
        self.heads, self.parts = tables
        self._read: Callable[[PartReader, int], Kept] = read

    def add(self, id: str, key_hash: str, value: Kept) -> "Stored[Kept]":
        """Store a new value."""
        record = Stored(self, id, key_hash, value, {})
        record.save(value)
        return record

    def open(self, id: str) -> "Stored[Kept]":
        """Read a value whole."""
        with self.database.reading() as connection:
            key_hash, root = self._key_hash_and_root(connection, id)
            rows = connection.execute(self.parts.select().where(self.parts.c.owner == id))
            reader = PartReader({row.number: Part(row.fields, row.array) for row in rows})
        try:
            value = reader.values[root] = self._read(reader, root)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise StorageError(
                f"This {self._kind}'s stored copy is damaged and cannot be opened. "
                "Others are not affected."
            ) from error
        return Stored(self, id, key_hash, value, reader.values)

    def key_hash(self, id: str) -> str:
        """Return the hash of a value's key."""
        with self.database.reading() as connection:
            return self._key_hash_and_root(connection, id)[0]

    def delete(self, id: str) -> None:
        """Delete a value and its parts."""
        self.database.delete(self.heads, id)

    def revisions(self, ids: Sequence[str]) -> dict[str, int]:
        """Return the revision of each that is still stored."""
        query = sa.select(self.heads.c.id, self.heads.c.root).where(self.heads.c.id.in_(ids))
        with self.database.reading() as connection:
            return {row.id: row.root for row in connection.execute(query)}

    def summaries(self, ids: Sequence[str] | None = None) -> list[Summary]:
        """Describe these values, or all of them, the most recently changed first."""
        return list_summaries(self.database, self.heads, ids)

    def _key_hash_and_root(self, connection: sa.Connection, id: str) -> tuple[str, int]:
        row = connection.execute(self.heads.select().where(self.heads.c.id == storable(id))).first()
        if row is None:
            raise NotFoundError(f"No {self._kind} has this id. It may have been deleted.")
        return row.key_hash, row.root


class Stored(Generic[Kept]):
    """One value's rows. It knows which parts are stored already, by their identity."""

    def __init__(
        self, store: Store[Kept], id: str, key_hash: str, value: Kept, stored: dict[int, Value]
    ) -> None:
        self.value: Kept = value
        self.key_hash = key_hash
        self._store: Store[Kept] = store
        self._id = id
        self._stored = stored  # holding the values also keeps their ids from being reused

    @property
    def revision(self) -> int:
        return max(self._stored, default=0)

    def save(self, value: Kept) -> None:
        """Write the new parts and delete the unused ones, in one transaction."""
        if self._stored and value is self.value:
            return
        heads, parts = self._store.heads, self._store.parts
        old_root = root = self.revision
        numbers = {id(each): number for number, each in self._stored.items()}
        stored: dict[int, Value] = {}
        new_rows: list[dict[str, Any]] = []
        for each in values_in(value):
            if id(each) not in numbers:
                root = numbers[id(each)] = root + 1
                part = write_part(each, lambda other: numbers[id(other)])
                new_rows.append({"owner": self._id, "number": root, **part._asdict()})
            stored[numbers[id(each)]] = each
        unused = list(self._stored.keys() - stored.keys())
        growth = sum(stored_size(stored[each["number"]]) for each in new_rows)
        growth -= sum(stored_size(self._stored[number]) for number in unused)
        is_new = old_root == 0 or any(begins_work(stored[each["number"]]) for each in new_rows)
        row = {
            "root": root,
            "name": value.name,
            "description": value.describe(),
            "saved_at": time.time(),
        }

        database = self._store.database
        with database.allowance.spending(growth, is_new), database.writing() as connection:
            if old_root == 0:
                connection.execute(
                    heads.insert(), {"id": self._id, "key_hash": self.key_hash, **row}
                )
            else:
                unchanged = (heads.c.id == self._id) & (heads.c.root == old_root)
                if connection.execute(heads.update().where(unchanged), row).rowcount == 0:
                    raise OutdatedError
            for start in range(0, len(unused), PARTS_PER_DELETE):
                some = parts.c.number.in_(unused[start : start + PARTS_PER_DELETE])
                connection.execute(parts.delete().where(parts.c.owner == self._id, some))
            connection.execute(parts.insert(), new_rows)
        self.value, self._stored = value, stored


def network_store(database: Database) -> Store[Network]:
    return Store(database, "network", schema.networks, PartReader.network)


def sweep_store(database: Database) -> Store[Sweep]:
    return Store(database, "sweep", schema.sweeps, PartReader.sweep)
