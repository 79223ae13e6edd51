"""Each event as one SQLite file."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from geosift.errors import NotFoundError, UnavailableError, UnreadableDataError
from geosift.events.storage.database import (
    PATIENCE_SECONDS,
    PURGE_PATIENCE_SECONDS,
    Database,
    still_read,
    taken,
)
from geosift.files import flush


class SqliteFile(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path.stem)
        self._path = path
        # No pool: a kept connection would go on reading a file that has been deleted.
        self._engine = sa.create_engine(
            "sqlite://", creator=self._connect, poolclass=sa.NullPool, hide_parameters=True
        )

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    def exclusively(self, work: str) -> FileLock:
        return FileLock(self._path.with_name(f".{self.name}.{work}.lock"))

    def staying_open(self) -> closing[sqlite3.Connection]:
        """The first connection has to make a file that all share. This one keeps that there."""
        connection = self._connect()
        connection.execute("SELECT * FROM alembic_version").fetchall()
        return closing(connection)

    def purge(self) -> None:
        with closing(self._connect()) as connection:
            connection.execute("INSERT INTO words(words) VALUES ('rebuild')")
            connection.execute("VACUUM")
            connection.execute(f"PRAGMA busy_timeout={PURGE_PATIENCE_SECONDS * 1000}")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise still_read()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.DatabaseError as error:
            name, cause = self.name, getattr(error.orig, "sqlite_errorname", "")
            if not self._path.exists():
                raise NotFoundError(f"there is no event {name!r}") from None
            if cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise UnreadableDataError(
                    f"event {name!r} is damaged; restore it from a back-up"
                ) from None
            if cause.startswith("SQLITE_IOERR"):
                raise UnavailableError(f"event {name!r}: {error.orig}; is the disk full?") from None
            if cause.startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_READONLY")):
                raise UnavailableError(f"event {name!r} cannot be written: {error.orig}") from None
            raise

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self._path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(
            uri, timeout=PATIENCE_SECONDS, isolation_level=None, uri=True, check_same_thread=False
        )
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST; "
            "PRAGMA cache_size=-65536; PRAGMA journal_size_limit=16777216; "
            "PRAGMA wal_autocheckpoint=1"  # so that an idle event is all in its one file
        )
        return connection


@dataclass(frozen=True)
class SqliteFolder:
    root: Path

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.root.glob("*.db"))

    def __contains__(self, name: str) -> bool:
        return (self.root / f"{name}.db").exists()

    def open(self, name: str) -> Database:
        return SqliteFile(self.root / f"{name}.db")

    @contextmanager
    def creating(self, name: str) -> Iterator[Database]:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.root, prefix=".new-") as scratch:
            draft = Path(scratch, f"{name}.db")
            draft.touch()
            yield SqliteFile(draft)
            try:
                (self.root / draft.name).hardlink_to(draft)
            except FileExistsError:
                raise taken(name) from None
        flush(self.root, self.root.parent)

    def delete(self, name: str) -> None:
        for ending in ("db", "db-wal", "db-shm"):
            (self.root / f"{name}.{ending}").unlink(missing_ok=True)
