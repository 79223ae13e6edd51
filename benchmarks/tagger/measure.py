"""The tagger on events that it has not seen.

python -m benchmarks.tagger.measure [FOLDER]

FOLDER holds the weights that `train` made without the held-out events. Without it, those that ship
are measured on Harvey and Irma, which no weights have seen.
"""

import csv
import itertools
import re
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score, precision_recall_fscore_support

import geosift
from benchmarks import harveyner
from benchmarks.harness import real_tweets, show
from benchmarks.tagger.examples import Example, checksum, examples, model_labels
from geosift.events.reading.records import ScoredTweet
from geosift.relevance.tags import NAMES
from geosift.relevance.text.tagger import files
from geosift.relevance.text.terms import mention

_TERMS = {
    "2012_Colorado_wildfires": "wildfire,fire",
    "2012_Italy_earthquakes": "earthquake,terremoto",
    "2012_Typhoon_Pablo": "typhoon,pablo",
    "2012_Venezuela_refinery": "refinery,explosion",
    "2013_LA_airport_shootings": "shooting",
    "oklahoma": "tornado",
    "messages": "earthquake",
}
_NOT_IN_ENGLISH = ("2012_Italy_earthquakes", "2012_Venezuela_refinery")
_COLUMNS = ["", "positives", "precision", "recall", "F1"]


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        space = geosift.Workspace(home)
        if sys.argv[1:]:
            files.WEIGHTS = Path(sys.argv[1])
            held_out(space)
        else:
            harvey(space)
            irma(space)


def _scored(
    space: geosift.Workspace, name: str, terms: str, texts: Sequence[str]
) -> list[ScoredTweet]:
    event = space.create_event(name, terms=terms)
    event.add([{"id": f"post{number}", "text": text} for number, text in enumerate(texts)])
    return event.tweets(sort="arrival")


def _row(name: str, truth: Any, given: Any, weights: Any = None) -> list[Any]:
    rates = precision_recall_fscore_support(
        truth, given, average="binary", sample_weight=weights, zero_division=0
    )
    return [name, int(np.sum(truth)), *rates[:3]]


def held_out(space: geosift.Workspace) -> None:
    unseen = [each for each in examples() if each.is_held_out]
    pairs: list[tuple[Example, ScoredTweet]] = []
    related = []
    for name, terms in (_TERMS | {"written": "storm"}).items():
        own = [each for each in unseen if each.event.startswith(name)]
        own = [each for each in own if each.people_said] if name == "messages" else own
        found = _scored(space, name, terms, [each.text for each in own])
        pairs += zip(own, found, strict=True)
        if name not in ("messages", "written"):
            # The text model's constants were set on the texts with an even checksum.
            odd = [pair for pair in zip(own, found, strict=True) if checksum(pair[0].text) % 2]
            truth = [bool(each.labels["disaster"]) for each, _ in odd]
            by_term = mention(tuple(terms.split(",")), [each.text for each, _ in odd])
            by_score = [tweet.text_score >= 50 for _, tweet in odd]
            related.append([name, f1_score(truth, by_term), f1_score(truth, by_score)])
    show(["Related, F1", "term match", "semantic"], related, ".3f")

    def row(name: str, events: str, said: str, tags: set[str]) -> list[Any]:
        some = [pair for pair in pairs if pair[0].event.startswith(events)]
        truth = [each.people_said.rpartition("; ")[2].startswith(said) for each, _ in some]
        return _row(name, truth, [bool(tags & set(tweet.tags)) for _, tweet in some])

    rows = [
        row("requests in direct messages", "messages", "request", {"help"}),
        row("T26 donations", "20", "Donations", {"donation"}),
        row("T26 infrastructure", "20", "Infrastructure", {"destruction", "power", "road"}),
    ]
    for events in ("20", "oklahoma"), ("written",):
        some = [
            pair for pair in pairs if pair[0].event.startswith(events) and "help" in pair[0].labels
        ]
        for tag in NAMES:
            truth = [each.labels[tag] > 0.5 for each, _ in some]
            rows.append(
                _row(f"{events[-1]} {tag}", truth, [tag in tweet.tags for _, tweet in some])
            )
    show(_COLUMNS, rows, ".2f")
    informative = [
        tweet.text_score >= 50
        for each, tweet in pairs
        if each.event in _NOT_IN_ENGLISH and each.people_said.startswith("Related and")
    ]
    print(f"Informative, in Italy and Venezuela: {np.mean(informative):.1%} count as related")


def harvey(space: geosift.Workspace) -> None:
    """Texts with an even checksum may be looked at while developing; the odd ones never are."""
    texts = sorted({each.text for part in ("train", "dev") for each in harveyner.tweets(part)})
    labels, start = model_labels("harvey"), time.perf_counter()
    found = _scored(space, "harvey", "harvey,hurricane", texts)
    print(f"{len(texts) / (time.perf_counter() - start):.0f} of Harvey's tweets a second")
    is_odd, rows = np.array([checksum(text) % 2 for text in texts], bool), []
    truth = np.array([[labels[checksum(text)][tag] for tag in NAMES] for text in texts], bool)
    given = np.array([[tag in each.tags for tag in NAMES] for each in found])
    chances = np.array([[getattr(each, f"{tag}_chance") for tag in NAMES] for each in found])
    shown = {each.id for each in space.event("harvey").tweets(filter="impact", duplicates=True)}
    passes = np.array([each.id in shown for each in found])
    for name, half in (("even", ~is_odd), ("odd", is_odd)):
        rows.append(_row(f"help, {name} half", truth[half, 0], given[half, 0]))
    rows += [_row(tag, truth[:, at], given[:, at]) for at, tag in enumerate(NAMES)]
    show(_COLUMNS, rows, ".2f")
    print(f"Calls that pass impact, copies aside: {passes[truth[:, 0]].mean():.1%}")
    print(f"Calibration error of chances from 0.1 up: {_miscalibration(chances, truth):.3f}")
    _pairs(list(itertools.compress(found, truth[:, 0])))


def _miscalibration(chances: Any, truth: Any) -> float:
    bins = np.minimum(chances * 10, 9).astype(int)
    return (
        sum(abs((chances - truth)[bins == each].sum()) for each in range(1, 10)) / (bins > 0).sum()
    )


def _pairs(calls: list[ScoredTweet]) -> None:
    """By the first two words of each address that HarveyNER's authors marked."""
    marked = {each.text: each for part in ("train", "dev") for each in harveyner.tweets(part)}
    addressed = [
        (tweet.incident, found[0].lower().split())
        for tweet in calls
        for start, end in marked[tweet.text].addresses[:1]
        if (found := re.search(r"\d{3,5} \w+", tweet.text[start:end]))
    ]
    pairs = list(itertools.combinations(addressed, 2))
    same = [bool(a) and a == b for (a, one), (b, other) in pairs if one == other]
    mixed = sum(bool(a) and a == b and one[0] != other[0] for (a, one), (b, other) in pairs)
    print(f"Joined: {sum(same)} of {len(same)} pairs with one address; {mixed} with two numbers")


def irma(space: geosift.Workspace) -> None:
    """The sample's labels count a closed road as destruction."""
    texts = {checksum(tweet.key): tweet.text for tweet in real_tweets("irma/tweets.csv.gz")}
    sample = list(
        csv.DictReader((Path(__file__).parent / "labels/irma.csv").read_text().splitlines())
    )
    found = _scored(
        space, "irma", "irma,hurricane", [texts[int(row["id_crc32"])] for row in sample]
    )
    weights = [float(row["stands_for"]) for row in sample]
    rows = [
        _row(
            f"Irma {'+'.join(tags)}",
            [tags[0] in row["tags"] for row in sample],
            [bool({*tags} & {*each.tags}) for each in found],
            weights,
        )
        for tags in (("flood",), ("destruction",), ("destruction", "road"), ("power",))
    ]
    show(_COLUMNS, rows, ".2f")


if __name__ == "__main__":
    main()
