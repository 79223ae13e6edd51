"""The names that people give to fields, in tables and flat JSON."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from geosift.errors import InvalidInputError
from geosift.tweets.guessing import are_names
from geosift.tweets.record import ALIASES
from geosift.tweets.spelling import column_key
from geosift.tweets.tools.table import tool_of

NO_COLUMN = "none"  # chosen for a field that the table does not have


@dataclass(frozen=True, eq=False)
class Layout:
    """The fields of a kind of table, with their names in order of preference."""

    aliases: Mapping[str, tuple[str, ...]]
    telltales: tuple[str, ...]  # the header is the first line that names one of these fields
    chosen: Mapping[str, str] = field(default_factory=dict)  # by the user: a name or a position
    is_of_posts: bool = False  # so tools' layouts and the values can tell its columns too
    takes_lines: bool = False  # a text that is no table has a post on each line

    def choosing(self, chosen: Mapping[str, str]) -> Self:
        if unknown := chosen.keys() - self.aliases.keys():
            raise InvalidInputError(
                f"column: there is no field {min(unknown)!r}; the fields are "
                + ", ".join(self.aliases)
            )
        return replace(self, chosen=chosen) if chosen else self

    @property
    def is_positional(self) -> bool:
        return bool(self.chosen) and all(map(str.isdigit, self.chosen.values()))

    def match(self, names: tuple[str, ...]) -> dict[str, str]:
        """For each field that one of these columns holds, that column's name."""
        # A database's own "_id" gives way to "id".
        in_order = sorted(names, key=lambda name: name[:1] == "_")
        by_key = {column_key(name): name for name in reversed(in_order)}
        by_position = {str(position): name for position, name in enumerate(names, start=1)}
        chosen = {
            each: name
            for each, given in self.chosen.items()
            if (
                name := given
                if given in names
                else by_position.get(given, by_key.get(column_key(given)))
            )
        }
        free = {key: name for key, name in by_key.items() if name not in chosen.values()}
        return chosen | {
            each: free[key]
            for each, aliases in self.aliases.items()
            if each not in self.chosen
            and (key := next((key for key in map(_key_of_alias, aliases) if key in free), None))
        }

    def is_header(self, cells: Sequence[str], *, is_first: bool = False) -> bool:
        """Where positions are chosen, only the first line may be a header, by the usual names."""
        if self.is_positional and (not cells or cells[0] != "1" or cells[-1] != str(len(cells))):
            return is_first and len(cells) > 1 and replace(self, chosen={}).is_header(cells)
        if not self.has_chosen(cells):
            return False
        if self.is_of_posts and not self.is_positional and not is_first and not are_names(cells):
            return False  # a row in which some cell says "message"
        is_named = not self.match(tuple(cells)).keys().isdisjoint(self.telltales)
        return is_named or (self.is_of_posts and tool_of(tuple(cells)) is not None)

    def has_chosen(self, cells: Sequence[str]) -> bool:
        wanted = {each for each, given in self.chosen.items() if given != NO_COLUMN}
        return not wanted or self.match(tuple(cells)).keys() >= wanted

    def no_header(self, first_line: str) -> InvalidInputError:
        wanted = self.telltales[0]
        cause = (
            f"no column is named {' or '.join(self.aliases[wanted][:4])}; name it, or number it "
            f"from 1, with --column {wanted}=COLUMN"
        )
        if self.chosen:
            also = "" if self.chosen.keys() & self.telltales else f", and one for {wanted}"
            cause = f"it lacks one of the columns {', '.join(self.chosen.values())}{also}"
        return InvalidInputError(f"{cause}; the first line is {first_line[:80]!r}")


CLOCK = {"clock": ("time", "time_utc")}  # for a table that has the date in another column
PAIRS = {
    "lat_lon": ("lat_lon", "lat_lng", "lat_long", "tweet_coord"),
    "lon_lat": ("lon_lat", "lng_lat", "coords_coords"),
}
TWEETS = Layout(ALIASES | CLOCK | PAIRS, ("text",), is_of_posts=True, takes_lines=True)


_key_of_alias = functools.cache(column_key)
