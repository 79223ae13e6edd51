"""Plain text from HTML, which may be a stranger's."""

import html
import re
from html.parser import HTMLParser

# No character has such a number, and Python refuses to read one with thousands of digits.
_ENDLESS_REFERENCE = re.compile(r"&(?=#\d{20})")


def unescaped(text: str) -> str:
    """With &amp; and its kind as the characters that they stand for."""
    return html.unescape(_ENDLESS_REFERENCE.sub("&amp;", text)) if "&" in text else text


def without_tags(content: str) -> str:
    words = _Words()
    words.feed(_ENDLESS_REFERENCE.sub("&amp;", content))
    words.close()
    return "".join(words.parts).strip()


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts.append({"p": "\n\n", "br": "\n", "li": "\n"}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.parts.append(data)
