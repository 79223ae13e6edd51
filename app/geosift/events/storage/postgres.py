"""Each event as one schema of a PostgreSQL database, which replicas share."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

import psycopg
import sqlalchemy as sa
from xxhash import xxh3_64_hexdigest, xxh32_intdigest

from geosift.errors import InvalidInputError, NotFoundError, UnavailableError
from geosift.events.storage.database import (
    PATIENCE_SECONDS,
    PURGE_PATIENCE_SECONDS,
    Database,
    still_read,
    taken,
)
from geosift.events.storage.schema import metadata

_EVENT, _DRAFT = "geosift_event", "geosift_draft"
# A server that has vanished must not hold a request for the quarter of an hour that TCP would.
_DEFAULTS = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "20000"}
_REFUSALS = (
    psycopg.OperationalError,
    psycopg.errors.IdleInTransactionSessionTimeout,
    psycopg.errors.InsufficientPrivilege,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.UntranslatableCharacter,
)


class PostgresSchema(Database):
    def __init__(self, engine: sa.Engine, name: str, kind: str = _EVENT) -> None:
        super().__init__(name)
        self.schema = _schema(name, kind)
        self._engine, self._locking = engine, threading.local()

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    def writing(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction(
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "
            f"SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s'; "
            f"SELECT pg_advisory_xact_lock({self._key('writing')})"
        )

    @contextmanager
    def exclusively(self, work: str) -> Iterator[None]:
        """The work runs on the connection that holds the lock, so it cannot outlast the lock."""
        with self._session() as connection:
            with connection.begin():
                connection.exec_driver_sql(f"SELECT pg_advisory_lock({self._key(work)})")
            self._locking.connection = connection
            try:
                yield
            finally:
                del self._locking.connection

    def purge(self) -> None:
        tables = ", ".join(f"{self.schema}.{table}" for table in (*metadata.tables, "words"))
        with self._session(isolation_level="AUTOCOMMIT") as connection:
            _outlast_older_snapshots(connection)
            connection.exec_driver_sql(f"SET lock_timeout = '{PURGE_PATIENCE_SECONDS}s'")
            try:
                connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {tables}")
                # The planner's samples quote rows. Only the database's owner may rewrite them.
                connection.exec_driver_sql("VACUUM FULL pg_catalog.pg_statistic")
            except sa.exc.OperationalError as error:
                if isinstance(error.orig, psycopg.errors.LockNotAvailable):
                    raise still_read() from None
                raise

    @contextmanager
    def _transaction(self, start: str) -> Iterator[sa.Connection]:
        held = getattr(self._locking, "connection", None)
        with (
            _explained(self.name),
            nullcontext(held) if held else self._engine.connect() as connection,
            connection.begin(),
        ):
            # Compiling a query takes longer than any of ours runs.
            connection.exec_driver_sql(
                f"{start}; SET LOCAL search_path = {self.schema}; SET LOCAL jit = off"
            )
            yield connection

    @contextmanager
    def _session(self, **options: Any) -> Iterator[sa.Connection]:
        """A connection that is closed afterwards, which ends its locks and settings."""
        with _explained(self.name), self._engine.connect() as connection:
            connection.execution_options(**options).detach()
            yield connection

    def _key(self, work: str) -> str:
        return ", ".join(str(xxh32_intdigest(part.encode()) >> 1) for part in (self.schema, work))


class PostgresServer:
    def __init__(self, url: str) -> None:
        given = _parsed(url)
        self._engine = sa.create_engine(
            given.set(drivername="postgresql+psycopg", query=_DEFAULTS | dict(given.query)),
            paramstyle="format",
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=24,
            hide_parameters=True,
            # A prepared plan would outlive the refit that changes every count it was based on.
            connect_args={"client_encoding": "utf8", "prepare_threshold": None},
        )

    def names(self) -> list[str]:
        names = self._run(
            "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace "
            f"WHERE starts_with(nspname, '{_EVENT}_')"
        )
        return sorted(filter(None, names))

    def __contains__(self, name: str) -> bool:
        return any(self._run(f"SELECT to_regnamespace('{_schema(name)}')"))

    def open(self, name: str) -> Database:
        return PostgresSchema(self._engine, name)

    @contextmanager
    def creating(self, name: str) -> Iterator[Database]:
        draft = PostgresSchema(self._engine, name, _DRAFT)
        drop = f"DROP SCHEMA IF EXISTS {draft.schema} CASCADE"
        with PostgresSchema(self._engine, name).exclusively("creating"):
            if name in self:
                raise taken(name)
            self._run(f"{drop}; CREATE SCHEMA {draft.schema}")
            try:
                yield draft
                self._run(
                    f"COMMENT ON SCHEMA {draft.schema} IS '{name}'; "
                    f"ALTER SCHEMA {draft.schema} RENAME TO {_schema(name)}"
                )
            finally:
                self._run(drop)

    def delete(self, name: str) -> None:
        with self.open(name).writing() as connection:
            connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {_schema(name)} CASCADE")

    def _run(self, statements: str) -> list[str | None]:
        with _explained(), self._engine.begin() as connection:
            result = connection.exec_driver_sql(statements)
            return list(result.scalars()) if result.returns_rows else []


def _parsed(url: str) -> sa.URL:
    with suppress(sa.exc.ArgumentError, ValueError):
        parsed = sa.make_url(url)
        # With a bare @ in the password, its end would be taken for the host, and shown.
        has_bare_at = "@" in (parsed.host or "")
        if parsed.get_backend_name() in ("postgresql", "postgres") and not has_bare_at:
            return parsed
    raise InvalidInputError(
        "GEOSIFT_DATABASE_URL: should be like postgresql://USER:PASSWORD@HOST/NAME, percent-encoded"
    )


def _outlast_older_snapshots(connection: sa.Connection) -> None:
    """A vacuum keeps every row that any of the database's transactions might still see."""
    now = connection.scalar(sa.text("SELECT pg_current_xact_id()::xid::text"))
    older = sa.text(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
        "AND backend_type IS DISTINCT FROM 'autovacuum worker' "
        "AND age(backend_xmin) > age(CAST(:now AS xid)) "
        "OR age(backend_xid) > age(CAST(:now AS xid))"  # a writer in any database holds it back
    )
    deadline = time.monotonic() + PURGE_PATIENCE_SECONDS
    while connection.scalar(older, {"now": now}):
        if time.monotonic() > deadline:
            raise still_read()
        time.sleep(0.1)


def _schema(name: str, kind: str = _EVENT) -> str:
    """A schema's name is shorter than an event's may be, so the event's is kept as its comment."""
    readable = name.lower().replace("-", "_")[:32]
    return f"{kind}_{readable}_{xxh3_64_hexdigest(name.encode())}"


@contextmanager
def _explained(name: str = "") -> Iterator[None]:
    try:
        yield
    except sa.exc.TimeoutError:
        raise UnavailableError("every connection to PostgreSQL is in use; retry") from None
    except sa.exc.DBAPIError as error:
        if isinstance(error.orig, psycopg.errors.UndefinedTable | psycopg.errors.InvalidSchemaName):
            raise NotFoundError(f"there is no event {name!r}") from None
        if isinstance(error.orig, _REFUSALS):  # later lines may quote a row
            raise UnavailableError(f"PostgreSQL: {str(error.orig).splitlines()[0]}") from None
        raise
