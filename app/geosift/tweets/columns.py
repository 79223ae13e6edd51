"""The names that people give to fields, in tables and flat JSON."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from geosift.errors import InvalidInputError
from geosift.tweets.record import ALIASES


@dataclass(frozen=True, eq=False)
class Layout:
    """The fields of a kind of table, with their names in order of preference."""

    aliases: Mapping[str, tuple[str, ...]]
    telltales: tuple[str, ...]  # the header is the first line that names one of these fields
    chosen: Mapping[str, str] = field(default_factory=dict)  # by the user: a name or a position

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
        by_key = {_key(name): name for name in reversed(names)}
        by_position = {str(position): name for position, name in enumerate(names, start=1)}
        chosen = {
            each: name
            for each, given in self.chosen.items()
            if (
                name := given if given in names else by_position.get(given, by_key.get(_key(given)))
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
        matched = self.match(tuple(cells)).keys()
        return matched >= self.chosen.keys() and not matched.isdisjoint(self.telltales)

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
TWEETS = Layout(ALIASES | CLOCK | PAIRS, ("text",))


def _key(name: str) -> str:
    """Case, spaces and punctuation are ignored."""
    return re.sub(r"[\W_]+", "", name).casefold()


_key_of_alias = functools.cache(_key)
