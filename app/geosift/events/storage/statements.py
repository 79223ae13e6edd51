"""Writing many rows at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite


def is_sqlite(connection: sa.Connection) -> bool:
    return connection.dialect.name == "sqlite"


def upsert(
    connection: sa.Connection, table: sa.Table, keys: Sequence[str], columns: dict[str, Any]
) -> None:
    """Write columns of one length, given as arrays or lists. Other columns keep their values."""
    statement = _insert(connection, table)
    changes = {name: statement.excluded[name] for name in columns if name not in keys}
    compiled = statement.on_conflict_do_update(index_elements=keys, set_=changes).compile(
        connection, column_keys=list(columns), for_executemany=True
    )
    values = [_with_nulls(columns[name]) for name in compiled.positiontup or ()]
    if rows := list(zip(*values, strict=True)):
        connection.exec_driver_sql(str(compiled), rows)  # twice as fast as through SQLAlchemy


def insert_new(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    """A row whose key is taken is left out."""
    if rows:
        connection.execute(_insert(connection, table).on_conflict_do_nothing(), rows)


def update_by(
    connection: sa.Connection, table: sa.Table, key: str, rows: list[dict[str, Any]]
) -> None:
    """A row that has been deleted meanwhile stays deleted."""
    if rows:
        statement = table.update().where(table.c[key] == sa.bindparam("_"))
        connection.execute(statement, [{"_": row.pop(key)} | row for row in map(dict, rows)])


def _insert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return (sqlite.insert(table) if is_sqlite(connection) else postgresql.insert(table)).inline()


def _with_nulls(column: Any) -> list[Any]:
    if not isinstance(column, np.ndarray):
        return column
    values = column.astype(object)
    values[column != column] = None
    return values.tolist()
