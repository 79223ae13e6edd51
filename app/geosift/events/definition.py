"""What a user says about an event."""

import re
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)

from geosift.options import Commas
from geosift.relevance.geo.functions import Function
from geosift.relevance.image.scorer import ImageScaling
from geosift.relevance.scale import Scaling
from geosift.relevance.text.hazards import Hazard
from geosift.relevance.text.word2vec import Formula

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300, pattern=r"\w")]
FOLLOWING = frozenset({"bluesky", "mastodon", "follow_storm", "follow_weather"})
_SERVER = re.compile(r"(https?://)?([a-z\d.-]{1,253}|\[[\da-f:.]+\])(:\d{1,5})?")


def _server_url(given: str) -> str:
    if not (found := _SERVER.fullmatch(url := given.lower().removesuffix("/"))):
        raise ValueError("write a server's name, such as mastodon.social")
    return url if found[1] else f"https://{url}"


Server = Annotated[str, AfterValidator(_server_url)]
StormId = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z]{2}[0-9]{6}$")]
_BLANK_IS_NONE = BeforeValidator(lambda name: name or None)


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
    image_model: Annotated[str | None, _BLANK_IS_NONE] = Field(
        None, description="One from `image train`. By default, zero-shot."
    )
    image_scaling: ImageScaling = Field("chance", description="`log` is the paper's.")
    region: str | None = Field(None, description="Locates tweets that have no geotag.")
    assume_local: bool = Field(False, description="Locate strangers' tweets too.")
    synthetic: bool = Field(False, description="Whether its tweets are generated.")
    bluesky: bool = Field(False, description="Follow Bluesky for posts with the terms.")
    mastodon: Annotated[list[Server], Commas] = Field(
        [], max_length=20, description="Servers on which to follow the terms as hashtags."
    )
    follow_storm: Annotated[StormId | None, _BLANK_IS_NONE] = Field(
        None, description="Follow the NHC's track and forecast of this storm, such as al112017."
    )
    follow_weather: bool = Field(False, description="Follow the weather stations around it.")

    @property
    def hashtags(self) -> list[str]:
        return list(dict.fromkeys(re.sub(r"\W", "", term).lower() for term in self.terms))

    @property
    def source_names(self) -> list[str]:
        """Each is a kind of source, then its arguments, with spaces between."""
        return [
            *(["bluesky", "bluesky-profiles"] if self.bluesky else []),
            *(f"mastodon {url} #{tag}" for url in self.mastodon for tag in self.hashtags),
            *([f"nhc {self.follow_storm}"] if self.follow_storm else []),
            *(["weather"] if self.follow_weather else []),
        ]
