"""A mention as users see it, on a location and on a scored tweet."""

from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from geosift.places.kinds import Kind

if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[*(kind.label for kind in Kind)]


class MentionFields(BaseModel):
    mention: str | None = Field(description="The most precise place that it names, as written.")
    mention_kind: KindName | None
    mention_lat: float | None = Field(description="Null if no map resolves the mention.")
    mention_lon: float | None
    mention_radius_km: float | None
