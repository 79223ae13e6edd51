"""Which of a layer's columns hold its names and addresses."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from geosift.errors import InvalidInputError
from geosift.tweets.columns import Layout

_ALIASES = {
    "name": "fullname fullstreetname fullstreet mapname name stname streetname roadname label "
    "title",
    "number": "number housenumber addrhousenumber addnumber addressnumber addrnum houseno housenum "
    "streetnumber stnum",
    "street": "street addrstreet fullstreetname fullstreet streetname stname",
    "address": "address fulladdress fulladdr streetaddress siteaddress siteaddr addr",
    "direction": "predir stpredir predirection stprefix prefix dirprefix",
    "type": "sttype streettype stpostyp suffixtype suftype stsuffix roadtype",
    "postcode": "postcode zipcode zip zip5 postalcode addrpostcode zipl zcta5ce20 zcta5ce10 zcta",
    "town": "city town postcomm municipality addrcity",
    # The house numbers at a line's two ends, on its left and its right, as TIGER/Line has them.
    "left_from": "lfromhn lfromadd lfadd fromaddrl",
    "left_to": "ltohn ltoadd ltadd toaddrl",
    "right_from": "rfromhn rfromadd rfadd fromaddrr",
    "right_to": "rtohn rtoadd rtadd toaddrr",
}
FIELDS = Layout({name: tuple(aliases.split()) for name, aliases in _ALIASES.items()}, ("name",))
_NAME_LIKE = re.compile(r"name|nombre", re.IGNORECASE)
_OF_ANOTHER = re.compile(
    r"county|state|city|town|owner|user|file|contact|edit|dept|type|dist|zone", re.IGNORECASE
)
_ADDRESS_LIKE = re.compile(r"addr(ess)?$", re.IGNORECASE)
_MOST_NAMES = 3


@dataclass(frozen=True)
class MapColumns:
    names: list[str]  # the main one first
    others: dict[str, str]  # by field

    @classmethod
    def among(cls, columns: Sequence[str], chosen: Mapping[str, str]) -> MapColumns:
        """A chosen column counts in the files that have it."""
        matched = FIELDS.match(tuple(columns))
        picked = FIELDS.choosing(chosen).match(tuple(columns))
        picked = {name: column for name, column in picked.items() if name in chosen}
        matched |= picked
        if "address" not in matched and (like := list(filter(_ADDRESS_LIKE.search, columns))):
            matched["address"] = like[0]
        names = [matched.pop("name")] if "name" in matched else []
        if "name" not in picked:
            names += [
                column
                for column in columns
                if _NAME_LIKE.search(column)
                and not _OF_ANOTHER.search(column)
                and column not in (*names, *matched.values())
            ]
        if not names and not matched.keys() & {"street", "address", "postcode"}:
            raise InvalidInputError(
                f"none of its columns ({', '.join(columns[:12])}) is known to hold names or "
                "addresses; say which with --map-column name=COLUMN, or number= and street="
            )
        return cls(names[:_MOST_NAMES], matched)

    def __str__(self) -> str:
        named = [("name", column) for column in self.names] + list(self.others.items())
        return ", ".join(f"{field}={column}" for field, column in named)
