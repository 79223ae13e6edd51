"""Finding a table's header, in a text file or on a sheet."""

from collections import Counter
from collections.abc import Sequence

from geosift.errors import InvalidInputError
from geosift.tweets import formulas
from geosift.tweets.columns import Layout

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
