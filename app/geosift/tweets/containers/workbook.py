"""Excel workbooks. Every visible sheet that has the header is read."""

import itertools
import warnings
from collections.abc import Generator, Iterator
from datetime import time
from typing import IO, Any

from geosift.errors import InvalidInputError
from geosift.tweets import formulas
from geosift.tweets.columns import Layout
from geosift.tweets.containers.header import MAX_TITLE_LINES, guess_header, names_of, numbered
from geosift.tweets.rows import Row


def read_workbook(file: IO[bytes], layout: Layout) -> Iterator[Row]:
    import openpyxl  # slow to import

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it does not keep
    first_lines, has_table = [], False
    try:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            lines = enumerate(map(_cells, sheet.iter_rows(values_only=True)), start=1)
            head = list(itertools.islice(lines, MAX_TITLE_LINES))
            first_lines += [", ".join(map(str, cells)) for _, cells in head if any(cells)]
            has_table |= yield from _rows(
                sheet.title, head, lines, layout, is_alone=len(sheets) == 1
            )
    except InvalidInputError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each fail in their own way
        raise InvalidInputError(f"the workbook is damaged ({error})") from None
    if not has_table:
        raise layout.no_header(first_lines[0] if first_lines else "")


def _rows(
    sheet: str,
    head: list[tuple[int, list[Any]]],
    rest: Iterator[tuple[int, list[Any]]],
    layout: Layout,
    is_alone: bool,
) -> Generator[Row, None, bool]:
    """Returns whether the sheet has the table. One of several may hold mere notes."""
    table = [list(map(str, cells)) for _, cells in head]
    named = (at for at, cells in enumerate(table) if layout.is_header(cells, is_first=at == 0))
    if (at := next(named, guess_header(table, layout) if is_alone else None)) is not None:
        start, header = head[at]
        names = names_of(table[at], layout, f"sheet {sheet!r}, row {start}")
    else:
        start, header = 0, []
        names = numbered(max((len(cells) for _, cells in head), default=0))
        if not layout.is_header(names):
            return False
    for number, cells in itertools.chain(head[start:], rest):
        if cells != header and any(str(cell).strip() for cell in cells):
            yield Row(f"sheet {sheet!r}, row {number}", dict(zip(names, cells, strict=False)))
    return True


def _cells(values: tuple[Any, ...]) -> list[Any]:
    from openpyxl.utils.escape import unescape

    def plain(value: Any) -> Any:
        if isinstance(value, str):  # our CSV, opened and saved, still has its guards
            return formulas.unescape(unescape(value))
        if isinstance(value, int | float):
            return value
        is_date = hasattr(value, "time") and value.time() == time()
        return "" if value is None else str(value.date() if is_date else value)

    return list(map(plain, values))
