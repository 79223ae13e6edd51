"""Where the names of a table's columns do not say what they hold, their values do."""

import itertools
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from geosift.errors import InvalidInputError
from geosift.tweets.spelling import column_key
from geosift.tweets.tools.mending import PYTHON_BYTES

type Cells = dict[str, list[str]]  # by column, without blanks

SAMPLE_ROWS = 50
_MOSTLY = 0.9
_BLANKS = ("", "NA", "nan", "NaN", "null", "NULL", "None")
_APP = re.compile(r"<a href=.*</a>|Twitter (for|Web) .{2,12}|TweetDeck|Instagram")
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T,].{0,30})?"
    r"|(?=.*\b(19|20)\d\d\b)(\w{3},? )?(\d\d?[ -])?[A-Z][a-z]{2,8}\.?[ -]\d.{0,30}"
)
_EPOCH = re.compile(r"1\d{9}(\d{3}|\.\d+)?")
_DEGREES = re.compile(r"-?\d{1,3}[.,]\d+")
_PAIR = re.compile(r"[(\[]?(-?\d{1,3}\.\d{3,})[,; ]+(-?\d{1,3}\.\d{3,})[)\]]?")
_HANDLE = re.compile(r"@\w{1,30}|\+\d{8,15}")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]")
# These are searched for in a column's name.
_OF_ANOTHER = re.compile(
    r"user|author|account|profile|join|birth|reply|quote|retweet|resolution|bio"
)
_ANOTHER_TIME = re.compile(
    r"clos|updat|due|end$|modif|edit|delet|collect|scrap|retriev|resol|export"
)
_POSTED = re.compile(r"creat|post|publi|sent|receiv|report|open|tweet")
_TIME = re.compile(r"date|time|zeit|fecha")
_SAID = re.compile(r"text|messag|msg|tweet|post|comment|content|nachricht|mensa[jg]e|sms|report")
_LAT, _LON = (
    re.compile(r"lat|breite|^(point|coord)?y$"),
    re.compile(r"lon|lng|l(ä|ae)nge|^(point|coord)?x$"),
)
_ANOTHER_POINT = re.compile(
    r"true|truth|gold|want|expect|home|work|pred|estim|guess|found|mention|input|station|storm|eye|"
    r"city|town|county|place|cent(er|re|roid)|box|min|max|dest"
)
_SENDER = re.compile(
    r"(from|sender|fromuser|fromnumber|phone|phonenumber|caller|postedby|reporter)"
)
_PERSON = re.compile(
    r"(author|user|account|screen|nick)?name|aut(or|eur)|absender|wer|usuario|.*handle"
)


@dataclass(frozen=True)
class Guesses:
    columns: tuple[tuple[str, str], ...] = ()  # each field, with its column
    distrusted: frozenset[str] = frozenset()  # columns that do not hold what their names say
    unused: tuple[tuple[str, str], ...] = ()  # columns that look like something, and what
    has_bytes: bool = False  # the texts are Python's b'...'


def cells_of(rows: Sequence[Mapping[str, Any]]) -> Cells:
    cells: Cells = {}
    for name, value in itertools.chain.from_iterable(row.items() for row in rows):
        if not isinstance(value, dict | list | bytes) and str(value).strip() not in _BLANKS:
            cells.setdefault(name, []).append(str(value).strip()[:1_000])
    return cells


def is_app(values: Sequence[str]) -> bool:
    return _are(_APP.fullmatch, values)


def guess(cells: Cells, matched: Mapping[str, str], settled: Sequence[str]) -> Guesses:
    """`cells` are those of the columns that no field has taken. `settled` fields are left alone."""
    found, known = dict[str, str](), {*matched, *settled}
    times = [name for name, values in cells.items() if _is_time(name, values)]
    points = _points(cells)
    people = [name for name, values in cells.items() if _is_author(name, values)]
    if "text" not in known and (texts := text_columns(cells)):
        found["text"] = _only("text", texts, cells)
    if "created_at" not in known:
        own = [
            name
            for name in times
            if not _names(_OF_ANOTHER, name) and not _names(_ANOTHER_TIME, name)
        ]
        if own := _preferring(_POSTED, own):
            # Joining two tables leaves the first one's column with .x, and the second's with .y.
            found["created_at"] = _only(
                "created_at", [n for n in own if not n.endswith((".y", "_y"))] or own, cells
            )
    # Such a name as home_lat or true_lat may not be where the post was sent from.
    own_points = [
        each for each in points if not any(_names(_ANOTHER_POINT, name) for name in each.values())
    ]
    if known.isdisjoint({"lat", "lon", "lat_lon", "lon_lat"}) and own_points:
        if len(own_points) > 1:
            readings = (
                " ".join(f"--column {field}={name}" for field, name in each.items())
                for each in own_points[:2]
            )
            raise InvalidInputError(
                f"the position can be read in two ways; pass {', or '.join(readings)}"
            )
        found |= own_points[0]
    senders = [name for name in people if _SENDER.fullmatch(column_key(name))]
    senders = senders or [name for name in people if _are(_HANDLE.fullmatch, cells[name])]
    if "user" not in known and len(senders) == 1:
        found["user"] = senders[0]
    looks = dict.fromkeys(times, "a time") | dict.fromkeys(people, "an author")
    looks |= {name: "a position" for each in points for name in each.values()}
    unused = {name: what for name, what in looks.items() if name not in found.values()}
    return Guesses(tuple(found.items()), unused=tuple(unused.items()))


def has_bytes(texts: Sequence[str]) -> bool:
    """One post may well be written so, but not several."""
    return (
        len(texts) > 1
        and all(PYTHON_BYTES.fullmatch(text) or len(text) == 1_000 for text in texts)
        and texts[0][0] == "b"
    )


def text_columns(cells: Cells) -> list[str]:
    """Those of long and varied text. One that is much longer than the rest stands alone."""
    lengths = {
        name: statistics.fmean(map(len, values))
        for name, values in cells.items()
        if is_prose(values) and len(set(values)) > len(values) / 2 and not _names(_OF_ANOTHER, name)
    }
    named = _preferring(_SAID, list(lengths))
    return [name for name in named if 2 * lengths[name] > max(map(lengths.__getitem__, named))]


def is_prose(values: Sequence[str]) -> bool:
    def words(text: str) -> int:
        return (
            sum(word.strip(".,!?:;#¿¡").isalpha() for word in text.split())
            + len(_UNSPACED.findall(text)) // 2
        )

    return (
        bool(values)
        and statistics.median(map(words, values)) >= 3
        and not is_app(values)
        and not _are(_DATE.fullmatch, values)
    )


def are_names(cells: Sequence[str]) -> bool:
    """Whether a line could be a header."""
    return not any(
        _DATE.fullmatch(cell)
        or _DEGREES.fullmatch(cell)
        or cell.isdecimal()
        or len(cell.split()) > 5
        for cell in cells
    )


def _is_time(name: str, values: list[str]) -> bool:
    is_named = _names(_TIME, name) or _names(_POSTED, name)
    return _are(_DATE.fullmatch, values) or (
        is_named and "id" not in name.lower() and _are(_EPOCH.fullmatch, values)
    )


def _is_author(name: str, values: list[str]) -> bool:
    key = column_key(name)
    if (
        "reply" in key
        or "retweet" in key
        or "quote" in key
        or key.startswith("to")
        or "mention" in key
    ):
        return False
    return bool(_SENDER.fullmatch(key) or _PERSON.fullmatch(key)) or _are(_HANDLE.fullmatch, values)


def _points(cells: Cells) -> list[dict[str, str]]:
    """Each way in which some columns can be a position."""
    own = {name: values for name, values in cells.items() if not _names(_OF_ANOTHER, name)}
    numbers = {
        name: _degrees(values) for name, values in own.items() if _are(_DEGREES.fullmatch, values)
    }
    lats, lons = ([name for name in numbers if _names(pattern, name)] for pattern in (_LAT, _LON))
    named = [
        {"lat": a, "lon": b} for a in lats for b in lons if a != b and _fits(numbers[a], numbers[b])
    ]
    if named:
        return named
    found = []
    for one, other in itertools.pairwise(own):  # with no names to go by, they must be close
        if all(name in numbers and _is_local(numbers[name], own[name]) for name in (one, other)):
            found += [
                {"lat": a, "lon": b}
                for a, b in ((one, other), (other, one))
                if _fits(numbers[a], numbers[b])
            ]
    for name, values in own.items():
        if _are(_PAIR.fullmatch, values):
            pairs = [match.groups() for value in values if (match := _PAIR.fullmatch(value))]
            first, second = map(_degrees, zip(*pairs, strict=True))
            found += [
                {field: name}
                for field, *order in (("lat_lon", first, second), ("lon_lat", second, first))
                if _fits(*order)
            ]
    return found


def _degrees(values: Sequence[str]) -> list[float]:
    return [float(value.replace(",", ".")) for value in values if _DEGREES.fullmatch(value)]


def _fits(lats: list[float], lons: list[float]) -> bool:
    """Nobody posts from Antarctica, or from the ice at the other pole."""
    return -60 < min(lats) <= max(lats) < 72 and max(map(abs, lons)) <= 180


def _is_local(numbers: list[float], written: list[str]) -> bool:
    is_fine = statistics.median(len(re.split("[.,]", each)[-1]) for each in written) >= 4
    return is_fine and max(numbers) - min(numbers) < 3 and min(map(abs, numbers)) > 1


def _only(field: str, names: list[str], cells: Cells) -> str:
    """Columns with the same values are one reading."""
    distinct = list({tuple(cells[name]): name for name in names[::-1]}.values())[::-1]
    if len(distinct) > 1:
        one, other = distinct[:2]
        raise InvalidInputError(
            f"{field} could be in {one!r} or in {other!r}; pass --column {field}=COLUMN"
            + (f", or {field}=none" if field != "text" else "")
        )
    return distinct[0]


def _preferring(pattern: re.Pattern[str], names: list[str]) -> list[str]:
    return [name for name in names if _names(pattern, name)] or names


def _names(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.search(column_key(name)) is not None


def _are(test: Callable[[str], object], values: Sequence[str]) -> bool:
    return bool(values) and sum(map(bool, map(test, values))) >= _MOSTLY * len(values)
