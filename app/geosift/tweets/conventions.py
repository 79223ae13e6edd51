"""What a file may be unable to say about itself. Commands and routes share these options."""

import functools
import re
from datetime import UTC, datetime, tzinfo
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from geosift.options import ColumnChoices, by_field

_OFFSET = re.compile(r"(?:UTC)?([ +-])(\d\d?):?(\d\d)?")  # a URL turns + to a space


@functools.lru_cache
def zone_named(name: str | None) -> tzinfo:
    if not name or name.upper() == "UTC":
        return UTC
    try:
        if offset := _OFFSET.fullmatch(name):
            sign, hours, minutes = offset.groups("00")
            written = f"{sign.strip() or '+'}{hours:0>2}{minutes}"
            return datetime.strptime(written, "%z").tzinfo or UTC
        return ZoneInfo(name)
    except LookupError, ValueError, OSError:
        raise ValueError(f"{name[:40]!r} is unknown; write America/New_York or -05:00") from None


def _checked_zone(name: str) -> str:
    zone_named(name)
    return name


ZoneName = Annotated[str, AfterValidator(_checked_zone)]


class Conventions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    day_first: bool | None = Field(None, description="Whether 03/04/2017 is the 3rd of April.")
    timezone: ZoneName | None = Field(
        None, description="Of times that name none, as in America/New_York. By default UTC."
    )
    column: ColumnChoices = Field(
        [], description="A field's column, as in text=body; with no header, as in text=1."
    )

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.timezone)

    @property
    def chosen(self) -> dict[str, str]:
        return by_field(self.column)
