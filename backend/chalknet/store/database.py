"""The SQLite file: its tables, its format version and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from chalknet.lab.errors import StorageError

FORMAT_VERSION = 2
FILE_NAME = "chalknet.sqlite3"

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


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # The driver's own transactions leave out reads and CREATE TABLE, so `_begin` starts them.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA journal_size_limit = 16777216")


def _begin(connection: sa.Connection) -> None:
    connection.exec_driver_sql("BEGIN")


class Database:
    """Opens the file in a data folder, creating both if need be."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / FILE_NAME
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot use {data_dir} as the data folder: {error}") from error
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(self.path)),
            connect_args={"timeout": 30},
            max_overflow=-1,
        )
        sa.event.listen(self._engine, "connect", _configure)
        sa.event.listen(self._engine, "begin", _begin)
        # SQLite takes one writer at a time, and its own waiting sleeps in long steps.
        self._writer = threading.Lock()
        try:
            self._prepare()
        except StorageError as error:
            self.close()
            raise StorageError(f"{self.path}: {error}") from error

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Run a transaction."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            raise StorageError(
                f"The database reports: {error.orig}. What was stored before is unchanged."
            ) from error

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Run a transaction that writes. It is on disk when the block ends."""
        with self._writer, self.reading() as connection:
            yield connection

    def close(self) -> None:
        """Close every connection."""
        self._engine.dispose()

    def _prepare(self) -> None:
        with self.writing() as connection:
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
        # Set only now, so that a file from a newer version stays untouched.
        raw = self._engine.raw_connection()
        raw.cursor().execute("PRAGMA journal_mode = WAL")
        raw.close()
