"""Posts that a program wrote from a template."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from geosift.relevance.batch import Batch
from geosift_indexing.columns import Mask

_AD = re.compile(r"#(?:hiring|jobs?|careerarc)\b|#\w*(?:realestate|forsale)\b")
_MEASURE = re.compile(
    r"\b(?:temp|hum|baro|press|dew|wind|gust|rain|uv)\w*\W{0,3}(?:[a-z]{1,8}\W{1,3}){0,2}\d"
)
_APP = re.compile(r"i'm at |just posted a (?:photo|video)|current weather in ")
_TOKEN = re.compile(r"[^\W\d]+|\d+")
_TRIMMINGS = re.compile(r"http\S*|(?:via )?@\w+|&amp;")
_LEAST_POSTS, _MOST_POSTS, _LEAST_STOCK = 8, 200, 4


def is_routine(text: str) -> bool:
    """An ad, or a weather station's reading."""
    lower = text.lower()
    return bool(_AD.search(lower)) or len(_MEASURE.findall(lower)) >= 3


@dataclass(frozen=True)
class Templates:
    """For each author who posts from a template, the words that recur in it."""

    stock: dict[str, frozenset[str]] = field(default_factory=dict)

    @classmethod
    def fit(cls, batch: Batch) -> Self:
        posts = defaultdict(list)
        for author, text, is_retweet in zip(
            batch.author, batch.text, batch.is_retweet, strict=True
        ):
            if author and not is_retweet:
                posts[author].append(text)
        stock = {}
        for author, texts in posts.items():
            if len(texts) >= _LEAST_POSTS:
                sample = texts[:: len(texts) // _MOST_POSTS + 1]
                uses = Counter(word for text in sample for word in set(_tokens(text)))
                common = frozenset(
                    word for word, count in uses.items() if count >= max(0.3 * len(sample), 6)
                )
                if len(common) >= _LEAST_STOCK:
                    stock[author] = common
        return cls(stock)

    def are_automated(self, batch: Batch) -> Mask:
        return np.array(list(map(self._is_automated, batch.author, batch.text, strict=True)), bool)

    def _is_automated(self, author: str, text: str) -> bool:
        if stock := self.stock.get(author):
            tokens = _tokens(text)
            usual = [token for token in tokens if token in stock]
            if len(set(usual)) >= _LEAST_STOCK and len(usual) >= len(tokens) / 2:
                return True
        return bool(_APP.match(text.lower())) or is_routine(text)


def _tokens(text: str) -> list[str]:
    text = text.partition(" @ ")[0]  # people, too, end every photo with the same town
    return [
        "0" if token.isdigit() else token
        for token in _TOKEN.findall(_TRIMMINGS.sub(" ", text.lower()))
    ]
