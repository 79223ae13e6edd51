"""What only one tool does to its fields. Each function gives those that it changes."""

import ast
import re
from typing import Any

from geosift.tweets.networks.nested import Json, box_of, dig, reposted
from geosift.tweets.values import literal

_STATUS = re.compile(r"(?:twitter|x)\.com/(?:#!/)?(?:i/web|(\w+))/status(?:es)?/(\d+)")
_PROFILE = re.compile(r"(?:twitter|x)\.com/(\w+)/?$")
_R_CHARACTER = re.compile(r"<U\+(00(?:0[0-9A-F]|10)[0-9A-F]{4}|[0-9A-F]{4})>")
_R_BYTES = re.compile(r"(?:<(?:[c-f][0-9a-f])>)(?:<(?:U\+00)?[89a-fA-F][0-9a-fA-F]>)+")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
PYTHON_BYTES = re.compile(r"""b'(?:[^'\\]|\\.)*'|b"(?:[^"\\]|\\.)*\"""")


def ids_from_links(fields: Json, _: Json) -> Json:
    status, profile = (
        _STATUS.search(str(fields.get("id"))),
        _PROFILE.search(str(fields.get("user"))),
    )
    changed: Json = {"id": status[2]} if status else {}
    return changed | ({"user": profile[1]} if profile else {})


def month_first(fields: Json, _: Json) -> Json:
    return {"day_first": False}


def python_bytes(text: Any) -> Any:
    """A script that writes `text.encode()` to a table leaves b'...' and escapes."""
    try:
        return (
            ast.literal_eval(text).decode(errors="replace")
            if PYTHON_BYTES.fullmatch(text)
            else text
        )
    except TypeError, ValueError, SyntaxError:
        return text


def from_r(fields: Json, row: Json) -> Json:
    """R on Windows spells out what its locale lacks, and rtweet guards ids with an x."""

    def from_bytes(found: re.Match[str]) -> str:
        content = bytes.fromhex(re.sub(r"U\+00|[<>]", "", found[0]))
        try:
            halves = content.decode(errors="surrogatepass")
            return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        except UnicodeError:
            return found[0]

    changed = {
        name: str(fields[name]).removeprefix("x") for name in ("id", "user_id") if fields.get(name)
    }
    if isinstance(text := fields.get("text"), str):
        changed["text"] = _R_CHARACTER.sub(
            lambda found: chr(int(found[1], 16)), _R_BYTES.sub(from_bytes, text)
        )
    corners = [float(each) for each in _NUMBER.findall(str(row.get("bbox_coords")))]
    if len(corners) == 8:  # four longitudes, then four latitudes
        changed["place_bbox"] = box_of([list(zip(corners[:4], corners[4:], strict=True))])  # type: ignore[assignment]
    if str(row.get("is_retweet")).lower() == "true":
        return changed | _as_retweet(row.get("retweet_screen_name"), changed.get("text"))
    return changed


def from_twarc(fields: Json, row: Json) -> Json:
    """It puts the original's text in a retweet's place."""
    is_retweet = row.get("tweet_type") == "retweet"
    return (
        _as_retweet(row.get("retweet_or_quote_screen_name"), fields.get("text"))
        if is_retweet
        else {}
    )


def from_gnip(fields: Json, row: Json) -> Json:
    """Its ids are the ends of longer names."""
    changed = {
        name: str(fields[name]).rpartition(":")[2] for name in ("id", "user_id") if fields.get(name)
    }
    changed["place_bbox"] = box_of(literal(str(fields.get("place_bbox"))))  # type: ignore[assignment]
    if row.get("verb") != "share":
        return changed
    original = dig(row, "object", "long_object", "body") or dig(row, "object", "body")
    author = dig(row, "object", "actor", "preferredUsername")
    return changed | _as_retweet(author, original if author and original else fields.get("text"))


def from_reddit(fields: Json, row: Json) -> Json:
    parts = (row.get(name) for name in ("title", "selftext", "body"))
    gone = ("[deleted]", "[removed]")
    text = "\n\n".join(
        part for part in parts if part and isinstance(part, str) and part not in gone
    )
    return {"text": text} | ({"user": None} if fields.get("user") in gone else {})


def from_telegram(fields: Json, row: Json) -> Json:
    """A text with links or emphasis is a list of pieces, and each chat numbers its own messages."""
    pieces = text if isinstance(text := fields.get("text"), list) else [text]
    words = "".join(
        str(dig(each, "text") if isinstance(each, dict) else each or "") for each in pieces
    )
    return {"text": words} | (
        {"id": f"{row['chat_id']}/{row.get('id')}"} if row.get("chat_id") else {}
    )


def from_new_york(fields: Json, row: Json) -> Json:
    """Its rows have no words of the caller's, only a kind and a subkind."""
    kinds = (
        row[name] for name in row if re.match(r"complaint.?type|descriptor$|problem", name, re.I)
    )
    return {"text": ": ".join(map(str, filter(None, kinds))), "day_first": False}


def _as_retweet(author: Any, text: Any) -> Json:
    is_credited = str(text).startswith("RT @") or author in ("", "NA")
    return reposted(None if is_credited else author, text) | {"lat_lon": None, "lon_lat": None}
