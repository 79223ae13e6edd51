"""An alert's words. A post's text must stay text in any chat, mail or page."""

import re
from collections.abc import Sequence

from geosift.events.reading.records import Record

# Look-alikes for whatever makes a mention, a link with a false label, markup or a line of its own.
_HARMLESS = str.maketrans("@<>[]`", "＠‹›［］'")
_PHONE = re.compile(
    r"""(?<!\w)(?:
        \+\d[\d ().-]{6,}\d                      # international
        | \(?\d{2,4}\)?[ .-]?\d{3,4}[ .-]?\d{4,5}  # with an area code
        | \d{3}-\d{4}
        | 0\d(?:[ .-]?\d){7,9}                   # European
    )(?!\d)""",
    re.VERBOSE,
)
_LONGEST_TEXT, _ROOM_FOR_THE_REST = 400, 30


def title(event: str, alert: str, of: str, count: int) -> str:
    what = {"tweets": "post", "incidents": "incident"}[of]
    return f"{event}, {alert}: {count:,} {what}{'s' * (count != 1)}"


def body(records: Sequence[Record], count: int, room: int, *, phone_numbers: bool) -> str:
    """As many of the records as fit. `count` includes those that are not given."""
    lines: list[str] = []
    room -= _ROOM_FOR_THE_REST * (count > 1)
    for record in records:
        line = _line(record, phone_numbers)
        if lines and len(line) > room:
            break
        lines.append(line[:room])
        room -= len(line) + 1
    rest = count - len(lines)
    return "\n".join([*lines, f"and {rest:,} more"] if rest else lines)


def _line(record: Record, phone_numbers: bool) -> str:
    """The place goes first, since a text message may have room for little else."""

    def words(name: str) -> str:
        text = " ".join(str(record.get(name) or "").split())
        return (text if phone_numbers else _PHONE.sub("(phone)", text))[:_LONGEST_TEXT]

    point = f"{record['lat']:.5f},{record['lon']:.5f}" if record["lat"] is not None else ""
    urgency = f"urgency {record['urgency']:.0f}" if record["urgency"] else ""
    about = filter(None, ["+".join(record["tags"]), urgency, words("mention"), point])
    author = f"{words('user')}, " if record.get("user") else ""
    name = f"incident {record['id']}" if "status" in record else f"{author}id {record['id']}"
    return " ".join(f"• {', '.join(about)}: “{words('text')}” ({name})".split()).translate(
        _HARMLESS
    )
