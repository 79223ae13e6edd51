"""An event's SQLite file: transactions, migrations, the word index and purging."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import sqlalchemy as sa
from filelock import FileLock
from numpy.typing import NDArray
from sqlalchemy.dialects.sqlite import insert

from app.errors import ConflictError, NotFoundError, UnavailableError, UnreadableDataError
from app.events.schema import REVISION

_PATIENCE_SECONDS = 120


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        # No pool: a kept connection would go on reading a file that has been deleted.
        self._engine = sa.create_engine(
            "sqlite://", creator=self._connect, poolclass=sa.NullPool, hide_parameters=True
        )

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """One snapshot, however long it is held."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """The sole writer. What it wrote is on disk when the block ends."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def exclusively(self, work: str) -> FileLock:
        """A lock that keeps other threads and processes from this kind of work."""
        return FileLock(self.path.with_name(f".{self.path.stem}.{work}.lock"))

    def migrate(self) -> None:
        with self.reading() as connection:
            is_new = not sa.inspect(connection).has_table("alembic_version")
            if (
                not is_new
                and connection.scalar(sa.text("SELECT * FROM alembic_version")) == REVISION
            ):
                return
        from alembic import command, config, util  # slow to import

        with self.writing() as connection:
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "app.events:migrations")
            try:
                command.upgrade(settings, REVISION)
            except util.CommandError:
                raise UnreadableDataError(
                    f"event {self.path.stem!r} was written by a newer geosift. Upgrade geosift"
                ) from None

    def purge(self) -> None:
        """Leave nothing of deleted rows in the word index, the free pages or the log."""
        with closing(self._connect()) as connection:
            connection.execute("INSERT INTO words(words) VALUES ('rebuild')")
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise ConflictError("an export still reads the old data; run forget again after it")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.DatabaseError as error:
            name, cause = self.path.stem, getattr(error.orig, "sqlite_errorname", "")
            if not self.path.exists():
                raise NotFoundError(f"there is no event {name!r}") from None
            if cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise UnreadableDataError(
                    f"event {name!r} is damaged; restore it from a back-up"
                ) from None
            if cause.startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")):
                raise UnavailableError(f"event {name!r} cannot be written: {error.orig}") from None
            raise

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(uri, _PATIENCE_SECONDS, isolation_level=None, uri=True)
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST; "
            "PRAGMA cache_size=-65536"
        )
        return connection


def upsert(
    connection: sa.Connection, table: sa.Table, keys: Sequence[str], columns: dict[str, Any]
) -> None:
    """Write columns of one length, given as arrays or lists. Other columns keep their values."""
    statement = insert(table)
    changes = {name: statement.excluded[name] for name in columns if name not in keys}
    compiled = statement.on_conflict_do_update(keys, set_=changes).compile(
        connection, column_keys=list(columns)
    )
    values = [np.asarray(columns[name], object).tolist() for name in compiled.positiontup or ()]
    if rows := list(zip(*values, strict=True)):
        # Straight to the driver, which is twice as fast and stores NaN as NULL.
        connection.exec_driver_sql(str(compiled), rows)


def insert_new(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    """A row whose key is taken is left out."""
    connection.execute(insert(table).on_conflict_do_nothing(), rows)


def update_by(
    connection: sa.Connection, table: sa.Table, key: str, rows: list[dict[str, Any]]
) -> None:
    """A row that has been deleted meanwhile stays deleted."""
    if rows:
        statement = table.update().where(table.c[key] == sa.bindparam("_"))
        connection.execute(statement, [{"_": row.pop(key)} | row for row in map(dict, rows)])


def index_words(connection: sa.Connection, after_arrival: int) -> None:
    """Triggers follow changes and deletions. One for new tweets would flush the index at each."""
    new = "INSERT INTO words(rowid, text) SELECT arrival, text FROM tweets WHERE arrival > :last"
    connection.execute(sa.text(new), {"last": after_arrival})


def arrivals_with(connection: sa.Connection, words: str) -> NDArray[np.int64]:
    """The tweets that hold all these words, in any form. Nothing in them is an operator."""
    query = " ".join(f'"{word}"' for word in re.findall(r"\w+", words))
    search = sa.text("SELECT group_concat(rowid) FROM words WHERE words MATCH :query")
    return np.fromstring(connection.scalar(search, {"query": query}) or "", int, sep=",")
