"""The database: its tables, its format version and its transactions."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from chalknet.lab.errors import StorageError
from chalknet.lab.limits import Limits
from chalknet.store.allowance import Allowance
from chalknet.store.engines import Postgres, Sqlite

FORMAT_VERSION = 2

metadata = sa.MetaData()
format_version = sa.Table("format_version", metadata, sa.Column("version", sa.Integer))


def _listed(name: str, own: sa.Column[Any]) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("key_hash", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("description", sa.String, nullable=False),
        sa.Column("saved_at", sa.Double, nullable=False),
        own,
    )


def _in_parts(kind: str) -> tuple[sa.Table, sa.Table]:
    # The root is the number of the value's own part. It grows with each save, like a revision.
    heads = _listed(f"{kind}s", sa.Column("root", sa.BigInteger, nullable=False))
    return heads, sa.Table(
        f"{kind}_parts",
        metadata,
        sa.Column("owner", sa.ForeignKey(heads.c.id, ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("fields", sa.Text, nullable=False),
        sa.Column("array", sa.LargeBinary),
    )


networks, sweeps = _in_parts("network"), _in_parts("sweep")
tables = _listed("tables", sa.Column("content", sa.LargeBinary, nullable=False))


def storable(id: str) -> str:
    """Return an id to look for. PostgreSQL refuses to even search for some characters."""
    return id if id.isprintable() else ""


class Database:
    """Opens the file in a data folder, creating both if need be, or else PostgreSQL at a URL."""

    def __init__(self, place: Path | str, limits: Limits | None = None) -> None:
        self._engine = Sqlite(place) if isinstance(place, Path) else Postgres(place)
        self.allowance = Allowance((limits or Limits()).max_storage_bytes, self._used_bytes)
        try:
            self._prepare()
        except StorageError as error:
            self.close()
            raise StorageError(f"{self._engine.name}: {error}") from error

    @contextmanager
    def _transaction(self, engine: sa.Engine) -> Iterator[sa.Connection]:
        try:
            with engine.begin() as connection:
                yield connection
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            reason = str(getattr(error, "orig", "it is too busy")).partition("\n")[0]
            raise StorageError(
                f"The database reports: {reason}. What was stored before is unchanged."
            ) from error

    def reading(self) -> AbstractContextManager[sa.Connection]:
        """Run a transaction that sees one moment."""
        return self._transaction(self._engine.reader)

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Run a transaction that writes. It is on disk when the block ends."""
        with self._engine.writing, self._transaction(self._engine.writer) as connection:
            yield connection

    def delete(self, table: sa.Table, id: str) -> None:
        with self.writing() as connection:
            connection.execute(table.delete().where(table.c.id == id))
        self.allowance.freed()

    def close(self) -> None:
        """Close every connection."""
        self._engine.writer.dispose()

    def _used_bytes(self) -> int:
        with self.reading() as connection:
            return self._engine.used_bytes(connection, metadata)

    def _prepare(self) -> None:
        with self.writing() as connection:
            self._engine.lock_the_schema(connection)
            if not sa.inspect(connection).has_table(format_version.name):
                metadata.create_all(connection)
                connection.execute(format_version.insert().values(version=FORMAT_VERSION))
            version = connection.scalar(sa.select(format_version.c.version))
            if version == 1:  # 2 only adds optional fields, which a reader of 1 would drop
                connection.execute(format_version.update().values(version=(version := 2)))
        if version != FORMAT_VERSION:
            raise StorageError(
                f"It has format version {version}, and this Chalknet reads version "
                f"{FORMAT_VERSION}. Upgrade Chalknet, or choose another --data-dir."
            )
        self._engine.accept()  # only now, so that a file from a newer version stays untouched
