"""Evidence as numbers: signs that a past post lies where the tweet does."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift.geolocation.ranked.evidence import CandidateSource, Evidence, Named
from geosift.geolocation.ranked.questions import TOWN_KM
from geosift.geolocation.ranked.wording import Style
from geosift_indexing.columns import HOUR
from geosift_indexing.sphere import NEAR_KM
from geosift_indexing.spots import concentration

_USUAL_AGE_HOURS = 24 * 30  # stands in when either time is unknown


@dataclass(frozen=True)
class Signals:
    """Counts are on a log scale. Every value is finite, padding's too."""

    of_tweet: Named  # (tweets,)
    of_site: Named  # (tweets, sites)
    of_source: dict[CandidateSource, Named]  # of each source's sites: the above, and its own

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        tweet = _of_tweet(evidence)
        site = _of_site(evidence)
        by_source = {
            source: {name: values[:, span] for name, values in site.items()}
            | source.signals(evidence, tweet)
            for source, span in evidence.spans.items()
        }
        return cls(tweet, site, by_source)


def _of_tweet(evidence: Evidence) -> Named:
    questions, matches = evidence.questions, evidence.matches
    best = matches.hit_scores[:, 0]
    return {
        "constant": np.ones(len(questions)),
        "known_author": evidence.knows_author,
        "unknown_author": questions.names_author & ~evidence.knows_author,
        "guessed_author": evidence.likeliness,
        "history": np.log1p(evidence.history.stands_for.sum(axis=1)),
        "untimed": np.isnan(questions.time),
        "narrowness": np.log(TOWN_KM / questions.reach_km.clip(NEAR_KM / 4)),
        "pinned": questions.reach_km <= NEAR_KM,
        "best_score": np.log1p(best),
        "best_match": best / (matches.full_score + 1e-6),
        "words": np.log1p(matches.words),
        "unfamiliar_words": matches.unfamiliar_words / np.maximum(matches.words, 1),
        "unfamiliar_venue": (questions.venue != "") & (matches.venue["uses"] == 0),
        "venue_concentration": concentration(matches.venue),
        "unfamiliar_pairs": matches.unfamiliar_pairs / np.maximum(matches.pairs, 1),
    } | {style.name.lower(): questions.style == style for style in Style}


def _of_site(evidence: Evidence) -> Named:
    sites, questions = evidence.sites, evidence.questions
    style, posted = np.ascontiguousarray(sites["style"]), np.ascontiguousarray(sites["time"])
    hours = np.abs((questions.time[:, None] - posted).astype("f4")) / HOUR
    timed = ~np.isnan(hours)
    hours[~timed] = _USUAL_AGE_HOURS
    same_hour = np.cos(hours * np.float32(2 * np.pi / 24))
    return {
        "same_style": style == questions.style[:, None],
        "at_venue": style >= Style.CUT_CAPTION.value,
        "ad": style == Style.JOB_AD.value,
        "age": np.log1p(hours),
        "same_hour": same_hour * timed,
        "same_or_opposite_hour": (2 * same_hour**2 - 1) * timed,
        "same_weekday": np.cos(hours * np.float32(2 * np.pi / (24 * 7))) * timed,
        "burst": np.log(sites["burst"]),
        "area_posts": np.log(sites["area_posts"] * 100 + 1e-3),
        "area_authors": np.log(sites["area_authors"] * 100 + 1e-3),
        "point_posts": np.log(sites["point_posts"] + 1),
        "point_authors": np.log(sites["point_authors"] + 1),
    }
