"""What a map file may be unable to say about itself. Commands and routes share these options."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from geosift.options import Box, ColumnChoices, by_field


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class MapOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    bbox: Box | None = Field(None, description="W,S,E,N. What lies outside is left out of the map.")
    map_column: ColumnChoices = Field([], description="A field's column, as in name=LABEL.")
    crs: str | None = Field(
        None, pattern=r"^\w+:\w+$", description="Of files that name none, as in EPSG:2272."
    )
    credit: Annotated[list[str], BeforeValidator(_listed)] = Field(
        [], description="What the map's licence asks you to show."
    )

    @property
    def chosen(self) -> dict[str, str]:
        return by_field(self.map_column)
