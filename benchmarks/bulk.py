"""Synthetic tweets in any number, with a real vocabulary and few duplicates."""

import random
from collections.abc import Iterator, Sequence

from geosift.demo.storm import synthetic_account
from geosift.tweets.record import Tweet


def bulk(real: Sequence[Tweet], count: int, seed: int = 0) -> Iterator[Tweet]:
    """Those of `reworded`, by generated accounts."""
    draw, namesakes = random.Random(seed), 2 * count // len(real) + 1
    for tweet in reworded(real, count, seed):
        yield tweet.model_copy(
            update=synthetic_account(f"{tweet.user}_{draw.randrange(namesakes)}")
        )


def reworded(real: Sequence[Tweet], count: int, seed: int) -> Iterator[Tweet]:
    """Each joins halves of two tweets by one author and a stray word, at the first's point."""
    draw = random.Random(seed)
    by_author: dict[str | None, list[list[str]]] = {}
    for tweet in real:
        by_author.setdefault(tweet.user, []).append(tweet.text.split())
    for number in range(count):
        tweet = real[number * len(real) // count]
        first, second = tweet.text.split(), draw.choice(by_author[tweet.user])
        stray = draw.choice(draw.choice(real).text.split() or [""])
        text = " ".join([*first[: len(first) // 2], stray, *second[len(second) // 2 :]])
        yield tweet.model_copy(update={"id": f"{seed}{number}", "text": text})
