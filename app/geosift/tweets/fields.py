"""From a row's columns to its fields: by name, by a tool's layout, by what a network nests inside,
and last by their values.
"""

import functools
import itertools
import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from cachetools import LRUCache, cached

from geosift.errors import InvalidInputError
from geosift.tweets import geometry, guessing
from geosift.tweets.columns import NO_COLUMN, Layout
from geosift.tweets.guessing import SAMPLE_ROWS, Guesses
from geosift.tweets.networks import bluesky, mastodon, own, snscrape, twarc_csv, twint, twitter
from geosift.tweets.networks.nested import Json, dig, reach, rebuilt
from geosift.tweets.rows import Row
from geosift.tweets.spelling import column_key
from geosift.tweets.tools.mending import python_bytes
from geosift.tweets.tools.table import tool_of
from geosift.tweets.understanding import Understanding

# The first whose MARKS are all among a row's names maps it.
_NETWORKS = (own, bluesky, mastodon, snscrape, twint, twarc_csv)
_NESTING = twitter.NESTING | geometry.NESTING | {"user", "author", "media", "retweetedTweet"}
_ONLY_IN_TWEETS = twitter.NESTING - {"geo", "coordinates", "place"}
_GEOMETRIES = ("geometry", "WKT", "wkt")
_PAIRS = frozenset({"lat_lon", "lon_lat"})
_NO_GUESSES = Guesses()


def with_fields(
    rows: Iterable[Row], layout: Layout, sample_size: int = SAMPLE_ROWS
) -> Iterator[Row]:
    rows, sample, failure = iter(rows), list[Row](), None
    try:
        sample.extend(itertools.islice(rows, sample_size))
    except InvalidInputError as error:  # the rows before it are good
        failure = error
    # Quicker for each row than the shared cache, which must weigh what it keeps.
    shape_of = functools.lru_cache(256)(functools.partial(_shape, layout, _guesses(sample, layout)))
    for row in itertools.chain(sample, rows):
        if not row.error and not row.notice:
            try:
                shape = shape_of(tuple(row.columns))
                row.fields, row.understanding = shape.fields_of(row.columns), shape.understanding
                row.unknown = shape.unknown_in(row.columns)
            except ValueError as error:
                row.error = str(error)
            if notices := row.fields.get("notices"):
                if "is_private" in row.fields:
                    yield Row(row.where, fields=row.fields, notice=notices[0])
                    continue
                yield from (Row(row.where, notice=each) for each in notices)
        yield row
    if failure:
        raise failure


def _guesses(sample: list[Row], layout: Layout) -> Guesses:
    rows = [row.columns for row in sample if row.columns]
    if not layout.is_of_posts or not rows:
        return _NO_GUESSES
    names = tuple(dict.fromkeys(itertools.chain.from_iterable(rows)))
    shape, distrusted = _shape(layout, _NO_GUESSES, names), frozenset[str]()
    if not shape.is_table or any(_is_object(rows[0].get(name)) for name in ("user", "author")):
        return _NO_GUESSES
    cells = guessing.cells_of(rows)
    if "text" not in layout.chosen and guessing.is_app(
        cells.get(shape.matched.get("text", ""), [])
    ):
        distrusted = frozenset([shape.matched["text"]])
        shape = _shape(layout, Guesses(distrusted=distrusted), names)
    free = {
        name: cells[name]
        for name in shape.unknown
        if name in cells and name not in _NESTING - {"location"}
    }
    settled = [*layout.chosen, *(shape.tool.columns if shape.tool else ())]
    settled += ["lat"] * any(
        name.partition(".")[0] in geometry.NESTING - {"location"} for name in names
    )
    found = guessing.guess(free, shape.matched, settled) if free else _NO_GUESSES
    texts = cells.get((shape.matched | dict(found.columns)).get("text", ""), [])
    return replace(found, distrusted=distrusted, has_bytes=guessing.has_bytes(texts))


class _Shape:
    """How to read the rows that have one set of names, worked out once."""

    def __init__(self, names: tuple[str, ...], layout: Layout, guesses: Guesses) -> None:
        self.size = sum(map(len, names)) + 50 * len(names) + 1_000  # in bytes, roughly
        known = (each for each in _NETWORKS if any(set(names) >= marks for marks in each.MARKS))
        self._network: Any = next(known, twitter) if "text" in layout.aliases else None
        self.tool = tool_of(names) if layout.is_of_posts and self._network is twitter else None
        self._chosen, self._has_bytes = layout.chosen, guesses.has_bytes
        self._paths = self._paths_in(names)
        guessed = {field: name for field, name in guesses.columns if name in names}
        self.matched = layout.match(tuple(name for name in names if name not in guesses.distrusted))
        self.matched = {
            field: name for field, name in self.matched.items() if field not in self._paths
        } | guessed

        inside = {
            path.partition(".")[0]
            for paths in self._paths.values()
            for path in paths
            if "." in path
        }
        inside |= {"object"} if inside else set()
        self._nesting = [name for name in names if name.partition(".")[0] in _NESTING | inside]
        self._is_flat = (
            not layout.chosen.keys() - self.matched.keys()
            and self._network in (twitter, None)
            and all(name in ("user", "author") for name in self._nesting)
            and not self.tool
        )
        used = self.matched | {field: paths[0] for field, paths in self._paths.items() if paths}
        self._is_placed = not used.keys().isdisjoint({"lat", *_PAIRS})
        self._has_pair = not used.keys().isdisjoint(_PAIRS)
        self._is_utc = "utc" in (used.get("created_at") or used.get("time") or "").lower()
        self.is_table = (
            self._network is twitter
            and not inside
            and _ONLY_IN_TWEETS.isdisjoint(name.partition(".")[0] for name in names)
        )
        taken, private = (
            {*used.values(), *_GEOMETRIES},
            self.tool.private.split() if self.tool else (),
        )
        others = (name for name in names if name not in taken and column_key(name) not in private)
        self.unknown = [name for name in others if not _is_part(name)] if self.is_table else []
        network = (
            self._network.__name__.rpartition(".")[2]
            if self._network not in (twitter, own, None)
            else None
        )
        used = {} if network in ("bluesky", "mastodon") else used  # their objects have no columns
        self.understanding = Understanding(
            self.tool.name if self.tool else network and network.capitalize(),
            {
                field: name
                for field, name in used.items()
                if field != "clock" or name != used.get("created_at")
            },
            tuple(guessed),
            {name: what for name, what in guesses.unused if name in names and not self.tool},
        )

    def _paths_in(self, names: tuple[str, ...]) -> dict[str, list[str]]:
        """For each field that its tool has a say on, the columns or paths that these rows have."""
        by_key = {column_key(name): name for name in names}
        roots = {name.partition(".")[0] for name in names}
        paths = {}
        for field, given in self.tool.columns.items() if self.tool else ():
            found = [
                each if "." in each else by_key[column_key(each)]
                for each in given.split("|")
                if (
                    each.partition(".")[0] in roots
                    if "." in each
                    else each and column_key(each) in by_key
                )
            ]
            if (found or not given) and field not in self._chosen:
                paths[field] = found
        return paths

    def unknown_in(self, columns: Json) -> list[str]:
        """A user's own columns. Nothing is kept of a network's objects but their fields."""
        if self.unknown and any(_is_object(columns[name]) for name in self._nesting):
            is_post = any(_is_object(columns.get(name)) for name in ("user", "author"))
            return [] if is_post else [n for n in self.unknown if not _is_object(columns[n])]
        return self.unknown

    def fields_of(self, columns: Json) -> Json:
        fields = named = {field: columns[name] for field, name in self.matched.items()}
        if not self._is_flat or not all(_is_name(columns[name]) for name in self._nesting):
            post = rebuilt(columns, self._nesting)
            fields = named | geometry.fields_of(post, is_placed=self._is_placed)
            if self._network:
                fields |= self._network.fields_of(post)
                if (
                    "text" in named
                    and self.matched["text"] != "text"
                    and fields.get("text") is post.get("text")
                ):
                    fields["text"] = named["text"]
            if self.tool:
                fields |= {field: _first(post, paths) for field, paths in self._paths.items()}
                fields |= self.tool.mend(fields, post) if self.tool.mend else {}
            for field, given in self._chosen.items():
                fields[field] = (
                    None if given == NO_COLUMN else named.get(field, dig(post, *given.split(".")))
                )
        if self._is_utc:
            fields["is_utc"] = True
        if self._has_pair:
            fields |= geometry.of_pair(fields.pop("lat_lon", None), fields.pop("lon_lat", None))
        if self._has_bytes:
            fields["text"] = python_bytes(fields.get("text"))
        return fields


@cached(LRUCache(2**20, lambda shape: shape.size), lock=threading.Lock())
def _shape(layout: Layout, guesses: Guesses, names: tuple[str, ...]) -> _Shape:
    return _Shape(names, layout, guesses)


def _first(post: Json, paths: list[str]) -> Any:
    """The first value that is not blank."""
    value = None
    for path in paths:
        value = post[path] if path in post else reach(post, *path.split("."))
        if value not in (None, "", "NA", []):
            break
    return value


def _is_part(name: str) -> bool:
    """Of a flattened object, as `geo.coordinates` is."""
    return "." in name and name.partition(".")[0] in _NESTING


def _is_object(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, str) and value[:1] == "{")


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and value[:1] != "{"
