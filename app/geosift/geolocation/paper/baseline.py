"""The paper's baseline: the centre of the cell whose document is most like the tweet."""

from geosift.geolocation.answers import Answers, Reason, first_reason
from geosift.geolocation.searching import describe_hits
from geosift_indexing.backend import Documents
from geosift_indexing.columns import Texts
from geosift_indexing.similarities import Similarity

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
