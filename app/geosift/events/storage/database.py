"""What an event needs of its database, whichever engine holds it."""

import threading
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

import sqlalchemy as sa

from geosift.errors import ConflictError, UnreadableDataError
from geosift.events.storage import store
from geosift.events.storage.schema import REVISION

PATIENCE_SECONDS = 120  # with another writer
PURGE_PATIENCE_SECONDS = 15  # with a reader
_migrating = threading.Lock()  # Alembic keeps its connection in a global


class Database(ABC):
    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def reading(self) -> AbstractContextManager[sa.Connection]:
        """One snapshot, however long it is held."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[sa.Connection]:
        """The sole writer. What it wrote is on disk when the block ends."""

    @abstractmethod
    def exclusively(self, work: str) -> AbstractContextManager[object]:
        """Waits for, and keeps, other threads and processes from this kind of work."""

    @abstractmethod
    def purge(self) -> None:
        """Rewrite the files, so that nothing of deleted rows is left in them."""

    def staying_open(self) -> AbstractContextManager[object]:
        """Meanwhile it can be read, even if the disk fills up."""
        return nullcontext()

    def migrate(self) -> None:
        with self.reading() as connection:
            is_new = not sa.inspect(connection).has_table("alembic_version")
            version = sa.text("SELECT * FROM alembic_version")
            if not is_new and connection.scalar(version) == REVISION:
                return
        from alembic import command, config, util  # slow to import

        with self.writing() as connection, _migrating:
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "geosift.events.storage:migrations")
            try:
                command.upgrade(settings, REVISION)
            except util.CommandError:
                raise UnreadableDataError(
                    f"event {self.name!r} was written by a newer geosift. Upgrade geosift"
                ) from None
            if not is_new:
                store.derive_anew(connection)


class Databases(Protocol):
    """One for each event. The names have been checked."""

    def names(self) -> list[str]: ...

    def __contains__(self, name: str) -> bool: ...

    def open(self, name: str) -> Database: ...

    def creating(self, name: str) -> AbstractContextManager[Database]:
        """An empty one, which takes the name only if the block succeeds."""

    def delete(self, name: str) -> None: ...


def taken(name: str) -> ConflictError:
    return ConflictError(f"event {name!r} exists; use event update to change it")


def still_read() -> ConflictError:
    return ConflictError("an export still reads the old data; run forget again after it")
