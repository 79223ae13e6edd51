"""What a user says about an event."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from geosift.options import Commas
from geosift.relevance.geo.functions import Function
from geosift.relevance.image.scorer import ImageScaling
from geosift.relevance.scale import Scaling
from geosift.relevance.text.hazards import Hazard
from geosift.relevance.text.word2vec import Formula

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300, pattern=r"\w")]


class Definition(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"terms": ["irma", "hurricane"], "hazard": "hurricane"}]},
    )

    terms: Annotated[list[Words], Commas] = Field(
        min_length=1, max_length=100, description="Words that mark a tweet as related."
    )
    hazard: Hazard = Hazard.GENERAL
    criteria: list[Words] = Field(
        [], max_length=100, description="Sentences that say what counts, in place of the hazard's."
    )
    text_model: Literal["semantic", "word2vec"] = "semantic"
    text_formula: Formula = Field(Formula.DP, description="For word2vec.")
    seed: int = Field(0, ge=0, lt=2**31, description="For word2vec.")
    geo_function: Function | None = Field(
        None, description="By default wind_rain/sqrt_distance; with no weather, wind/cbrt_distance."
    )
    geo_scaling: Scaling = Scaling.LOG
    geo_hours: int = Field(
        48, ge=0, le=240, description="Score the peak over this many past hours."
    )
    fetch_images: bool = Field(False, description="Download pictures from the tweets' URLs.")
    image_model: Annotated[str | None, BeforeValidator(lambda name: name or None)] = Field(
        None, description="One from `image train`. By default, zero-shot."
    )
    image_scaling: ImageScaling = Field("chance", description="`log` is the paper's.")
    region: str | None = Field(None, description="Locates tweets that have no geotag.")
    assume_local: bool = Field(False, description="Locate strangers' tweets too.")
    synthetic: bool = Field(False, description="Whether its tweets are generated.")
