"""pandas and polars tables, in and out. Neither is imported unless the caller has done so."""

import importlib
from collections.abc import Iterable, Iterator
from typing import Any, Literal, Protocol

from geosift.errors import InvalidInputError
from geosift.tweets.writing import Columns, Record, as_text

type Library = Literal["pandas", "polars"]


class Frame(Protocol):
    """A DataFrame, or a Series of texts."""

    @property
    def shape(self) -> tuple[int, ...]: ...


def library_of(value: object) -> Library | None:
    packages = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    return "pandas" if "pandas" in packages else "polars" if "polars" in packages else None


def records_in(frame: Any) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """Its columns' names and its rows, with None for every kind of blank."""
    if not hasattr(frame, "shape"):
        raise InvalidInputError("collect() a LazyFrame first")
    table = frame.to_frame("text") if len(frame.shape) == 1 else frame
    if library_of(frame) == "polars":
        return table.columns, table.iter_rows(named=True)
    names = list(map(str, table.columns))
    columns = [_values(column) for _, column in table.items()]
    return names, (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def frame_of(
    records: Iterable[Record], columns: Columns, library: Library, like: Any = None
) -> Any:
    """With pandas, it takes the index of `like`."""
    module, rows = importlib.import_module(library), list(records)
    cells = {name: [row.get(name) for row in rows] for name in columns}
    if library == "pandas":
        kinds = {float: "float64", int: "Int64", bool: "boolean"}
        index = getattr(like, "index", None)
        return module.DataFrame(
            {
                name: _pandas_column(module, name, values, kinds.get(columns[name]))
                for name, values in cells.items()
            }
        ).set_axis(range(len(rows)) if index is None else index)
    return module.DataFrame(
        [_polars_column(module, name, values, columns[name]) for name, values in cells.items()]
    )


def _values(column: Any) -> list[Any]:
    values = column.astype(object).where(column.notna(), None).tolist()
    return values if column.dtype.kind != "O" else list(map(_plain, values))


def _plain(cell: Any) -> Any:
    """Of a numpy array, or a GeoDataFrame's shape."""
    if cell is None or type(cell) is str:
        return cell
    return cell.tolist() if hasattr(cell, "tolist") else getattr(cell, "wkt", cell)


def _pandas_column(pandas: Any, name: str, values: list[Any], kind: str | None) -> Any:
    if name.endswith("_at"):
        return pandas.Series(pandas.to_datetime(values, utc=True, format="ISO8601"))
    return pandas.Series(values, dtype=kind)


def _polars_column(polars: Any, name: str, values: list[Any], kind: type) -> Any:
    """Its columns have one type each, so objects of varying keys go as JSON."""
    if any(isinstance(value, list | tuple) for value in values):
        return polars.Series(name, [None if value is None else list(value) for value in values])
    series = polars.Series(name, list(map(as_text, values)) if kind is str else values, kind)
    return series.str.to_datetime("%+", time_zone="UTC") if name.endswith("_at") else series
