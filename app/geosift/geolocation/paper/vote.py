"""The paper's method: the Top-N similar tweets vote for their cells, weighted by credibility."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.answers import Answers, Reason, first_reason
from geosift.geolocation.paper.credibility import Credibility
from geosift.geolocation.searching import describe_hits
from geosift_indexing import grid
from geosift_indexing.backend import Documents
from geosift_indexing.columns import Floats, Ints, Mask, Texts
from geosift_indexing.similarities import Similarity

SIMILARITY = Similarity.IDF
TOP_N = 3


def votes(cells: Ints) -> Mask:
    """Equation 2: whether hit i votes for the cell of hit j, as [tweet, j, i]."""
    return (cells[:, :, None] == cells[:, None, :]) & (cells[:, None, :] >= 0)


def winner(cells: Ints, weights: Floats) -> NDArray[np.intp]:
    """Equation 1: the first hit in the cell with most weight. Equal weights go to more votes."""
    cast = votes(cells)
    weight = np.einsum("tji,ti->tj", cast, weights).round(9)
    heaviest = weight == weight.max(axis=1, keepdims=True)
    return (cast.sum(axis=2) * heaviest).argmax(axis=1)


def locate(
    tweets: Documents,
    credibility: Credibility | None,
    terms: Texts,
    similarity: Similarity,
    top_n: int,
    *,
    min_share: float | None = None,
    explain: bool = False,
) -> Answers:
    """The winning cell's centre, if it also holds `min_share` of the N hits, or else most."""
    hits = tweets.search(terms.tolist(), similarity, top_n, records=explain)
    cells = hits.points["cell"]
    weights: Floats = (
        credibility.weights(similarity, top_n)[hits.points["author"]]
        if credibility
        else np.ones(cells.shape)
    )
    cell = cells[np.arange(len(cells)), winner(cells, weights)]
    voters = cells == cell[:, None]
    count = voters.sum(axis=1)
    is_short = count <= top_n / 2 if min_share is None else count / top_n < min_share
    answers = Answers(
        *grid.centre_of(cell),
        is_place=(voters & hits.points["is_place"]).sum(axis=1) > count / 2,
        reason=first_reason(
            (terms == "", Reason.NO_TERMS),
            (cell < 0, Reason.NO_MATCH),
            (is_short, Reason.NO_MAJORITY),
        ),
        vote_share=count / top_n,
    )
    if explain:
        answers.explanations = list(
            map(_explain, describe_hits(hits), weights.tolist(), strict=True)
        )
    return answers


def _explain(hits: list[dict[str, Any]], weights: list[float]) -> dict[str, Any]:
    tally: dict[str, dict[str, Any]] = {}
    for hit, weight in zip(hits, weights, strict=False):
        hit["weight"] = weight
        cell = tally.setdefault(hit["cell"], {"cell": hit["cell"], "votes": 0, "weight": 0.0})
        cell["votes"] += 1
        cell["weight"] += weight
    ranked = sorted(tally.values(), key=lambda cell: (-cell["weight"], -cell["votes"]))
    return {"hits": hits, "tally": ranked}
