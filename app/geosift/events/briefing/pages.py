"""A briefing as a printable page, or as Markdown."""

import base64
import re
from typing import Literal
from urllib.parse import urlencode

import jinja2

from geosift.events.briefing.facts import Briefing
from geosift.events.briefing.sketch import sketch

Form = Literal["json", "html", "markdown"]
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
    templates.filters["time"] = lambda time: (
        f"{time.astimezone(briefing.until.tzinfo):%Y-%m-%d %H:%M %Z}" if time else "unknown"
    )
    drawn = sketch(briefing, with_streets=form == "html")
    picture = drawn and base64.b64encode(templates.get_template("map.svg").render(drawn).encode())
    page = templates.get_template({"html": "page.html", "markdown": "page.md"}[form])
    return page.render(dict(briefing), link=link, map=picture and picture.decode())
