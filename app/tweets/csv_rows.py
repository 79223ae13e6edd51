"""Tables of text: CSV and its relatives with semicolons, tabs or bars."""

import csv
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

from app.errors import InvalidInputError
from app.tweets import formulas
from app.tweets.columns import TWEETS, Layout
from app.tweets.rows import WRONG_ENCODING, Row, is_undecoded

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 30


def read_csv(lines: Iterator[str], layout: Layout = TWEETS) -> Iterator[Row]:
    header_line, dialect, header = _find_header(lines, layout)
    names = _distinct(header)
    matched = layout.match(tuple(names))
    if repeated := [name for name in matched.values() if header.count(name) > 1]:
        raise InvalidInputError(
            f"line {header_line}: more than one column is named {repeated[0]!r}"
        )

    reader = csv.reader(lines, strict=True, **dialect)
    while True:
        first = header_line + reader.line_num + 1
        row = Row(f"line {first}")
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = header_line + reader.line_num
            where = row.where if last == first else f"lines {first} to {last}"
            yield Row(where, error=f"a quote is misplaced or never closed ({error})")
            continue

        content = "".join(cells)
        if cells == header or (not content.strip() and (cells != [""] or len(names) > 1)):
            continue  # joined files repeat their header; spreadsheets keep emptied rows
        if is_undecoded(content):
            row.error = WRONG_ENCODING
        elif any(cells[len(names) :]):
            row.error = (
                f"{len(cells)} cells under {len(names)} columns; "
                f"put quotes around text that holds {dialect['delimiter']!r}"
            )
        else:
            row.columns = dict(zip(names, map(formulas.unescape, cells), strict=False))
            row.fields = {field: row.columns.get(name) for field, name in matched.items()}
        yield row


def _find_header(lines: Iterator[str], layout: Layout) -> tuple[int, dict[str, Any], list[str]]:
    """The first line that names the telltale column: its number, dialect and cells."""
    seen = []
    for number, line in enumerate(itertools.islice(lines, _MAX_TITLE_LINES), start=1):
        seen.append(line)
        for delimiter in _DELIMITERS:
            dialect: dict[str, Any] = {
                "delimiter": delimiter,
                "skipinitialspace": f"{delimiter} " in line,
            }
            cells = next(csv.reader([line[: csv.field_size_limit()]], **dialect), [])
            if layout.telltale in layout.match(tuple(cells)):
                if is_undecoded(line):
                    raise InvalidInputError(f"line {number}: {WRONG_ENCODING}")
                return number, dialect, cells
    first = next((line.strip() for line in seen if line.strip()), "")
    if "\0" in first or is_undecoded(first):
        raise InvalidInputError(f"not a CSV or JSON file, or it {WRONG_ENCODING}")
    raise InvalidInputError(
        f"no column is named {' or '.join(layout.aliases[layout.telltale])}; "
        f"the first line is {first[:80]!r}"
    )


def _distinct(header: list[str]) -> list[str]:
    """The header with repeated names numbered, so that no column hides another."""
    counts: Counter[str] = Counter()
    names = []
    for name in map(formulas.unescape, header):
        counts[name] += 1
        names.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    return names
