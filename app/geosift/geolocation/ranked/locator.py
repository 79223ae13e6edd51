"""The method `ranked`, ready to answer."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from geosift.geolocation.answers import Answers, Reason, first_reason
from geosift.geolocation.options import MIN_CONFIDENCE
from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.evidence import gather
from geosift.geolocation.ranked.explaining import explanations
from geosift.geolocation.ranked.far_places import FarPlaces
from geosift.geolocation.ranked.questions import TOWN_KM, Questions
from geosift.geolocation.ranked.ranker import Ranker, answer_features, choose
from geosift.geolocation.ranked.report import RankedReport
from geosift_indexing.backend import Backend
from geosift_indexing.clue_index import ClueIndex
from geosift_indexing.columns import Floats, Ints
from geosift_indexing.sphere import from_xyz

_SUSPICION = 0.2  # in log odds
_FOLDER = "ranked"
_RANKER, _CREDIBILITY, _REPORT = "ranker.json", "credibility.npy", "report.json"


class Ranked:
    def __init__(self, backend: Backend) -> None:
        self._index, folder = ClueIndex(backend), backend.folder / _FOLDER
        self._ranker = Ranker.load(folder / _RANKER)
        self._credibility = np.load(folder / _CREDIBILITY)
        self.report = RankedReport.model_validate_json((folder / _REPORT).read_bytes())

    @staticmethod
    def save(folder: Path, ranker: Ranker, credibility: Floats, report: RankedReport) -> None:
        (folder := folder / _FOLDER).mkdir()
        ranker.save(folder / _RANKER)
        np.save(folder / _CREDIBILITY, credibility)
        (folder / _REPORT).write_text(report.model_dump_json(), "utf-8")

    def save_renumbered(self, folder: Path, former: Ints, far_places: FarPlaces) -> None:
        """For a region that has grown. `former` has each author's number here, at their new one."""
        ranker = replace(self._ranker, far_places=far_places)
        self.save(folder, ranker, self._credibility[former], self.report)

    def locate(self, queries: Queries, min_confidence: float, *, explain: bool = False) -> Answers:
        """With `min_confidence` 0, every tweet gets an answer."""
        questions = Questions.of(queries, queries.analysed())
        evidence = gather(self._index, questions, self._ranker.sources, records=explain)
        shortlist, candidates = self._ranker.propose(evidence, self._credibility)
        confidence = self._ranker.confidence(shortlist)
        best, features = choose(confidence), answer_features(shortlist, confidence)

        has_box, may_abstain = questions.reach_km < TOWN_KM, min_confidence > 0
        has_nothing = ~(questions.has_words | evidence.knows_author | has_box)
        is_doubtful = (confidence[best] < min_confidence) | (has_nothing & may_abstain)
        # Weak answers all look foreign, and to call them so would say nothing.
        suspects = (confidence[best] >= MIN_CONFIDENCE) & ~evidence.knows_author & ~is_doubtful
        is_outsider = self._ranker.far_places.are_named(queries.texts.tolist(), questions.style)
        is_outsider[suspects] |= self._ranker.outsider.correction(features[suspects]) > _SUSPICION
        return Answers(
            *from_xyz(shortlist.xyz[best]),
            is_place=shortlist.is_place[best],
            reason=first_reason(
                (is_outsider & ~has_box & may_abstain, Reason.OUTSIDE_REGION),
                (is_doubtful & queries.is_retweet, Reason.RETWEET),
                (is_doubtful & ~questions.has_words, Reason.NO_TERMS),
                (is_doubtful, Reason.LOW_CONFIDENCE),
            ),
            confidence=confidence[best],
            radius_km=self._ranker.radius_km(features),
            explanations=explanations(evidence, candidates, confidence) if explain else None,
        )
