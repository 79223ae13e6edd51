"""How much each piece of evidence counts: a softmax over a tweet's sites and "none of these".

Its coefficients are fitted so that the weight falls on sites near the truth. Being log-linear, it
learns from few tweets; with very few, a ridge keeps it close to the sources' rough coefficients.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.ranked.evidence import Evidence, Named
from geosift.geolocation.ranked.signals import Signals
from geosift.geolocation.ranked.sources import SOURCES
from geosift_indexing.columns import Floats, Mask, Singles

type Coefficients = dict[str, float]  # by "source.signal"; one that is absent is 0

ROUGH: Coefficients = {
    f"{source.name}.{name}": value for source in SOURCES for name, value in source.rough.items()
}
_FLOOR = 0.01  # bounds the loss, so that one freak tweet cannot pull the fit
_RIDGE = 10.0
_ITERATIONS = 25


@dataclass(frozen=True)
class Design:
    """The terms of the logits, in blocks of (signals, tweets, sites or 1). "None" has logit 0."""

    names: list[str]
    blocks: list[tuple[slice, NDArray[np.floating]]]
    exists: Mask

    @classmethod
    def of(cls, evidence: Evidence, signals: Signals) -> Self:
        exists = np.ascontiguousarray(evidence.sites["exists"])
        names: list[str] = []
        blocks = []
        of_tweet = stacked(signals.of_tweet, (len(exists),))[:, :, None].astype(float)
        for source, span in evidence.spans.items():
            of_site = signals.of_source[source]
            names += [f"{source.name}.{name}" for name in (*of_site, *signals.of_tweet)]
            blocks += [(span, stacked(of_site, exists[:, span].shape)), (span, of_tweet)]
        return cls(names, blocks, exists)

    def vector(self, coefficients: Coefficients) -> Singles:
        return np.array([coefficients.get(name, 0) for name in self.names], "f4")

    def weights(self, vector: Singles) -> Singles:
        """Each site's weight. What they leave of 1 is the chance that none is near the truth."""
        logits = np.zeros(self.exists.shape, "f4")
        for span, block, part in self._with(vector):
            # Tweet by tweet, so that rounding does not depend on the rest of the batch.
            logits[:, span] += part @ block.transpose(1, 0, 2)
        odds = np.exp(logits.clip(-30, 30)) * self.exists
        return odds / (1 + odds.sum(axis=1, keepdims=True))

    def gradient(self, of_logits: Singles) -> Singles:
        parts = []
        for span, block in self.blocks:
            slope = of_logits[:, span] if block.shape[2] > 1 else of_logits[:, span].sum(axis=1)
            parts.append(block.reshape(len(block), -1) @ slope.ravel())
        return np.concatenate(parts)

    def curvature(self, weights: Singles) -> Floats:
        """Roughly the loss's second derivatives: the weighted products of each source's terms."""
        from scipy.linalg import block_diag

        products = []
        for (span, of_site), (_, of_tweet) in zip(self.blocks[::2], self.blocks[1::2], strict=True):
            terms = np.concatenate([of_site, of_tweet.repeat(of_site.shape[2], axis=2)])
            terms = (terms * np.sqrt(weights[:, span])).reshape(len(terms), -1).astype(float)
            products.append(terms @ terms.T)
        return block_diag(*products)

    def _with(self, vector: Singles) -> Iterator[tuple[slice, NDArray[np.floating], Singles]]:
        start = 0
        for span, block in self.blocks:
            yield span, block, vector[start : start + len(block)]
            start += len(block)


def stacked(named: Named, shape: tuple[int, ...]) -> Singles:
    table = np.empty((len(named), *shape), "f4")
    for row, values in enumerate(named.values()):
        table[row] = values
    return table


def fit(batches: Sequence[tuple[Design, Mask]]) -> Coefficients:
    """From designs, each with which of its sites lay within 1 km of the truth."""
    from scipy.optimize import minimize  # slow to import, and only a build needs it

    first = batches[0][0]
    rough = first.vector(ROUGH)

    # The signals are strongly correlated; in whitened coordinates few steps are needed.
    curvature = sum(design.curvature(design.weights(rough)) for design, _ in batches)
    basis = np.linalg.inv(np.linalg.cholesky(curvature + 2 * _RIDGE * np.eye(len(rough)))).T

    def loss(step: Floats) -> tuple[float, Floats]:
        change = basis @ step
        total, gradient = _RIDGE * float(change @ change), 2 * _RIDGE * change
        for design, near in batches:
            value, of_logits = surprise(design.weights((rough + change).astype("f4")), near)
            total += value
            gradient += design.gradient(of_logits)
        return total, gradient @ basis

    options = {"maxiter": _ITERATIONS}
    best = minimize(loss, np.zeros(len(rough)), jac=True, method="L-BFGS-B", options=options)
    return dict(zip(first.names, (rough + basis @ best.x).tolist(), strict=True))


def surprise(weights: Singles, near: Mask) -> tuple[float, Singles]:
    """Minus the log of the weight that was right, and its gradient in the logits."""
    well_placed = weights * near
    right = np.where(near.any(axis=1), well_placed.sum(axis=1), 1 - weights.sum(axis=1))[:, None]
    bounded = right + _FLOOR
    return -float(np.log(bounded).sum(dtype=float)), (weights * right - well_placed) / bounded
