"""Stored networks: the lab's archive, in the database."""

import time
from collections.abc import Sequence

import sqlalchemy as sa

from chalknet.lab.errors import NotFoundError, OutdatedError, StorageError
from chalknet.lab.network import Network
from chalknet.store.database import Database, networks, parts
from chalknet.store.parts import Part, PartReader, Value, values_in, write_part
from chalknet.store.summaries import Summary, list_summaries

PARTS_PER_DELETE = 500


class StoredNetwork:
    """One network's rows. It knows which values are stored already, by their identity."""

    def __init__(
        self,
        database: Database,
        network_id: str,
        key_hash: str,
        network: Network,
        stored: dict[int, Value],
    ) -> None:
        self.network = network
        self.key_hash = key_hash
        self._database = database
        self._id = network_id
        self._stored = stored  # holding the values also keeps their ids from being reused

    def save(self, network: Network) -> None:
        """Write the new parts and delete the unused ones, in one transaction."""
        if self._stored and network is self.network:
            return
        old_root = root = max(self._stored, default=0)
        numbers = {id(value): number for number, value in self._stored.items()}
        stored: dict[int, Value] = {}
        new_rows = []
        for value in values_in(network):
            if id(value) not in numbers:
                root = numbers[id(value)] = root + 1
                part = write_part(value, lambda other: numbers[id(other)])
                new_rows.append({"network_id": self._id, "number": root, **part._asdict()})
            stored[numbers[id(value)]] = value
        unused = list(self._stored.keys() - stored.keys())
        row = {
            "root": root,
            "name": network.run.spec.name,
            "description": network.run.describe(),
            "saved_at": time.time(),
        }

        with self._database.writing() as connection:
            if old_root == 0:
                connection.execute(
                    networks.insert(), {"id": self._id, "key_hash": self.key_hash, **row}
                )
            else:
                unchanged = (networks.c.id == self._id) & (networks.c.root == old_root)
                if connection.execute(networks.update().where(unchanged), row).rowcount == 0:
                    raise OutdatedError
            for start in range(0, len(unused), PARTS_PER_DELETE):
                some = parts.c.number.in_(unused[start : start + PARTS_PER_DELETE])
                connection.execute(parts.delete().where(parts.c.network_id == self._id, some))
            connection.execute(parts.insert(), new_rows)
        self.network, self._stored = network, stored


class NetworkStore:
    """Every stored network."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, network_id: str, key_hash: str, network: Network) -> StoredNetwork:
        """Store a new network."""
        record = StoredNetwork(self._database, network_id, key_hash, network, {})
        record.save(network)
        return record

    def open(self, network_id: str) -> StoredNetwork:
        """Read a network whole."""
        with self._database.reading() as connection:
            key_hash, root = _key_hash_and_root(connection, network_id)
            rows = connection.execute(parts.select().where(parts.c.network_id == network_id))
            reader = PartReader({row.number: Part(row.fields, row.array) for row in rows})
        try:
            network = reader.network(root)
        except (ValueError, KeyError, TypeError) as error:
            raise StorageError(
                "This network's stored copy is damaged and cannot be opened. "
                "Other networks are not affected."
            ) from error
        return StoredNetwork(self._database, network_id, key_hash, network, reader.values)

    def key_hash(self, network_id: str) -> str:
        """Return the hash of a network's key."""
        with self._database.reading() as connection:
            return _key_hash_and_root(connection, network_id)[0]

    def delete(self, network_id: str) -> None:
        """Delete a network and its parts."""
        with self._database.writing() as connection:
            connection.execute(networks.delete().where(networks.c.id == network_id))

    def summaries(self, ids: Sequence[str] | None = None) -> list[Summary]:
        """Describe these networks, or all of them, the most recently changed first."""
        return list_summaries(self._database, networks, ids)


def _key_hash_and_root(connection: sa.Connection, network_id: str) -> tuple[str, int]:
    row = connection.execute(networks.select().where(networks.c.id == network_id)).first()
    if row is None:
        raise NotFoundError
    return row.key_hash, row.root
