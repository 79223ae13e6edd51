"""Reading a track: HURDAT2, an ATCF b-deck, IBTrACS or a plain table."""

import itertools
from collections.abc import Iterable, Sequence

from pydantic import Field

from geosift.errors import InvalidInputError
from geosift.relevance.geo.formats import atcf, hurdat2, ibtracs
from geosift.relevance.geo.formats.storms import one_storm
from geosift.relevance.geo.track import Fix
from geosift.relevance.geo.units import WIND_COLUMNS, Measured, WindUnit, with_units
from geosift.relevance.geo.weather_files import PLACE_AND_TIME
from geosift.tweets.columns import Layout
from geosift.tweets.containers.header import MAX_TITLE_LINES
from geosift.tweets.content import Content
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.parsing import tidy_rows
from geosift.tweets.rows import Row
from geosift.tweets.tables import read_records
from geosift.tweets.tally import Tally

_UNSAVED = str.maketrans(";\t", ",,", '"')
_PRESSURE = {"pressure_mb": ("pressure_mb", "pressure_hpa")}
_LAYOUT = Layout(PLACE_AND_TIME | WIND_COLUMNS | _PRESSURE | ibtracs.COLUMNS, ("lat",))


class TrackOptions(Conventions):
    storm: str | None = Field(None, description="In a file of many: an id, or name and year.")
    wind_unit: WindUnit | None = Field(None, description="For a column named just `wind`.")


class _Row(Measured, Fix):
    pass


def read_track(files: Sequence[InputFile], options: TrackOptions, tally: Tally) -> list[Fix]:
    def read(_: InputFile, content: Content) -> Iterable[Row]:
        return with_units(tidy_rows(_rows(content, options), options), options.wind_unit)

    fixes: list[Fix] = [*read_records(files, read, _Row, tally)]
    points = {(fix.time, fix.lat, fix.lon) for fix in fixes}
    times = {fix.time for fix in fixes}
    if len(times) < 2:
        raise InvalidInputError("a track needs the storm's position at two times or more")
    if len(points) > 1.2 * len(times):  # a few may be corrections
        raise InvalidInputError("the track is in several places at once; keep one storm's rows")
    return fixes


def _as_published(line: str) -> str:
    """Undoes what a spreadsheet does to a file of bare commas."""
    return line.translate(_UNSAVED).upper()


def _rows(content: Content, options: TrackOptions) -> Iterable[Row]:
    head = list(map(_as_published, content.head(MAX_TITLE_LINES)))
    for form in (hurdat2, atcf):
        if form.holds(head):
            return one_storm(form.storms(map(_as_published, content.lines())), options.storm)
    rows = content.rows(_LAYOUT.choosing(options.chosen))
    first = list(itertools.islice(rows, MAX_TITLE_LINES))
    if any(map(ibtracs.holds, first)):
        return one_storm(ibtracs.storms(itertools.chain(first, rows)), options.storm)
    return itertools.chain(first, rows)
