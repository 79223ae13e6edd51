"""Words, "phrases" and @authors, joined as in a search engine: by AND, OR, minus and brackets.

OR binds tighter than AND. No query is malformed: what is left open closes at the end.
"""

import functools
import operator
import re
from collections import deque
from collections.abc import Callable

from geosift.events.search import tokens
from geosift_indexing.columns import Mask

type Find = Callable[[tokens.Tokens], Mask]  # which tweets have this run of tokens

_PART = re.compile(r'-(?=[^\s)-])|[()]|"[^"]*"?|[^\s()"]+')
_QUOTES = str.maketrans("“”„«»", '"""""')
_DEEPEST = 20


def matching(query: str, find: Find) -> Mask | None:
    """None if the query names nothing to look for."""
    return _all(deque(_PART.findall(query.translate(_QUOTES))), functools.cache(find), depth=0)


def _all(parts: deque[str], find: Find, depth: int) -> Mask | None:
    found = []
    while parts and not (depth and parts[0] == ")"):
        choices = [_one(parts, find, depth)]
        while len(parts) > 1 and parts[0] == "OR":
            parts.popleft()
            choices.append(_one(parts, find, depth))
        found.append(_joined(operator.or_, choices))
    return _joined(operator.and_, found)


def _one(parts: deque[str], find: Find, depth: int) -> Mask | None:
    part = parts.popleft()
    if part in ("-", "NOT") and parts:
        found = _one(parts, find, depth)
        return None if found is None else ~found
    if part == "(" and depth < _DEEPEST:
        found = _all(parts, find, depth + 1)
        if parts:
            parts.popleft()
        return found
    if part == "AND" and parts:
        return None
    if part.startswith("@") and (name := part[1:].rstrip(",.:;!?")):
        return find((tokens.of_author(name),))
    return _joined(operator.or_, [find(way) for way in tokens.ways_to_find(part)])


def _joined(how: Callable[[Mask, Mask], Mask], masks: list[Mask | None]) -> Mask | None:
    given = [mask for mask in masks if mask is not None]
    return functools.reduce(how, given) if given else None
