"""What a method returns for a batch of tweets."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from geosift_indexing.columns import Floats, Mask, Texts


class Reason(StrEnum):
    """Why there is no answer."""

    NO_TERMS = "no_terms"
    NO_MATCH = "no_match"
    NO_MAJORITY = "no_majority"
    LOW_CONFIDENCE = "low_confidence"
    NO_PLACE = "no_place"
    WIDE_PLACE = "wide_place"
    RETWEET = "retweet"
    OUTSIDE_REGION = "outside_region"
    INVALID_INPUT = "invalid_input"


HINTS = {
    Reason.NO_TERMS: "The text has no words apart from stop words, links and emoji.",
    Reason.NO_MATCH: "No tweet of the region shares a word with it. Try another region.",
    Reason.NO_MAJORITY: "The most similar tweets disagree. Try a smaller top_n, or method=ranked.",
    Reason.LOW_CONFIDENCE: "Give the tweet's user and created_at, or lower min_confidence.",
    Reason.NO_PLACE: "The text names no place that the region's map has, or several far apart.",
    Reason.WIDE_PLACE: "It names a long street, a large area, or a house number that the map "
    "lacks: see mention_radius_km.",
    Reason.RETWEET: "A retweet's text is someone else's, and its author's history does not decide.",
    Reason.OUTSIDE_REGION: "The tweet seems to come from elsewhere. Try a region that covers it.",
    Reason.INVALID_INPUT: "Correct the row: see its error.",
}


@dataclass
class Answers:
    """A value for each tweet. Where `reason` is set, the method abstains and the rest is void."""

    lat: Floats
    lon: Floats
    is_place: Mask
    reason: Texts
    confidence: Floats | None = None
    radius_km: Floats | None = None
    vote_share: Floats | None = None
    is_mention: Mask | None = None  # the answer is a place that the text names
    explanations: list[dict[str, Any]] | None = None

    @property
    def answered(self) -> Mask:
        return np.equal(self.reason, np.array(None))


def first_reason(*cases: tuple[Mask, Reason]) -> Texts:
    """For each tweet, the reason of the first case that holds, or None."""
    reasons = np.full(len(cases[0][0]), None, object)
    for holds, reason in reversed(cases):
        reasons[holds] = np.array(reason, object)
    return reasons
