"""Dividing geotagged tweets into those to learn from and those to test on."""

import operator
import random
from collections.abc import Iterable
from dataclasses import dataclass, field

from geosift.errors import InvalidInputError
from geosift.geolocation.geotagged import Geotagged
from geosift.geolocation.history import History
from geosift.geolocation.model import MIN_TWEETS, require_enough
from geosift.tweets.record import Tweet

_TRAINING_SHARE = 3 / 4  # three weeks of the paper's four
_BY_TIME = operator.attrgetter("moment")


@dataclass(frozen=True)
class Split:
    training: list[Geotagged]
    test: list[Geotagged]
    validation: list[Geotagged] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def like_the_paper(tweets: Iterable[Tweet]) -> Split:
    """The oldest three quarters train; the rest fall at random into validation and test."""
    ordered = sorted(_geotagged(tweets)[0].values(), key=_BY_TIME)
    cut = int(len(ordered) * _TRAINING_SHARE)
    if cut < MIN_TWEETS:
        raise InvalidInputError(
            f"{len(ordered)} tweets with an exact geotag are too few to split; "
            f"training alone needs {MIN_TWEETS}"
        )
    newest = ordered[cut:]
    random.Random(0).shuffle(newest)
    return Split(ordered[:cut], test=newest[::2], validation=newest[1::2])


def with_test_file(tweets: Iterable[Tweet], test_tweets: Iterable[Tweet]) -> Split:
    """Train as `region build` does, but never on a test tweet."""
    given, skipped = _geotagged(tweets)
    test, _ = _geotagged(test_tweets)
    if not test:
        raise InvalidInputError("no test tweet has an exact geotag to measure against")
    # Text as well as key: two files may each number their rows from 1.
    training = sorted(
        (tweet for key, tweet in given.items() if key not in test or test[key].text != tweet.text),
        key=_BY_TIME,
    )
    notes = []
    if shared := len(given) - len(training):
        if len(training) < MIN_TWEETS:
            raise InvalidInputError("the training tweets are in the test file too; drop --test")
        notes.append(f"{shared:,} test tweets were among the training tweets, and did not train")
    require_enough(len(training), len(given) + skipped)
    last = training[-1].created_at
    if early := sum(bool(last and t.created_at and t.created_at < last) for t in test.values()):
        notes.append(
            f"{early:,} test tweets are older than the newest training tweet, so these figures "
            "overstate what future tweets will get"
        )
    return Split(training, list(test.values()), notes=notes)


def _geotagged(tweets: Iterable[Tweet]) -> tuple[dict[str, Geotagged], int]:
    """By key, and how many tweets had no geotag."""
    history = History()
    skipped = history.take(tweets).without_geotag
    return history.tweets(), skipped
