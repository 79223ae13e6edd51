"""Writing flat records as JSON Lines, CSV, GeoJSON, Parquet or a workbook."""

import csv
import io
import itertools
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import IO, Any, get_type_hints

import orjson
from pydantic import BaseModel

from geosift.errors import InvalidInputError, TooLargeError
from geosift.files import replacing
from geosift.tweets import formulas
from geosift.tweets.values import mend_text

type Record = Mapping[str, Any]
type Columns = Mapping[str, type]
type Writer = Callable[[Iterable[Record], IO[bytes], Columns | None], None]

_PARQUET_ROWS = 50_000
_SHEET_ROWS, _CELL_CHARS = 2**20, 32_767  # the most that Excel opens
_NUMERAL = re.compile(r"(-?\d+(\.\d+)?([eE][+-]?\d+)?)?", re.ASCII)
_FITS_A_CELL = re.compile(r"-?(\d+\.\d+|0|[1-9]\d{0,14})")  # no id, and no code such as 007
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class _Numeral:
    """The kind of a user's own column of numbers, which keeps the digits as they were given."""


def columns_of(model: type[BaseModel]) -> dict[str, type]:
    """Whatever is not a number or a truth value is written as text."""
    hints = get_type_hints(model)
    return {
        name: next((kind for kind in (float, int, bool) if hints[name] in (kind, kind | None)), str)
        for name in model.model_fields
    }


def to_json(value: Any) -> bytes:
    try:
        return orjson.dumps(value, _plain, orjson.OPT_UTC_Z)
    except orjson.JSONEncodeError:  # a user's own column may hold half an emoji or a vast integer
        return mend_text(json.dumps(value, ensure_ascii=False, default=_plain)).encode()


def write_json_lines(records: Iterable[Record], out: IO[bytes], _: Columns | None = None) -> None:
    out.writelines(to_json(record) + b"\n" for record in records)


def as_feature(record: Record) -> dict[str, Any]:
    point = {"type": "Point", "coordinates": [record.get("lon"), record.get("lat")]}
    geometry = None if record.get("lat") is None else point
    return {"type": "Feature", "geometry": geometry, "properties": record}


def write_geojson(records: Iterable[Record], out: IO[bytes], _: Columns | None = None) -> None:
    out.write(b'{"type":"FeatureCollection","features":[')
    for number, record in enumerate(records):
        out.write((b",\n" if number else b"\n") + to_json(as_feature(record)))
    out.write(b"\n]}\n")


def write_csv(records: Iterable[Record], out: IO[bytes], columns: Columns | None) -> None:
    records, columns = _with_columns(records, columns)
    text = io.TextIOWrapper(out, "utf-8", newline="", write_through=True)
    table = csv.writer(text)
    try:
        table.writerow(map(formulas.escape, columns))
        cells = {name: as_text if kind is _Numeral else _cell for name, kind in columns.items()}
        table.writerows([cell(row.get(name)) for name, cell in cells.items()] for row in records)
    finally:
        text.detach()


def write_parquet(records: Iterable[Record], out: IO[bytes], columns: Columns | None) -> None:
    import pyarrow as pa  # slow to import
    import pyarrow.parquet as pq

    records, columns = _with_columns(records, columns)
    kinds = {float: pa.float64(), int: pa.int64(), bool: pa.bool_()}
    schema = pa.schema({name: kinds.get(kind, pa.string()) for name, kind in columns.items()})
    with pq.ParquetWriter(out, schema) as writer:
        for rows in itertools.batched(records, _PARQUET_ROWS):
            data = {name: [row.get(name) for row in rows] for name in columns}
            texts = {n: list(map(as_text, data[n])) for n in data if columns[n] not in kinds}
            writer.write_table(pa.table(data | texts, schema))


def write_workbook(records: Iterable[Record], out: IO[bytes], columns: Columns | None) -> None:
    """Unlike CSV, it keeps a spreadsheet from rounding ids and misreading accents."""
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell

    records, columns = _with_columns(records, columns)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("tweets")
    sheet.freeze_panes = "A2"

    def cell(value: Any, kind: type = str) -> Any:
        if value is None or kind is bool:
            return value
        text = as_text(value) or ""
        is_number = kind in (float, int) or (kind is _Numeral and _FITS_A_CELL.fullmatch(text))
        written = WriteOnlyCell(sheet, _for_sheet(text))
        # Left to itself, openpyxl rounds numbers and takes "=" to start a formula.
        written.data_type = "n" if is_number else "s"
        return written

    sheet.append(list(map(cell, columns)))
    for number, record in enumerate(records, start=2):
        if number > _SHEET_ROWS:
            raise TooLargeError(f"a sheet holds {_SHEET_ROWS:,} rows; write .csv or .parquet")
        sheet.append([cell(record.get(name), kind) for name, kind in columns.items()])
    book.save(out)


WRITERS: dict[str, Writer] = {
    ".jsonl": write_json_lines,
    ".ndjson": write_json_lines,
    ".csv": write_csv,
    ".geojson": write_geojson,
    ".parquet": write_parquet,
    ".xlsx": write_workbook,
}


def save(
    records: Iterable[Record], path: Path, columns: Columns | None, *, is_live: bool = False
) -> None:
    """In the format that its name gives. `-` is standard output, which gets JSON Lines."""
    if str(path) == "-":
        for some in ([record] for record in records) if is_live else [records]:
            write_json_lines(some, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    elif write := WRITERS.get(path.suffix.lower()):
        with replacing(path) as out:
            write(records, out, columns)
    else:
        raise InvalidInputError(f"{path}: the name must end in {', '.join(WRITERS)}")


def _with_columns(
    records: Iterable[Record], columns: Columns | None
) -> tuple[Iterable[Record], Columns]:
    """If the columns are not known ahead, learn them all while the records wait on disk."""
    if columns is not None:
        return records, columns
    kinds: dict[str, set[type]] = {}
    spool = tempfile.TemporaryFile()  # noqa: SIM115  closed by replay
    for record in records:
        spool.write(to_json(record) + b"\n")
        for name, value in record.items():
            kinds.setdefault(mend_text(name), set()).add(_kind_of(name, value))

    def replay() -> Iterator[Record]:
        with spool:
            spool.seek(0)
            yield from map(json.loads, spool)

    return replay(), {name: _common(seen - {type(None)}) for name, seen in kinds.items()}


def _kind_of(name: str, value: Any) -> type:
    is_numeral = type(value) is str and name != "text" and _NUMERAL.fullmatch(value)
    return _Numeral if is_numeral else type(value)


def _common(kinds: set[type]) -> type:
    # Whole numbers go as text: they are often ids, and may not fit a column of numbers.
    return next((kind for kind in (float, bool, _Numeral) if kinds == {kind}), str)


def _cell(value: Any) -> Any:
    if value is None or type(value) in (float, int):
        return value
    return formulas.escape(as_text(value) or "")


def _for_sheet(text: str) -> str:
    guarded = formulas.escape(text) if text[:1] == "'" else text  # as the reader expects
    spelt = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", guarded)
    if len(spelt) > _CELL_CHARS:
        raise TooLargeError(f"a cell holds {_CELL_CHARS:,} characters; write .csv or .parquet")
    return spelt


def as_text(value: Any) -> str | None:
    if isinstance(value, datetime):
        return _plain(value)
    return value if value is None or isinstance(value, str) else to_json(value).decode()


def _plain(value: Any) -> str:
    """What JSON has no form for, such as a cell of a Parquet file."""
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return value.hex() if isinstance(value, bytes) else str(value)
