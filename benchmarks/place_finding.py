"""Finding places in real tweets with no map, beside a BERT that finds named entities.

python -m benchmarks.place_finding [train]
"""

import sys
import time
from collections.abc import Sequence

from transformers import pipeline

from benchmarks import harveyner
from benchmarks.harness import show
from benchmarks.harveyner import Span
from geosift.places.kinds import Kind
from geosift.places.mentions.finding import places_named

_PEER = "dslim/bert-base-NER"


def main(part: str = "dev") -> None:
    tweets = harveyner.tweets(part)
    texts, places = [each.text for each in tweets], [each.places for each in tweets]
    places_named(["warming up at 12 Elm St in Austin"], None)
    start = time.perf_counter()
    named = places_named(texts, None)
    our_rate = len(texts) / (time.perf_counter() - start)

    def ours(*kinds: Kind) -> list[list[Span]]:
        return [
            [(each.start, each.start + len(each.written)) for each in own if each.kind in kinds]
            for own in named
        ]

    rows = [
        ["addresses", *scores(ours(Kind.ADDRESS), [each.addresses for each in tweets]), our_rate],
        ["all places", *scores(ours(*Kind), places), our_rate],
    ]
    tagger = pipeline("token-classification", _PEER, aggregation_strategy="first")
    start = time.perf_counter()
    entities = tagger(texts, batch_size=16)
    rate = len(texts) / (time.perf_counter() - start)
    for groups in (["LOC"], ["LOC", "ORG"]):
        spans = [
            [(e["start"], e["end"]) for e in own if e["entity_group"] in groups] for own in entities
        ]
        rows.append([f"all places, {_PEER} {' and '.join(groups)}", *scores(spans, places), rate])
    show(
        [f"{len(texts):,} tweets", "precision", "recall", "F1", "exact F1", "tweets/s"], rows, ".3f"
    )


def scores(found: Sequence[Sequence[Span]], marked: Sequence[Sequence[Span]]) -> list[float]:
    """Precision, recall and F1 where an overlap counts; then F1 where only the same span does."""
    pairs = list(zip(found, marked, strict=True))
    precision = _share_met(pairs)
    recall = _share_met([(theirs, ours) for ours, theirs in pairs])
    same = sum(len(set(ours) & set(theirs)) for ours, theirs in pairs)
    exact = 2 * same / sum(len(ours) + len(theirs) for ours, theirs in pairs)
    return [precision, recall, 2 * precision * recall / (precision + recall), exact]


def _share_met(pairs: list[tuple[Sequence[Span], Sequence[Span]]]) -> float:
    met = [
        any(start < other_end and other_start < end for other_start, other_end in others)
        for spans, others in pairs
        for start, end in spans
    ]
    return sum(met) / len(met)


if __name__ == "__main__":
    main(*sys.argv[1:])
