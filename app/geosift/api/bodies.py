"""A request's body, read as tweets, a file or one JSON object."""

import functools
import io
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Self
from urllib.parse import urlencode

from fastapi import Depends, Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import State

from geosift.api.media import KINDS, declared
from geosift.api.receiving import Unpacker, read_body
from geosift.errors import InvalidInputError, TooLargeError, describe
from geosift.geolocation.options import LocateOptions, SearchOptions
from geosift.settings import Settings
from geosift.tweets.columns import TWEETS
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.parsing import parse_rows
from geosift.tweets.reading import without_withdrawn
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from geosift.tweets.tally import Tally

_OPTIONS = {*LocateOptions.model_fields, *SearchOptions.model_fields}
_USUAL_COLUMNS = {"region", "index"}


@dataclass(frozen=True)
class Body:
    content: bytes
    media_type: str | None  # None if the content must tell
    charset: str
    settings: Settings
    unpacker: Unpacker
    state: State  # the request's; the reply gets any `headers` that it has

    @classmethod
    async def of(cls, request: Request) -> Self:
        settings, (media_type, charset) = (
            request.app.state.space.settings,
            declared(request.headers),
        )
        unpacker = Unpacker(settings, request.state.hold)
        return cls(await read_body(request), media_type, charset, settings, unpacker, request.state)

    @property
    def is_plain(self) -> bool:
        """Whether it is surely not packed."""
        return self.content.startswith((b"{", b"["))

    @functools.cached_property
    def file(self) -> InputFile:
        """Unpacked, and within the limit."""
        content = self.content if self.is_plain else self.unpacker.unpacked(self.content)
        return InputFile(
            "", lambda: io.BytesIO(content), self.settings, self.charset, is_packed=False
        )

    def parse[M: BaseModel](self, model: type[M]) -> M:
        with self.file.open() as content:
            text = "".join(content.pieces())
        try:
            return model.model_validate_json(text.encode(errors="replace"))
        except ValidationError as invalid:
            raise InvalidInputError(describe(invalid.errors())) from None

    def stream(self, conventions: Conventions) -> Iterator[Row]:
        """Notices included."""
        most, layout = self.settings.max_batch, TWEETS.choosing(conventions.chosen)
        with self.file.open() as content:
            found = content.rows(layout, KINDS.get(self.media_type or ""))
            bounded = self.unpacker.bounded(found) if content.is_binary else found
            rows = list(itertools.islice(bounded, most + 1))
        if len(rows) > most:
            raise TooLargeError(
                f"the batch has more than {most:,} tweets; split it, or raise GEOSIFT_MAX_BATCH"
            )
        _refuse_options(rows[0].page_keys if rows else (), _OPTIONS)
        if understood := rows and rows[0].understanding:
            self.state.headers = {
                "x-geosift-columns": urlencode(understood.columns)[:2_000],
                "x-geosift-unused": urlencode(understood.unused)[:2_000],
            }
        tally = Tally()
        for row in rows:
            if row.notice:
                tally.withdrawals.obey(row.notice)
        return without_withdrawn(parse_rows(_let_go(rows), conventions, self.settings), tally)

    def rows(self, conventions: Conventions) -> Iterator[Row]:
        return (row for row in self.stream(conventions) if not row.notice)

    def tweet(self, conventions: Conventions) -> Tweet:
        rows = list(itertools.islice(self.rows(conventions), 2))
        if len(rows) != 1:
            raise InvalidInputError("send one tweet; for several, use /v1/geolocate/batch")
        _refuse_options(rows[0].columns, _OPTIONS - _USUAL_COLUMNS)
        if not rows[0].tweet:
            raise InvalidInputError(rows[0].error)
        return rows[0].tweet


Sent = Annotated[Body, Depends(Body.of)]


def _refuse_options(keys: Iterable[str], options: set[str]) -> None:
    """They would be ignored."""
    if misplaced := sorted(options.intersection(keys)):
        raise InvalidInputError(f"{misplaced[0]}: is a query parameter, not a part of the body")


def _let_go(rows: list[Row]) -> Iterator[Row]:
    """Freeing a large batch all at once would hold up every other request."""
    rows.reverse()
    while rows:
        yield rows.pop()
