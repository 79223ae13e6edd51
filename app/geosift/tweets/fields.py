"""From a row's columns to its fields: by name first, then by what a network nests inside."""

import functools
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from cachetools import LRUCache, cached

from geosift.tweets import geometry
from geosift.tweets.columns import Layout
from geosift.tweets.networks import bluesky, mastodon, own, snscrape, twarc_csv, twint, twitter
from geosift.tweets.networks.nested import Json, dig, rebuilt
from geosift.tweets.rows import Row

# The first whose MARKS are all among a row's names maps it.
_NETWORKS = (own, bluesky, mastodon, snscrape, twint, twarc_csv)
_NESTING = twitter.NESTING | geometry.NESTING | {"user", "author", "media", "retweetedTweet"}
_ONLY_IN_TWEETS = twitter.NESTING - {"geo", "coordinates", "place"}
_GEOMETRIES = ("geometry", "WKT", "wkt")


def with_fields(rows: Iterable[Row], layout: Layout) -> Iterator[Row]:
    # Quicker for each row than the shared cache, which must weigh what it keeps.
    shape_of = functools.lru_cache(maxsize=256)(functools.partial(_shape, layout))
    for row in rows:
        if not row.error and not row.notice:
            try:
                shape = shape_of(tuple(row.columns))
                row.fields, row.unknown = (
                    shape.fields_of(row.columns),
                    shape.unknown_in(row.columns),
                )
            except ValueError as error:
                row.error = str(error)
            if notices := row.fields.get("notices"):
                if "is_private" in row.fields:
                    yield Row(row.where, fields=row.fields, notice=notices[0])
                    continue
                yield from (Row(row.where, notice=each) for each in notices)
        yield row


class _Shape:
    """How to read the rows that have one set of names, worked out once."""

    def __init__(self, names: tuple[str, ...], layout: Layout) -> None:
        self.size = sum(map(len, names)) + 50 * len(names) + 1_000  # in bytes, roughly
        self._matched, self._chosen = layout.match(names), layout.chosen
        self._nesting = [name for name in names if name.partition(".")[0] in _NESTING]
        known = (each for each in _NETWORKS if any(set(names) >= marks for marks in each.MARKS))
        self._network: Any = next(known, twitter) if "text" in layout.aliases else None
        self._is_flat = (
            not layout.chosen.keys() - self._matched.keys()
            and self._network in (twitter, None)
            and all(name in ("user", "author") for name in self._nesting)
        )
        self._has_pair = not self._matched.keys().isdisjoint(("lat_lon", "lon_lat"))
        time = self._matched.get("created_at") or self._matched.get("time") or ""
        self._is_utc = "utc" in time.lower()
        is_table = self._network is twitter and _ONLY_IN_TWEETS.isdisjoint(
            name.partition(".")[0] for name in names
        )
        taken = {*self._matched.values(), *_GEOMETRIES}
        self._unknown = (
            [name for name in names if name not in taken and not _is_part(name)] if is_table else []
        )

    def unknown_in(self, columns: Json) -> list[str]:
        """A user's own columns. Nothing is kept of a network's objects but their fields."""
        if self._unknown and any(_is_object(columns[name]) for name in self._nesting):
            is_post = any(_is_object(columns.get(name)) for name in ("user", "author"))
            return [] if is_post else [n for n in self._unknown if not _is_object(columns[n])]
        return self._unknown

    def fields_of(self, columns: Json) -> Json:
        fields = {field: columns[name] for field, name in self._matched.items()}
        if self._is_utc:
            fields["is_utc"] = True
        if self._has_pair:
            fields |= geometry.of_pair(fields.pop("lat_lon", None), fields.pop("lon_lat", None))
        if self._is_flat and all(_is_name(columns[name]) for name in self._nesting):
            return fields
        post = rebuilt(columns, self._nesting)
        found = fields | geometry.fields_of(post, is_placed=self._has_pair or "lat" in fields)
        if self._network:
            found |= self._network.fields_of(post)
        for field, given in self._chosen.items():
            found[field] = fields[field] if field in fields else dig(post, *given.split("."))
        return found


@cached(LRUCache(2**20, lambda shape: shape.size), lock=threading.Lock())
def _shape(layout: Layout, names: tuple[str, ...]) -> _Shape:
    return _Shape(names, layout)


def _is_part(name: str) -> bool:
    """Of a flattened object, as `geo.coordinates` is."""
    return "." in name and name.partition(".")[0] in _NESTING


def _is_object(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, str) and value[:1] == "{")


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and value[:1] != "{"
