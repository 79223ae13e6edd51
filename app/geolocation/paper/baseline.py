"""The paper's baseline: the centre of the cell whose document is most like the tweet."""

from app.geolocation.answers import Answers, Reason, first_reason
from app.geolocation.searching import describe_hits
from indexing.backend import Documents
from indexing.columns import Texts
from indexing.similarities import Similarity

SIMILARITY = Similarity.LMD
_CELLS_EXPLAINED = 5


def locate(
    cells: Documents, terms: Texts, similarity: Similarity, *, explain: bool = False
) -> Answers:
    hits = cells.search(terms.tolist(), similarity, _CELLS_EXPLAINED if explain else 1)
    best = hits.points[:, 0]
    reason = first_reason((terms == "", Reason.NO_TERMS), (~hits.found[:, 0], Reason.NO_MATCH))
    explanations = [{"hits": cells} for cells in describe_hits(hits)] if explain else None
    return Answers(best["lat"], best["lon"], best["is_place"], reason, explanations=explanations)
