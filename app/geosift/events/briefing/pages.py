"""A briefing as a printable page, or as Markdown."""

import base64
import math
import re
from typing import Literal
from urllib.parse import urlencode

import jinja2

from geosift.events.briefing.facts import Briefing
from geosift.relevance.tags import TAGS

Form = Literal["json", "html", "markdown"]
_WIDTH, _HEIGHT, _MARGIN, _KM_PER_DEGREE = 720, 420, 30, 111.2
_MARKUP = re.compile(r"([\\`*_\[\]<>|#~&!@:$])")


def render(briefing: Briefing, form: Form, viewer: str) -> str:
    """`viewer` is the URL that its links lead to."""
    if form == "json":
        return briefing.model_dump_json(indent=2)

    def link(**target: object) -> str:
        return f"{viewer}#{urlencode({'event': briefing.event} | target)}"

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["text"] = lambda text: _MARKUP.sub(r"\\\1", " ".join(str(text or "").split()))
    templates.filters["time"] = lambda time: f"{time:%Y-%m-%d %H:%M} UTC" if time else "unknown"
    drawn = _map(briefing)
    picture = drawn and base64.b64encode(templates.get_template("map.svg").render(drawn).encode())
    page = templates.get_template({"html": "page.html", "markdown": "page.md"}[form])
    return page.render(dict(briefing), link=link, map=picture and picture.decode())


def _map(briefing: Briefing) -> dict[str, object] | None:
    """The listed incidents on a plain ground, with north up. The urgent ones show their numbers."""
    every = {each.id: each for each in (*briefing.new, *briefing.urgent)}.values()
    placed = [
        (each, each.lat, each.lon)
        for each in every
        if each.lat is not None and each.lon is not None
    ]
    if not placed:
        return None
    _, first_lat, first_lon = placed[0]
    narrowing = math.cos(math.radians(first_lat))
    xs = [((lon - first_lon + 180) % 360 - 180) * narrowing * _KM_PER_DEGREE for *_, lon in placed]
    ys = [-lat * _KM_PER_DEGREE for _, lat, _ in placed]
    scale = min(
        (side - 2 * _MARGIN) / max(max(km) - min(km), 1)
        for side, km in ((_WIDTH, xs), (_HEIGHT, ys))
    )

    def pixels(km: list[float], side: int) -> list[int]:
        middle = (max(km) + min(km)) / 2
        return [round(side / 2 + (each - middle) * scale) for each in km]

    urgent = {each.id for each in briefing.urgent}
    tags = [next((tag for tag in TAGS if tag.name in each.tags), TAGS[-1]) for each, *_ in placed]
    labels = [each.id if each.id in urgent else "" for each, *_ in placed]
    dots = zip(pixels(xs, _WIDTH), pixels(ys, _HEIGHT), tags, labels, strict=True)
    bar_km = 10 ** math.floor(math.log10(_WIDTH / 3 / scale))
    return {
        "width": _WIDTH,
        "height": _HEIGHT,
        "dots": sorted(dots, key=lambda dot: bool(dot[-1])),
        "legend": [tag for tag in TAGS if tag in tags],
        "bar": (bar_km, round(bar_km * scale)),
    }
