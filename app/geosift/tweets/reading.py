"""The one reader behind every command and route that takes tweets."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache

from geosift.errors import InvalidInputError
from geosift.tweets import times
from geosift.tweets.columns import TWEETS
from geosift.tweets.containers.json_text import read_json_lines
from geosift.tweets.content import Content, Kind
from geosift.tweets.conventions import Conventions
from geosift.tweets.fields import with_fields
from geosift.tweets.input_files import InputFile
from geosift.tweets.networks.twitter import with_includes
from geosift.tweets.notices import Notice, may_hold_notice
from geosift.tweets.parsing import parse_rows
from geosift.tweets.rows import Row
from geosift.tweets.tally import Tally

_USERS = re.compile(r"\busers_(?=\d*\.json$)")
_ALIASES_KEPT = 100_000  # an event knows the older ones
_LONGEST_TELLTALE = 200  # bytes
_LINES_AT_ONCE = 16


def read_tweets(
    files: Sequence[InputFile],
    conventions: Conventions,
    tally: Tally,
    image_dir: Path | None = None,
) -> Iterator[Row]:
    """The rows in order, each with a tweet, an error or a notice."""
    layout = TWEETS.choosing(conventions.chosen)
    for file in files:
        if (
            not file.is_pipe and not file.is_skimmed
        ):  # a notice comes after its tweet, so look ahead
            with contextlib.suppress(InvalidInputError):
                for notice in _notices(file):
                    tally.withdrawals.obey(notice)

    # academictwitteR saves a page's tweets as data_N.json, and their authors as users_N.json.
    named = {_USERS.sub("data_", file.name): file for file in files if _USERS.search(file.name)}
    includes = {file.name: named[file.name] for file in files if file.name in named}
    files = [file for file in files if file not in includes.values()]

    def read(file: InputFile, content: Content) -> Iterator[Row]:
        folder = image_dir or (file.path.parent if file.path else Path())
        own = replace(layout, takes_lines=False) if file.is_found else layout  # it may be a read-me
        rows, may_lack_zone = content.rows(own), not conventions.timezone
        if file.name in includes:
            rows = with_fields(_joined(content.columns(own), includes[file.name]), own)
        for row in parse_rows(rows, conventions, file.limits, is_live=file.is_pipe):
            row.folder = folder
            if may_lack_zone and row.tweet and row.tweet.created_at:
                tally.lacks_zone, may_lack_zone = tally.lacks_zone or _lacks_zone(row), False
            yield row

    return without_withdrawn(tally.counting(files, read), tally)


def _lacks_zone(row: Row) -> bool:
    columns = row.understanding.columns if row.understanding else {}
    date, clock = (row.columns.get(columns.get(field, "")) for field in ("created_at", "clock"))
    return "is_utc" not in row.fields and times.is_local(times.with_clock(date, str(clock)))


def _joined(rows: Iterable[Row], includes: InputFile) -> Iterator[Row]:
    with includes.open() as content:
        text = "".join(content.lines())
    try:
        page, rows = json.loads(text), list(rows)
    except ValueError, RecursionError:
        raise InvalidInputError(f"{includes.name} is not valid JSON") from None
    for row, whole in zip(rows, with_includes([row.columns for row in rows], page), strict=True):
        yield replace(row, columns=whole)


def without_withdrawn(rows: Iterable[Row], tally: Tally) -> Iterator[Row]:
    ids_by_alias: LRUCache[str, str] = LRUCache(_ALIASES_KEPT)
    for row in rows:
        tally.understand(row)
        if row.tweet:
            if row.alias:
                ids_by_alias[row.alias] = row.tweet.key
            row.tweet = tally.withdrawals.admitted(row.tweet, row.alias)
            if not row.tweet:
                tally.removed += 1
                continue
            tally.damaged_ids += row.tweet.has_damaged_id
            tally.undated += row.is_undated
            tally.trimmed += row.is_trimmed
        elif row.notice:
            if key := ids_by_alias.get(row.notice.subject):
                row.notice = replace(row.notice, subject=key)
            tally.withdrawals.obey(row.notice)
            tally.private += "is_private" in row.fields
        yield row


def _notices(file: InputFile) -> Iterator[Notice]:
    with file.open() as content:
        kind = content.kind()
    is_json = kind in (Kind.JSON, Kind.JSON_LINES)
    if kind is Kind.SERVER_EVENTS or (is_json and _may_hold_notices(file)):
        with file.open() as content:
            lines = _with_telltales(content.lines())
            some = with_fields(read_json_lines(lines, file.limits), TWEETS)
            rows = some if kind is Kind.JSON_LINES else content.rows(TWEETS)
            yield from (row.notice for row in rows if row.notice)


def _with_telltales(lines: Iterable[str]) -> Iterator[str]:
    """Many lines are looked at together first, since few have one."""
    for some in itertools.batched(lines, _LINES_AT_ONCE):
        if may_hold_notice("".join(some).encode(errors="replace")):
            yield from (each for each in some if may_hold_notice(each.encode(errors="replace")))


def _may_hold_notices(file: InputFile) -> bool:
    """A look at the bytes is far quicker than decoding them. Those of UTF-16 have zeros."""
    with file.unpacked() as stream:
        edge = b""
        while block := stream.read1(2**20):
            if may_hold_notice(edge + block) or b"\0" in block:
                return True
            edge = block[-_LONGEST_TELLTALE:]
    return False
