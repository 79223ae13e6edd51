"""How far several raters agree on which tweets are related."""

import itertools
from statistics import fmean

import orjson
import sqlalchemy as sa
from pydantic import BaseModel, Field

from geosift.events.storage.schema import tweets


class Pair(BaseModel):
    raters: tuple[str, str]
    tweets: int = Field(description="That both have marked.")
    kappa: float | None = Field(description="Cohen's. Null if both gave one answer throughout.")


class Difference(BaseModel):
    id: str
    text: str
    marks: dict[str, bool]


class Agreement(BaseModel):
    kappa: float | None = Field(description="Light's: the mean of the pairs' own.")
    raters: dict[str, int] = Field(description="How many tweets each has marked.")
    pairs: list[Pair]
    differences: list[Difference]


def agreement(connection: sa.Connection) -> Agreement:
    query = sa.select(*tweets.c["id", "text", "marks"]).where(tweets.c.marks.is_not(None))
    said: dict[str, dict[str, bool]] = {}
    differences = []
    for key, text, stored in connection.execute(query.order_by(tweets.c.arrival)):
        for rater, related in (marks := orjson.loads(stored)).items():
            said.setdefault(rater, {})[key] = related
        if len(set(marks.values())) > 1:
            differences.append(Difference(id=key, text=text, marks=marks))
    pairs = []
    for one, other in itertools.combinations(sorted(said), 2):
        if both := [(said[one][key], said[other][key]) for key in said[one].keys() & said[other]]:
            pairs.append(Pair(raters=(one, other), tweets=len(both), kappa=_cohens_kappa(both)))
    kappas = [pair.kappa for pair in pairs if pair.kappa is not None]
    return Agreement(
        kappa=fmean(kappas) if kappas else None,
        raters={rater: len(marks) for rater, marks in said.items()},
        pairs=pairs,
        differences=differences,
    )


def _cohens_kappa(answers: list[tuple[bool, bool]]) -> float | None:
    first, second = map(fmean, zip(*answers, strict=True))
    by_chance = first * second + (1 - first) * (1 - second)
    observed = fmean(one == other for one, other in answers)
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None
