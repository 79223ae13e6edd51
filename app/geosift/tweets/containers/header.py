"""Finding a table's header, in a text file or on a sheet."""

from collections import Counter
from collections.abc import Sequence

from geosift.errors import InvalidInputError
from geosift.tweets import formulas
from geosift.tweets.columns import Layout
from geosift.tweets.guessing import are_names, cells_of, is_prose, text_columns

MAX_TITLE_LINES = 30


def names_of(header: Sequence[str], layout: Layout, where: str) -> list[str]:
    """The header with repeated names numbered, so that no column hides another."""
    counts: Counter[str] = Counter()
    names = []
    for name in map(formulas.unescape, header):
        counts[name] += 1
        names.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    for name in layout.match(tuple(names)).values():
        if counts[name] > 1:
            raise InvalidInputError(f"{where}: more than one column is named {name!r}")
    return names


def numbered(width: int) -> list[str]:
    """The names of the columns of a table that has no header."""
    return [str(position) for position in range(1, width + 1)]


def guess_header(table: Sequence[Sequence[str]], layout: Layout) -> int | None:
    """For a table whose names are all unknown: the row that has names above some long text."""
    widths = Counter(len(cells) for cells in table if any(cells))
    if not layout.is_of_posts or "text" in layout.chosen or not widths:
        return None
    [(width, _)] = widths.most_common(1)
    for at, names in enumerate(table):
        if len(names) >= width and sum(map(bool, names)) > max(width / 2, 1):
            below = cells_of([dict(zip(names, cells, strict=False)) for cells in table[at + 1 :]])
            is_header = are_names(names) and not any(
                is_prose([name]) and name in text_columns(below) for name in names
            )
            return at if is_header and text_columns(below) and layout.has_chosen(names) else None
    return None
