import re
from pathlib import Path

import click

from geosift.cli.main import geosift
from geosift.events.reading.records import COLUMNS
from geosift.settings import PREFIX, Settings

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
DOCS = "".join(PAGES.values())


def test_every_setting_is_documented_and_no_other():
    settings = {PREFIX + name.upper() for name in Settings.model_fields}
    assert set(re.findall(rf"`({PREFIX}\w+)`", DOCS)) == settings


def test_every_command_is_documented():
    for name, command in geosift.commands.items():
        row = next(line for line in DOCS.splitlines() if line.startswith(f"| `geosift {name}"))
        parts = command.commands if isinstance(command, click.Group) else {}
        assert [part for part in parts if f"{part}`" not in row] == []


def test_every_route_is_documented(client):
    rows = [line for line in PAGES[ROOT / "docs/api.md"].splitlines() if line.startswith("| `")]
    first_cells = [row.split("|")[1] for row in rows]

    def is_listed(method, path):
        short = re.escape(path.removeprefix("/v1/events/{name}") or path)
        return any(method in cell and re.search(rf"[` ]{short}`", cell) for cell in first_cells)

    paths = client.get("/openapi.json").json()["paths"]
    routes = [(method.upper(), path) for path, methods in paths.items() for method in methods]
    assert [route for route in routes if not is_listed(*route)] == []


def test_every_field_of_a_scored_tweet_is_documented():
    assert [name for name in COLUMNS if f"`{name}`" not in DOCS] == []


def test_every_link_leads_to_a_file_and_a_heading():
    def headings(text):
        titles = re.findall(r"^#+ (.*)", text, re.M)
        return {"", *(re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles)}

    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            assert target.exists(), (page.name, name)
            assert anchor in headings(PAGES.get(target, "")), (page.name, name, anchor)


def test_every_module_that_is_named_exists():
    roots = (".", "app", "indexing", "app/geosift")
    names = re.findall(r"`(\w+/[\w/]+\.(?:py|js))`", DOCS)
    assert [n for n in names if not any((ROOT / root / n).exists() for root in roots)] == []
