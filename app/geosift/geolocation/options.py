"""What a caller may ask of a region. The command line and the routes share these."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from geosift.geolocation.method import MAX_TOP_N, Method
from geosift_indexing.similarities import Similarity

MIN_CONFIDENCE = 0.5
TopN = Annotated[int, Field(ge=1, le=MAX_TOP_N)]


class RegionOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    region: str | None = Field(None, description="Optional when there is only one.")


class LocateOptions(RegionOptions):
    method: Method | None = Field(
        None, description="`ranked`; or `vote`, if `top_n`, `min_share` or `similarity` is given."
    )
    top_n: TopN | None = Field(None, description="How many hits vote; 3 by default.")
    min_share: float | None = Field(
        None, ge=0, le=1, description="The share of hits that `vote` needs; over half by default."
    )
    similarity: Similarity | None = Field(
        None, description="`idf` by default for `vote`, `lmd` for `baseline`."
    )
    min_confidence: float | None = Field(
        None, ge=0, le=1, description="`ranked` abstains below this; 0.5 by default."
    )
    explain: bool = Field(False, description="Add the evidence behind each answer.")
    prefer_geotag: bool = Field(False, description="Return a tweet's own geotag if it has one.")

    @property
    def chosen_method(self) -> Method:
        is_about_votes = self.top_n or self.similarity or self.min_share is not None
        return self.method or (Method.VOTE if is_about_votes else Method.RANKED)

    @property
    def least_confidence(self) -> float:
        return MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence

    @model_validator(mode="after")
    def _refuse_what_would_be_ignored(self) -> Self:
        applies_to = {
            "top_n": [Method.VOTE],
            "min_share": [Method.VOTE],
            "similarity": [Method.VOTE, Method.BASELINE],
            "min_confidence": [Method.RANKED],
        }
        for name, methods in applies_to.items():
            if getattr(self, name) and self.chosen_method not in methods:
                raise ValueError(
                    f"{name}: applies to method {' or '.join(methods)}, not {self.chosen_method}"
                )
        return self


class SearchOptions(RegionOptions):
    index: Literal["tweets", "cells"] = "tweets"
    top_n: TopN = 10
    similarity: Similarity | None = Field(
        None, description="`idf` by default for tweets, `lmd` for cells."
    )
