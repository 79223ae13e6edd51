"""Reading content as if it were a user's file."""

import io
import json
from pathlib import Path

import openpyxl

from geosift.relevance.geo import track_files, weather_files
from geosift.settings import Settings
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.reading import read_tweets
from geosift.tweets.tally import Tally

SETTINGS = Settings()
CASES = Path(__file__).parent / "data" / "cases"  # invented inputs


def source(content, name="", encoding="utf-8"):
    content = content if isinstance(content, bytes) else content.encode()
    return InputFile(name, lambda: io.BytesIO(content), SETTINGS, encoding)


def read(content, encoding="utf-8", **conventions):
    return list(read_tweets([source(content, "", encoding)], Conventions(**conventions), Tally()))


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


def read_track(content, storm=None, **options):
    options = track_files.TrackOptions(storm=storm, **options)
    return track_files.read_track([source(content)], options, Tally())


def read_weather(content, name="", stations=(), **options):
    options, lists = weather_files.WeatherOptions(**options), list(map(source, stations))
    return weather_files.read_weather([source(content, name)], options, Tally(), lists)


def workbook(*sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()
