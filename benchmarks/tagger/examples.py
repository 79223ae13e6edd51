"""The texts that the tagger learns from: CrisisLex T26 and T6, Munro's messages, and our own."""

import csv
import gzip
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.harness import REAL_DATA
from geosift.relevance.tags import CUES, NAMES

HERE = Path(__file__).parent
DISASTER = "disaster"
_CUE_LETTERS = {name[0]: number for number, name in enumerate(CUES)}
_MARKED = re.compile(rf"\[([{''.join(_CUE_LETTERS)}]) ([^\[\]]+)\]")
_NO_TAGS = dict.fromkeys(NAMES, 0.0)
# These are left out until the tagger has been measured on them.
HELD_OUT = frozenset(
    {"2012_Colorado_wildfires", "2012_Italy_earthquakes", "2012_Typhoon_Pablo", "oklahoma"}
    | {"2012_Venezuela_refinery", "2013_LA_airport_shootings", "messages"}
)


@dataclass(frozen=True)
class Example:
    text: str
    event: str
    labels: dict[str, float]  # only those that are known
    people_said: str = ""  # the collection's own label
    urgent: list[tuple[str, int]] = field(default_factory=list)  # the text's parts, each with a cue

    @property
    def is_held_out(self) -> bool:
        """Written texts are of no event, so a twelfth of them is."""
        is_written = self.event.startswith("written")
        return checksum(self.text) % 12 == 0 if is_written else self.event in HELD_OUT

    @property
    def targets(self) -> list[float]:
        return [self.labels.get(name, math.nan) for name in (*NAMES, DISASTER)]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def model_labels(name: str) -> dict[int, dict[str, float]]:
    rows = csv.DictReader((HERE / "labels" / f"{name}.csv").read_text().splitlines())
    return {int(row["text_crc32"]): _tags(row["tags"].split()) for row in rows}


def examples() -> list[Example]:
    labels = model_labels("training")
    return [*_t26(labels), *_t6(labels), *_messages(labels), *_written()]


def _tags(names: list[str]) -> dict[str, float]:
    return {name: float(name in names) for name in NAMES}


def _rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(csv.reader(lines))


def _t26(labels: dict[int, dict[str, float]]) -> Iterator[Example]:
    for path in sorted(REAL_DATA.glob("tags/crisislex_t26/*.gz")):
        event = path.name.partition(".")[0]
        for _, text, _, kind, informative in _rows(path)[1:]:
            is_related = informative.startswith("Related")
            known = {"donation": float(kind.startswith("Donations"))} if is_related else _NO_TAGS
            known = labels.get(checksum(text), known) | {DISASTER: float(is_related)}
            if informative != "Not applicable":
                yield Example(text, event, known, f"{informative}; {kind}")


def _t6(labels: dict[int, dict[str, float]]) -> Iterator[Example]:
    for path in sorted(REAL_DATA.glob("crisislex/*.gz")):
        event = path.name.partition(".")[0]
        for _, text, topic in _rows(path)[1:]:
            is_related = topic == "on-topic"
            known = labels.get(checksum(text), {} if is_related else _NO_TAGS)
            yield Example(text, event, known | {DISASTER: is_related}, topic)


def _messages(labels: dict[int, dict[str, float]]) -> Iterator[Example]:
    header, *rows = _rows(REAL_DATA / "tags/messages.csv.gz")
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        known, said = labels.get(checksum(row["message"]), {}), ""
        if row["genre"] == "direct":
            said = "request" if row["request"] == "1" else "no request"
            # Half for the people's label, and half for ours.
            known = known | {"help": (int(row["request"]) + known.get("help", 0)) / 2}
        if any(known.values()):
            known = known | {DISASTER: 1}
        yield Example(row["message"], "messages", known, said)
        if row["original"] not in ("", row["message"]):
            yield Example(row["original"], "messages", known)


def _written() -> Iterator[Example]:
    for path in sorted(HERE.glob("written/*.tsv")):
        for line in path.read_text("utf-8").splitlines():
            tags, marked = line.split("\t")
            known, text = _tags(tags.split(",")), _MARKED.sub(r"\2", marked)
            parts = _MARKED.split(marked)
            urgent = [(parts[0], -1)]
            for letter, words, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
                urgent += [(words, _CUE_LETTERS[letter]), (after, -1)]
            yield Example(
                text,
                f"written/{path.stem}",
                known | {DISASTER: float(tags != "x")},
                urgent=urgent if known["help"] else [],
            )
