"""Tables of text: CSV and its relatives with semicolons, tabs or bars."""

import csv
import itertools
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

from geosift.errors import InvalidInputError
from geosift.tweets import formulas
from geosift.tweets.columns import Layout
from geosift.tweets.containers.header import MAX_TITLE_LINES, guess_header, names_of, numbered
from geosift.tweets.guessing import is_prose
from geosift.tweets.rows import WRONG_ENCODING, Row, is_undecoded

_DELIMITERS = ",;\t|"
type Dialect = dict[str, Any]


class _Lines:
    """Lines that can be given back, since an unclosed quote swallows the rows after it."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.again: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> Iterator[str]:
        while line := self.again.popleft() if self.again else next(self._lines, ""):
            self.taken.append(line)
            yield line


def read_delimited(
    lines: Iterator[str], layout: Layout, look_ahead: int = MAX_TITLE_LINES
) -> Iterator[Row]:
    above, dialect, header = _find_header(itertools.islice(lines, look_ahead), layout)
    feed = _Lines(lines)
    if not header and (guessed := _guess_header(above, layout)):
        dialect, header, count = guessed
        feed.again.extend(above[count:])
        above = above[:count]
    if not header and _are_posts(above, layout):
        yield from _posts(itertools.chain(above, lines))
        return
    number = len(above)
    if header:
        names = names_of(header, layout, f"line {number}")
    else:
        dialect, width = _without_header(above, layout)
        names, number = numbered(width), 0
        feed.again.extend(above)

    reader, doubtful_until = csv.reader(feed, strict=True, **dialect), 0
    while True:
        row = Row(f"line {number + 1}")
        feed.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            doubtful_until = max(doubtful_until, number + len(feed.taken))
            feed.again.extendleft(reversed(feed.taken[1:]))
            del feed.taken[1:]
            reader = csv.reader(feed, strict=True, **dialect)
            cells = _unquoted(feed.taken[0], dialect["delimiter"])
            if len(cells) != len(names):
                row.error = f"a quote is misplaced or never closed ({error})"
        number += len(feed.taken)

        content = "".join(cells)
        if row.error:
            pass
        elif cells == header or (not content.strip() and (cells != [""] or len(names) > 1)):
            continue  # joined files repeat their header; spreadsheets keep emptied rows
        elif is_undecoded(content):
            row.error = WRONG_ENCODING
        elif len(cells) > len(names) and any(cells[len(names) :]):
            row.error = (
                f"{len(cells)} cells under {len(names)} columns; "
                f"put quotes around text that holds {dialect['delimiter']!r}"
            )
        # Spreadsheets leave out empty cells at a row's end, so a short row alone is no fault.
        elif len(cells) < len(names) and (number <= doubtful_until or _is_cut(feed.taken[-1])):
            row.error = f"cut short: {len(cells)} cells under {len(names)} columns"
        else:
            values = map(formulas.unescape, cells) if "'" in content else cells
            row.columns = dict(zip(names, values, strict=False))
        yield row


def _is_cut(line: str) -> bool:
    return not line.endswith(("\n", "\r"))


def _unquoted(line: str, delimiter: str) -> list[str]:
    """Scripts write text that starts with a quotation, and do not quote it."""
    is_whole = line.count('"') % 2 == 0 or (delimiter == "\t" and not _is_cut(line))
    return line.rstrip("\r\n").split(delimiter) if is_whole else []


def _find_header(lines: Iterator[str], layout: Layout) -> tuple[list[str], Dialect, list[str]]:
    """The lines up to the header, its dialect and its cells; no cells if there is none."""
    seen = []
    for line in lines:
        seen.append(line)
        for delimiter in _DELIMITERS:
            dialect: Dialect = {"delimiter": delimiter, "skipinitialspace": f"{delimiter} " in line}
            cells = next(csv.reader([line[: csv.field_size_limit()]], **dialect), [])
            if layout.is_header(cells, is_first=len(seen) == 1):
                if is_undecoded(line):
                    raise InvalidInputError(f"line {len(seen)}: {WRONG_ENCODING}")
                return seen, dialect, cells
    return seen, {}, []


def first_rows(head: list[str]) -> list[list[str]]:
    """Cut by whichever delimiter gives the first most cells."""
    return max((table for _, table in _tables(head)), key=lambda table: len(table[0]))


def _tables(head: list[str]) -> Iterator[tuple[Dialect, list[list[str]]]]:
    for delimiter in _DELIMITERS:
        text = (line[: csv.field_size_limit() // MAX_TITLE_LINES] for line in head)
        yield {"delimiter": delimiter}, list(csv.reader(text, delimiter=delimiter))


def _guess_header(head: list[str], layout: Layout) -> tuple[Dialect, list[str], int] | None:
    """Its dialect, its cells, and how many lines it ends."""
    found = [
        (dialect, table[at], at + 1)
        for dialect, table in _tables(head)
        if _is_table(table) and (at := guess_header(table, layout)) is not None
    ]
    return max(found, key=lambda each: len(each[1]), default=None)


def _is_table(table: list[list[str]]) -> bool:
    """Sentences have commas too, but a space follows those."""
    rows = [cells for cells in table if len(cells) > 1]
    widths = Counter(map(len, rows))
    is_even = widths and max(widths.values()) >= max(0.6 * sum(map(any, table)), 2)
    return bool(is_even) and not all(
        cells[-1].startswith(" ") and not cells[0].isdecimal() for cells in rows
    )


def _are_posts(head: list[str], layout: Layout) -> bool:
    lines = [line.strip() for line in head if line.strip()]
    is_text = not any("\0" in line or line.startswith("<") for line in lines)
    return (
        layout.takes_lines
        and not layout.chosen
        and is_text
        and is_prose(lines)
        and not any(_is_table(table) for _, table in _tables(head))
    )


def _posts(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        if text := line.strip():
            yield Row(
                f"line {number}",
                {"text": text},
                error=WRONG_ENCODING if is_undecoded(text) else None,
            )


def _without_header(head: list[str], layout: Layout) -> tuple[Dialect, int]:
    """The delimiter that cuts the most lines into the same number of cells, and that number."""
    first = next((line.strip() for line in head if line.strip()), "")
    if "\0" in first[:200] or is_undecoded(first):
        raise InvalidInputError(f"not a kind of file that can be read, or it {WRONG_ENCODING}")
    options = []
    for dialect, table in _tables(head) if layout.is_positional else ():
        widths, delimiter = Counter(len(cells) for cells in table if cells), dialect["delimiter"]
        options += [(width > 1, count, width, delimiter) for width, count in widths.items()]
    options = [option for option in options if layout.is_header(numbered(option[2]))]
    if not options:
        raise layout.no_header(first)
    *_, width, delimiter = max(options)
    return {"delimiter": delimiter}, width
