"""Server-sent events, as Mastodon streams them."""

import json
import re
from collections.abc import Iterable, Iterator

OPENS_EVENTS = re.compile(r"event: ?[\w.]+\s*$|:(\)|thump)?\s*$")


def as_json_lines(lines: Iterable[str]) -> Iterator[str]:
    """In the form that Mastodon's WebSocket has. Each other line becomes a blank one."""
    event = ""
    for line in lines:
        name, _, value = line.partition(":")
        event = value.strip() if name == "event" else event
        message = {"stream": [], "event": event, "payload": value.strip()}
        yield json.dumps(message) if name == "data" else "\n"
