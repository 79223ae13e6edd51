"""The paper's Table 4: the words nearest an event's terms, from a word2vec model of each hour."""

import numpy as np
from pydantic import BaseModel, Field

from geosift.events.reading.records import iso
from geosift.events.reading.view import View
from geosift.relevance.text.word2vec import Vectors, sentences
from geosift_indexing.columns import HOUR

_TERMS, _MOST_TWEETS = 20, 20_000


class HourTerms(BaseModel):
    hour: str
    tweets: int
    terms: list[str] = Field(description="Stems. Empty if the event's terms were too rare.")


def hourly_terms(view: View, around: float | None, hours: int) -> list[HourTerms]:
    """For `hours` on each side of a time; by default, of the hour with most related tweets."""
    hour_of, definition = view.snapshot.created_at // HOUR, view.definition
    if around is None:
        timed = ~np.isnan(hour_of)
        if not timed.any():
            return []
        distinct, which = np.unique(hour_of[timed], return_inverse=True)
        around = HOUR * distinct[np.bincount(which, view.snapshot.text_score[timed]).argmax()]
    table = []
    for hour in range(int(around // HOUR) - hours, int(around // HOUR) + hours + 1):
        if (arrivals := view.snapshot.arrival[hour_of == hour]).size:
            corpus = sentences(view.texts(arrivals[:: len(arrivals) // _MOST_TWEETS + 1]))
            vectors = Vectors.train(corpus, definition.terms, definition.seed)
            terms = vectors.nearest(_TERMS) if vectors else []
            table.append(HourTerms(hour=iso(hour * HOUR), tweets=len(arrivals), terms=terms))
    return table
