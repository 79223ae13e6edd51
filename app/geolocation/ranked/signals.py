"""Evidence as numbers: signs that a past post lies where the tweet does."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from app.geolocation.ranked.evidence import SPANS, Evidence, Source
from app.geolocation.ranked.questions import TOWN_KM
from app.geolocation.ranked.wording import Style
from indexing.clue_index import concentration
from indexing.clues import SPOTS
from indexing.columns import HOUR, Mask, Singles
from indexing.posts import NOBODY
from indexing.sphere import NEAR_KM

type Named = dict[str, NDArray[Any]]

_USUAL_AGE_HOURS = 24 * 30  # stands in when either time is unknown


@dataclass(frozen=True)
class Signals:
    """Counts are on a log scale. Every value is finite, padding's too."""

    of_tweet: Named  # (tweets,)
    of_site: Named  # (tweets, sites)
    of_source: dict[Source, Named]  # (tweets, that source's sites), or one row for all tweets

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        tweet = _of_tweet(evidence)
        by_source = {
            Source.HIT: _of_hits(evidence),
            Source.HISTORY: _of_history(evidence),
            Source.SPOT: _of_spots(evidence),
            Source.HUB: _of_hubs(tweet),
        }
        return cls(tweet, _of_site(evidence), by_source)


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


def _of_hits(evidence: Evidence) -> Named:
    score = evidence.matches.hit_scores + 1e-3
    author = np.ascontiguousarray(evidence.matches.hits["author"])
    same_author = (author[:, :, None] == author[:, None, :]).sum(axis=2, dtype="u1")
    return {
        "score": np.log(score / score[:, :1]),
        "match": score / (evidence.matches.full_score[:, None] + 1e-3),
        "rank": _log_rank(score.shape[1]),
        "own": _is_own(evidence, Source.HIT),
        "repeats": np.log(np.where(author == NOBODY, 1, same_author), dtype="f4"),
    }


def _of_history(evidence: Evidence) -> Named:
    stands_for = evidence.history.stands_for
    return {"stands_for": np.log(stands_for.clip(1)), "rank": _log_rank(stands_for.shape[1])}


def _of_spots(evidence: Evidence) -> Named:
    clues, count = evidence.matches.clues, len(evidence.questions)
    uses, authors = (clues[name].reshape(count, -1) for name in ("spot_uses", "spot_authors"))

    def per_spot(per_clue: Singles) -> Singles:
        return per_clue.repeat(SPOTS, axis=-1)

    return {
        "weight": per_spot(np.log(evidence.matches.clue_weights + 1e-3)),
        "concentration": np.log(uses / per_spot(clues["uses"] + 1) + 1e-3),
        "uses": np.log1p(uses),
        "authors": np.log1p(authors),
        "authors_anywhere": per_spot(np.log1p(clues["authors"])),
        "secondary": np.arange(uses.shape[1]) % SPOTS > 0,
        "rank": per_spot(_log_rank(clues.shape[1])),
        "own": _is_own(evidence, Source.SPOT),
    }


def _of_hubs(tweet: Named) -> Named:
    span = SPANS[Source.HUB]
    is_centre = np.arange(span.start, span.stop) == span.stop - 1
    return {"box": is_centre, "narrow_box": is_centre * tweet["narrowness"][:, None]}


def _is_own(evidence: Evidence, source: Source) -> Mask:
    theirs = evidence.sites["author"][:, SPANS[source]] == evidence.questions.author[:, None]
    return theirs & evidence.knows_author[:, None]


def _log_rank(count: int) -> Singles:
    return np.log(np.arange(1, count + 1, dtype="f4"))
