"""A filter's result in numbers: what passes, and what each minimum removes."""

import numpy as np
from pydantic import BaseModel, Field

from geosift.events.reading.filters import SCORES
from geosift.events.reading.matching import all_of
from geosift.events.reading.records import iso
from geosift.events.reading.snapshot import Snapshot
from geosift.relevance.tags import BITS
from geosift_indexing.columns import HOUR, Mask

_BINS, _MOST_STEPS = 20, 1_000


class Removed(BaseModel):
    failed: int = Field(description="Scored under the minimum.")
    null: int = Field(description="Not scored.")


class Step(BaseModel):
    start: str
    count: int


class Summary(BaseModel):
    total: int = Field(description="Tweets that pass.")
    stored: int
    removed: dict[str, Removed] = Field(
        description="By each minimum alone, from all stored tweets."
    )
    histograms: dict[str, list[int]] = Field(
        description="Each score in steps of 5, over the tweets that meet every other condition."
    )
    tags: dict[str, int]
    timeline: list[Step] = Field(description="Steps with no tweets are left out.")
    timeline_hours: int = Field(description="The length of a step.")
    hint: str | None = Field(None, description="If nothing passes: which condition is to blame.")


def summarise(snapshot: Snapshot, found: dict[str, Mask]) -> Summary:
    passing, removed, histograms = all_of(snapshot, found), {}, {}
    for score in SCORES:
        values, name = getattr(snapshot, f"{score}_score"), f"min_{score}"
        is_null = np.isnan(values)
        shown = values[all_of(snapshot, found, but=name) & ~is_null]
        bins = np.minimum(shown * (_BINS / 100), _BINS - 1).astype(int)
        histograms[score] = np.bincount(bins, minlength=_BINS).tolist()
        null, failing = (int(is_null.sum()), int((~found[name]).sum())) if name in found else (0, 0)
        removed[score] = Removed(failed=failing - null, null=null)

    times = snapshot.created_at[passing & ~np.isnan(snapshot.created_at)]
    hours = int(np.ptp(times) / HOUR / _MOST_STEPS) + 1 if times.size else 1
    steps, counts = np.unique((times / (hours * HOUR)).astype(int), return_counts=True)
    tags = snapshot.tags[passing].astype(int)
    return Summary(
        total=int(passing.sum()),
        stored=len(snapshot),
        removed=removed,
        histograms=histograms,
        tags={name: int(np.count_nonzero(tags & bit)) for name, bit in BITS.items()},
        timeline=[
            Step(start=iso(step * hours * HOUR), count=count)
            for step, count in zip(steps.tolist(), counts.tolist(), strict=True)
        ],
        timeline_hours=hours,
    )


def why_empty(snapshot: Snapshot, found: dict[str, Mask]) -> str:
    if not len(snapshot):
        return "The event has no tweets yet."
    causes = []
    for name, mask in found.items():
        if not mask.any():
            values = getattr(snapshot, f"{name.removeprefix('min_')}_score", None)
            nulls = 0 if values is None else int(np.isnan(values).sum())
            causes.append(name + (f" ({nulls:,} tweets have no such score)" if nulls else ""))
    if causes:
        return f"No tweet passes {', nor '.join(causes)}."
    relief = {name: int(all_of(snapshot, found, but=name).sum()) for name in found}
    best = max(relief, key=relief.__getitem__)
    return "No tweet meets all the conditions together." + (
        f" Without {best}, {relief[best]:,} would." if relief[best] else ""
    )
