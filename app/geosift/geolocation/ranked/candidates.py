"""A few possible answers for each tweet, and the features of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.ranked.attention import stacked
from geosift.geolocation.ranked.evidence import Evidence, Named
from geosift.geolocation.ranked.signals import Signals
from geosift.geolocation.ranked.sources.author_history import AuthorHistory
from geosift_indexing.columns import Floats, Mask, Singles
from geosift_indexing.sphere import EARTH_RADIUS_KM, NEAR_KM, squared_km

PEAKS = 4  # then one midpoint
_SEEDS, _PARTNERS = 32, 6
_IN_CACHE = 50  # tweets whose distances from seeds to sites fit in the processor's cache
_APART_KM, _EXACT_KM = 0.5, 0.1


@dataclass(frozen=True)
class Candidates:
    """Arrays of (tweets, candidates). The first candidate always exists."""

    xyz: Floats
    exists: Mask
    is_place: Mask
    km: Singles  # to each site
    features: Named

    @classmethod
    def of(
        cls,
        evidence: Evidence,
        signals: Signals,
        weights: Singles,
        credibility: Floats,
    ) -> Self:
        points = np.ascontiguousarray(evidence.sites["xyz"])
        rows = np.arange(len(points))[:, None]
        blocks = (slice(at, at + _IN_CACHE) for at in range(0, len(points), _IN_CACHE))
        found = [_peaks(points[block], weights[block]) for block in blocks]
        peaks, exists = map(np.concatenate, zip(*found, strict=True))
        middle, partner, has_middle = _midpoint(points, weights, peaks[:, :1])
        xyz = np.concatenate([points[rows, peaks], middle], axis=1)
        exists = np.column_stack([exists, has_middle])
        is_place = evidence.sites["is_place"][rows, np.column_stack([peaks, partner])]
        is_place[:, -1] |= is_place[:, 0]
        km = np.sqrt(squared_km(xyz, points))
        near = ((km <= NEAR_KM) & (weights > 0)[:, None]).astype("f4")
        features = _weight_features(evidence, km, near, weights, exists)
        features |= _tallies(evidence, signals, near, credibility)
        features |= _means(signals.of_site, near * weights[:, None])
        [history] = (
            own for source, own in signals.of_source.items() if type(source) is AuthorHistory
        )
        features["silence"] = history["age"][:, :1]  # since the author's last post
        features |= {name: values[:, None] for name, values in signals.of_tweet.items()}
        return cls(xyz, exists, is_place, km, features)

    def table(self, names: Sequence[str]) -> Singles:
        """These features as (tweets, candidates, features)."""
        chosen = {name: self.features[name] for name in names}
        return np.moveaxis(stacked(chosen, self.exists.shape), 0, -1)


def _peaks(points: Floats, weights: Singles) -> tuple[NDArray[np.intp], Mask]:
    """The sites with most weight within 1 km, no two of them close together."""
    rows = np.arange(len(points))
    seeds = np.argpartition(-weights, _SEEDS, axis=1)[:, :_SEEDS]
    squared = squared_km(points[rows[:, None], seeds], points)
    own = weights[rows[:, None], seeds]
    # Among sites that reach the same weight, prefer the one where it is heaped.
    merit = _within(NEAR_KM, squared, weights) + 0.05 * _within(_EXACT_KM, squared, weights)
    merit = (merit + 0.02 * own) * (own > 0)
    peaks, exists = [], []
    for _ in range(PEAKS):
        best = merit.argmax(axis=1)
        peaks.append(seeds[rows, best])
        exists.append(merit[rows, best] > 0)
        merit *= squared[rows[:, None], best[:, None], seeds] > _APART_KM**2
    return np.column_stack(peaks), np.column_stack(exists)


def _midpoint(
    points: Floats, weights: Singles, peak: NDArray[np.intp]
) -> tuple[Floats, NDArray[np.intp], Mask]:
    """Halfway from the first peak to a site under 2 km off, an answer is near both."""
    rows = np.arange(len(points))[:, None]
    anchor = points[rows, peak]
    squared = squared_km(anchor, points)[:, 0]
    appeal = weights * ((squared > NEAR_KM**2) & (squared < (2 * NEAR_KM) ** 2))
    partners = np.argpartition(-appeal, _PARTNERS, axis=1)[:, :_PARTNERS]
    middles = anchor + points[rows, partners]
    middles *= EARTH_RADIUS_KM / (np.linalg.norm(middles, axis=2, keepdims=True) + 1e-12)
    merit = _within(NEAR_KM, squared_km(middles, points), weights) * (appeal[rows, partners] > 0)
    best = rows, merit.argmax(axis=1)[:, None]
    return middles[best], partners[best], merit[best] > 0


def _within(km: float, squared: Singles, weights: Singles) -> Singles:
    return ((squared <= km**2).astype("f4") @ weights[:, :, None])[:, :, 0]


def _weight_features(
    evidence: Evidence, km: Singles, near: Singles, weights: Singles, exists: Mask
) -> Named:
    def weighed(values: Singles, span: slice = slice(None)) -> Singles:
        return (values[:, :, span] @ weights[:, span, None])[:, :, 0]

    weight, total = weighed(near) * exists, weights.sum(axis=1, keepdims=True)
    second, first = np.sort(weight, axis=1)[:, -2:].T[:, :, None]
    return {
        "weight": weight,
        "lead": weight - np.where(weight == first, second, first),
        "order": np.arange(PEAKS + 1),
        "none": 1 - total,
        "spread": weighed(np.log(km + _EXACT_KM)) / total,
        **{f"within_{far}_km": weighed((km <= far).astype("f4")) for far in (0.1, 0.5, 1.5, 3, 10)},
        **{source.name: weighed(near, span) for source, span in evidence.spans.items()},
    }


def _tallies(evidence: Evidence, signals: Signals, near: Singles, credibility: Floats) -> Named:
    """Plain counts and shares within 1 km, which owe nothing to the fitted weights."""
    tallies: Named = {}
    for source, span in evidence.spans.items():
        tallies |= _sums(
            source.ballots(signals.of_source[source], evidence, credibility), near[:, :, span]
        )
    return tallies


def _means(of_site: Named, near_weights: Singles) -> Named:
    return _sums(of_site, near_weights / (near_weights.sum(axis=2, keepdims=True) + 1e-30))


def _sums(named: Named, factors: Singles) -> Named:
    values = stacked(named, (len(factors), factors.shape[2]))
    sums = factors @ values.transpose(1, 2, 0)
    return {name: sums[:, :, column] for column, name in enumerate(named)}
