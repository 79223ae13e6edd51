"""All that `ranked` learns from a region, and how it turns evidence into an answer."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from geosift.geolocation.ranked import format_1
from geosift.geolocation.ranked.attention import Coefficients, Design
from geosift.geolocation.ranked.candidates import PEAKS, Candidates
from geosift.geolocation.ranked.evidence import CandidateSource, Evidence
from geosift.geolocation.ranked.far_places import FarPlaces
from geosift.geolocation.ranked.signals import Signals
from geosift.geolocation.ranked.sources import SOURCES
from geosift.trees import Trees, chance
from geosift_indexing.columns import Columns, Floats, Mask, Singles
from geosift_indexing.sphere import NEAR_KM

TREES = {
    "learning_rate": 0.12,
    "num_leaves": 31,
    "extra_trees": True,  # random thresholds cannot single out one prolific author
    "min_data_in_leaf": 200,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "max_bin": 63,
}
RADIUS_HOLDS = 0.8
LEAST_KM, _MOST_KM = 0.01, 20_000
# A midpoint is never exactly right, so it must be clearly likelier to be nearly right.
_HANDICAP = np.array([0] * PEAKS + [0.03])


@dataclass(frozen=True)
class Shortlist(Columns):
    """Each tweet's candidates, reduced to what the trees read and an answer needs."""

    table: Singles  # (tweets, candidates, features)
    weight: Singles  # within 1 km: the first estimate of the confidence
    reach_km: Singles  # of 80% of the weight: the first estimate of the radius
    exists: Mask
    xyz: Floats
    is_place: Mask


@dataclass(frozen=True)
class Ranker:
    """A region too small to train on has no trees and no calibration."""

    coefficients: Coefficients
    far_places: FarPlaces
    features: tuple[str, ...] = tuple(format_1.FEATURES.split())  # those that the trees read
    nearness: Trees = field(default_factory=Trees)
    slope: float = 1  # with `offset`, calibrates the log odds
    offset: float = 0
    radius: Trees = field(default_factory=Trees)
    radius_factor: float = 1
    outsider: Trees = field(default_factory=Trees)

    @classmethod
    def load(cls, path: Path) -> Self:
        return TypeAdapter(cls).validate_json(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_bytes(TypeAdapter(type(self)).dump_json(self))

    @property
    def sources(self) -> list[CandidateSource]:
        """Those that it was trained with."""
        return [source for source in SOURCES if f"{source.name}.constant" in self.coefficients]

    def propose(self, evidence: Evidence, credibility: Floats) -> tuple[Shortlist, Candidates]:
        signals = Signals.of(evidence)
        design = Design.of(evidence, signals)
        weights = design.weights(design.vector(self.coefficients))
        found = Candidates.of(evidence, signals, weights, credibility)
        weight, reach_km = found.features["weight"], _reach_km(found.km, weights)
        where = found.exists, found.xyz, found.is_place
        return Shortlist(found.table(self.features), weight, reach_km, *where), found

    def confidence(self, shortlist: Shortlist) -> Floats:
        """Each candidate's chance of lying within 1 km of the truth."""
        odds = log_odds(shortlist.weight)
        odds[shortlist.exists] += self.nearness.correction(shortlist.table[shortlist.exists])
        return chance(self.slope * odds + self.offset) * shortlist.exists

    def radius_km(self, answers: Singles) -> Floats:
        """From `answer_features`."""
        return in_step(self.raw_radius_km(answers) * self.radius_factor, answers[:, 0])

    def raw_radius_km(self, answers: Singles) -> Floats:
        return np.exp(answers[:, 1] + self.radius.correction(answers))


def in_step(km: Floats, confidence: Singles) -> Floats:
    """Radii that are within 1 km just when the confidence says so."""
    return np.where(
        confidence >= RADIUS_HOLDS, km.clip(LEAST_KM, NEAR_KM), km.clip(NEAR_KM, _MOST_KM)
    )


def choose(confidence: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """An index that picks each tweet's answer from its candidates."""
    return np.arange(len(confidence)), (confidence - _HANDICAP).argmax(axis=1)


def answer_features(shortlist: Shortlist, confidence: Floats) -> Singles:
    """Of the chosen candidates: confidence, the log of the first radius, then their features."""
    best = choose(confidence)
    first = np.log(shortlist.reach_km[best] + LEAST_KM)
    return np.column_stack([confidence[best], first, shortlist.table[best]]).astype("f4")


def log_odds(probability: NDArray[np.floating]) -> Floats:
    bounded = probability.astype(float).clip(1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))


def _reach_km(km: Singles, weights: Singles) -> Singles:
    """How far from each candidate the weight adds up to 80%; at most, as far as the last site."""
    steps = np.geomspace(LEAST_KM, _MOST_KM, 43, dtype="f4")
    step = np.log(km.clip(LEAST_KM) / LEAST_KM) / np.log(steps[1] / steps[0])
    slots = km[..., 0].size * len(steps)
    slot = np.arange(0, slots, len(steps)).reshape(*km.shape[:2], 1) + np.ceil(step).astype(int)
    spread = np.bincount(slot.ravel(), np.broadcast_to(weights[:, None], km.shape).ravel(), slots)
    within = spread.reshape(*km.shape[:2], -1).cumsum(axis=2)
    return steps[(within >= np.minimum(RADIUS_HOLDS, 0.98 * within[..., -1:])).argmax(axis=2)]
