"""The method `ranked`, ready to answer."""

from pathlib import Path

import numpy as np

from app.geolocation.answers import Answers, Reason, first_reason
from app.geolocation.metrics import Floats
from app.geolocation.queries import Queries
from app.geolocation.ranked.evidence import gather
from app.geolocation.ranked.explaining import explanations
from app.geolocation.ranked.questions import Questions
from app.geolocation.ranked.ranker import Ranker, choose
from app.geolocation.ranked.report import RankedReport
from indexing.clue_index import ClueIndex
from indexing.sphere import from_xyz

MIN_CONFIDENCE = 0.5
_RANKER, _CREDIBILITY, _REPORT = "ranker.json", "credibility.npy", "report.json"


class Ranked:
    def __init__(self, folder: Path) -> None:
        self._index = ClueIndex(folder)
        self._ranker = Ranker.load(folder / _RANKER)
        self._credibility = np.load(folder / _CREDIBILITY)
        self.report = RankedReport.model_validate_json((folder / _REPORT).read_bytes())

    @staticmethod
    def save(folder: Path, ranker: Ranker, credibility: Floats, report: RankedReport) -> None:
        ranker.save(folder / _RANKER)
        np.save(folder / _CREDIBILITY, credibility)
        (folder / _REPORT).write_text(report.model_dump_json(), "utf-8")

    def locate(self, queries: Queries, min_confidence: float, *, explain: bool = False) -> Answers:
        """With `min_confidence` 0, every tweet gets an answer."""
        questions = Questions.of(queries)
        evidence = gather(self._index, questions, records=explain)
        shortlist, candidates = self._ranker.propose(evidence, self._credibility)
        confidence = self._ranker.confidence(shortlist)
        best = choose(confidence)

        is_doubtful = confidence[best] < min_confidence
        has_nothing = ~(questions.has_words | evidence.knows_author | ~np.isnan(queries.box[:, 0]))
        refused = is_doubtful | (has_nothing & (min_confidence > 0))
        return Answers(
            *from_xyz(shortlist.xyz[best]),
            is_place=shortlist.is_place[best],
            reason=first_reason(
                (refused & queries.is_retweet, Reason.RETWEET),
                (refused & ~questions.has_words, Reason.NO_TERMS),
                (refused, Reason.LOW_CONFIDENCE),
            ),
            confidence=confidence[best],
            radius_km=self._ranker.radius_km(shortlist, confidence),
            explanations=explanations(evidence, candidates, confidence) if explain else None,
        )
