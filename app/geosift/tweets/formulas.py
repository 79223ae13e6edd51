"""Keeping text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

_LOOKS_LIKE_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def escape(text: str) -> str:
    return "'" + text if _LOOKS_LIKE_FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text[:1] == "'" and _LOOKS_LIKE_FORMULA.match(text) else text
