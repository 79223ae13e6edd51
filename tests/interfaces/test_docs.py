from pathlib import Path

import click

from app.cli.main import geosift
from app.events.reading.records import COLUMNS
from app.settings import PREFIX, Settings

DOCS = "".join(path.read_text("utf-8") for path in Path(__file__).parents[2].glob("docs/*.md"))


def test_every_setting_is_documented():
    assert [name for name in Settings.model_fields if f"`{PREFIX}{name.upper()}`" not in DOCS] == []


def test_every_command_is_documented():
    for name, command in geosift.commands.items():
        row = next(line for line in DOCS.splitlines() if line.startswith(f"| `geosift {name}"))
        parts = command.commands if isinstance(command, click.Group) else {}
        assert [part for part in parts if f"{part}`" not in row] == []


def test_every_route_is_documented(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert [
        path for path in paths if f"{path.removeprefix('/v1/events/{name}')}`" not in DOCS
    ] == []


def test_every_field_of_a_scored_tweet_is_documented():
    assert [name for name in COLUMNS if f"`{name}`" not in DOCS] == []
