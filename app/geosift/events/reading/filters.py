"""A filter: conditions on a tweet, joined by AND. The command line and the routes share these."""

import re
import time
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from geosift.options import Box, Commas, Point
from geosift.relevance.tags import BITS, TAGS
from geosift.tweets.times import is_ambiguous, parse_time

SCORES = ("geo", "text", "user", "image")
_AGO = re.compile(r"(\d{1,6}(?:\.\d+)?)([mhd])")
_SECONDS = {"m": 60, "h": 3600, "d": 86_400}
_LOST_PLUS = re.compile(r"(?<=:\d\d) (?=\d\d:?\d\d$)")  # in a URL, a bare + becomes a space


def seconds_of(moment: str) -> float:
    """Since 1970, from a time or a span before now, such as 3h."""
    if ago := _AGO.fullmatch(moment):
        return time.time() - float(ago[1]) * _SECONDS[ago[2]]
    if is_ambiguous(moment):
        raise ValueError(f"{moment!r} could be either way round; write 2017-09-10T13:10:00Z")
    return parse_time(_LOST_PLUS.sub("+", moment)).timestamp()


def _moment(value: str) -> str:
    seconds_of(value)
    return value


Minimum = Annotated[float, Field(ge=0, le=100)]
Moment = Annotated[str, AfterValidator(_moment)]
if TYPE_CHECKING:
    TagName = str
else:
    TagName = Literal[*BITS]
Sort = Literal[
    "created_at", "-created_at", "geo_score", "-geo_score", "text_score", "-text_score",
    "user_score", "-user_score", "image_score", "-image_score", "urgency", "-urgency",
    "arrival", "-arrival",
]  # fmt: skip


class Conditions(BaseModel):
    """A minimum of 0 passes every tweet; a null score fails any higher one."""

    model_config = ConfigDict(extra="forbid")

    min_geo: Minimum | None = None
    min_text: Minimum | None = None
    min_user: Minimum | None = None
    min_image: Minimum | None = None
    min_urgency: Minimum | None = None
    tag: Annotated[list[TagName], Commas] | None = Field(None, description="Any of these.")
    min_chance: float | None = Field(
        None, gt=0, le=1, description="For `tag`: the least chance, in place of each tag's own cut."
    )
    q: str | None = Field(
        None,
        pattern=r"\w|^\s*$",
        max_length=500,
        description='Words, "phrases" and @authors, with OR and -minus.',
    )
    bbox: Box | None = Field(None, description="W,S,E,N.")
    near: Point | None = Field(None, description="LAT,LON.")
    within_km: float | None = Field(None, gt=0, le=20_100, description="Of `near`; 10 by default.")
    since: Moment | None = Field(None, description="ISO 8601, or before now, as in 3h, 30m or 2d.")
    until: Moment | None = Field(None, description="Like `since`; exclusive.")
    location_source: (
        Annotated[list[Literal["geotag", "mention", "place", "predicted", "none"]], Commas] | None
    ) = None
    automated: bool | None = Field(None, description="Only template posts, or none of them.")
    duplicates: bool | None = Field(None, description="false leaves out retweets and near copies.")

    def given(self) -> dict[str, Any]:
        return self.model_dump(include=set(Conditions.model_fields), exclude_none=True)


class Filter(Conditions):
    model_config = ConfigDict(json_schema_extra={"examples": [{"filter": "impact", "since": "3h"}]})

    filter: str | None = Field(
        None, description="A built-in or saved filter. Other conditions replace its own."
    )


class Listing(Filter):
    sort: Sort = Field("-created_at", description="With - for descending. Nulls come last.")
    limit: int | None = Field(None, ge=0, description="For a page, 100 by default; else all.")


BUILT_IN = {
    "related": Conditions(min_text=50),
    "impact": Conditions(
        min_text=50, tag=[tag.name for tag in TAGS if tag.is_impact], duplicates=False
    ),
    "paper": Conditions(min_text=30, min_geo=50, min_user=85, min_image=85),
}
