"""Real places put into invented sentences, as people would type them."""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import osmium

from benchmarks.harness import REAL_DATA
from geosift.tweets.record import Tweet

_SENTENCES = (
    "Water is over the hood of our car at {}, please send help",
    "{} is flooded, stay away",
    "tree down near {}",
    "Family of 4 stuck on the second floor, {}. They have a baby",
    "Anyone know if the power is back around {}?",
    "Crews are responding to a fire at {} this morning",
    "Necesitamos ayuda en {} por favor",
    "SOS {} 2 adults 1 dog",
    "my aunt lives at {} and I can't reach her",
    "Wires sparking - {}",
)
_JOINS = (" and ", " & ", " at ", " / ", " and ")
_SHORT = {"Street": "St", "Avenue": "Ave", "West": "W", "East": "E", "strasse": "str."}
_TYPE = re.compile(r" (ST|AV|AVE|RD|Street|St)$")
_ASKED = 1_000


def police(*, crossings: bool) -> list[Tweet]:
    """Philadelphia's blocks or crossings as its police wrote them."""
    chance = random.Random(0)
    with (REAL_DATA / "places/philadelphia/police_locations.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if ("/" in row["text"]) == crossings]
    return [
        _asked(chance, re.split(r" */ *", row["text"]), float(row["lat"]), float(row["lon"]))
        for row in rows
        if float(row["lat"])
    ]


def osm_addresses(path: Path, *, number_last: bool) -> list[Tweet]:
    """Where the number comes last, the town is given too: each has a street of that name."""
    chance, found = random.Random(0), []
    reader = osmium.FileProcessor(path).with_locations()
    for item in reader.with_filter(osmium.filter.KeyFilter("addr:housenumber")):
        tags = dict(item.tags)
        nodes: Any = [item] if isinstance(item, osmium.osm.Node) else getattr(item, "nodes", [])
        number, street = tags["addr:housenumber"], tags.get("addr:street")
        if street and number.isdecimal() and nodes and (at := nodes[0].location).valid():
            town = f", {tags['addr:city']}" if "addr:city" in tags else ""
            written = f"{street} {number}{town}" if number_last else f"{number} {street}"
            found.append(([written], at.lat, at.lon))
    return [_asked(chance, *each) for each in chance.sample(found, min(_ASKED, len(found)))]


def osm_crossings(path: Path) -> list[Tweet]:
    chance, found = random.Random(0), dict(_shared_nodes(path))
    pairs = chance.sample(sorted(found), min(_ASKED, len(found)))
    return [_asked(chance, chance.sample(pair, 2), *found[pair]) for pair in pairs]


def _shared_nodes(path: Path) -> Iterator[tuple[tuple[str, ...], tuple[float, float]]]:
    names = defaultdict(set)
    reader = osmium.FileProcessor(path).with_locations()
    for way in reader.with_filter(osmium.filter.KeyFilter("highway")):
        if isinstance(way, osmium.osm.Way) and "name" in way.tags:
            for node in way.nodes:
                if node.location.valid():
                    names[node.lat, node.lon].add(way.tags["name"])
    return ((tuple(sorted(own)[:2]), point) for point, own in names.items() if len(own) > 1)


def _asked(chance: random.Random, names: list[str], lat: float, lon: float) -> Tweet:
    if chance.random() < 0.5:
        names = [re.sub("|".join(_SHORT), lambda word: _SHORT[word[0]], name) for name in names]
    if len(names) > 1 and chance.random() < 0.3:
        names = [_TYPE.sub("", name) for name in names]
    case = chance.choice([str, str.lower, lambda name: " ".join(map(str.capitalize, name.split()))])
    place = chance.choice(_JOINS).join(map(case, names))
    return Tweet(text=chance.choice(_SENTENCES).format(place), lat=lat, lon=lon)
