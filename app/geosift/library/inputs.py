"""Tweets as a caller gives them: files, texts, objects or a DataFrame."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict

from pydantic import BaseModel

from geosift.errors import InvalidInputError, validated
from geosift.library.frames import Frame, frame_of, library_of, records_in
from geosift.progress import counting
from geosift.settings import Settings
from geosift.tweets.columns import TWEETS
from geosift.tweets.conventions import Conventions
from geosift.tweets.fields import with_fields
from geosift.tweets.guessing import SAMPLE_ROWS, cells_of, text_columns
from geosift.tweets.input_files import READABLE, InputFile, files_at
from geosift.tweets.networks.envelopes import rows_in
from geosift.tweets.notices import Notice
from geosift.tweets.parsing import parse_rows
from geosift.tweets.pipes import has_pipe
from geosift.tweets.reading import read_tweets, without_withdrawn
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from geosift.tweets.tally import Tally
from geosift.tweets.writing import Columns, Record

if TYPE_CHECKING:
    from geosift.places.maps.features import Features
    from geosift.places.maps.options import MapOptions

type File = str | os.PathLike[str]
type Files = File | Sequence[File]
type Names = str | int | Iterable[str | int]
type One = str | Mapping[str, Any] | BaseModel
type Tweets = One | File | Iterable[One | File] | Frame
type Note = Callable[[str], None]


class Reading(TypedDict, total=False):
    """What a table may be unable to say about itself."""

    encoding: str
    day_first: bool | None
    timezone: str | None
    column: Mapping[str, str] | Sequence[str]  # {"text": "body"} or ["text=body"]


class MapChoices(Reading, total=False):
    """`MapOptions` describes them."""

    bbox: str | Sequence[float] | None
    map_column: Mapping[str, str] | Sequence[str]
    crs: str | None
    credit: str | Sequence[str]


def listed(items: Files | Names) -> list[str]:
    """From one, or any number."""
    return [str(items)] if isinstance(items, str | int | os.PathLike) else list(map(str, items))


def paths_in(tweets: Tweets) -> list[str] | None:
    """None unless it is files. A string is a file if it is a path to one, or is named like one."""
    items = tweets if isinstance(tweets, list | tuple) else [tweets]
    return list(map(str, items)) if items and all(map(_is_file, items)) else None


def is_live(tweets: Tweets) -> bool:
    return has_pipe(paths_in(tweets) or ())


@dataclass(frozen=True)
class Reader:
    """Reads with a progress bar, and then notes what it could not read."""

    settings: Settings
    note: Note
    conventions: Conventions
    encoding: str

    @classmethod
    def of(cls, settings: Settings, note: Note, reading: Reading) -> Self:
        choices: dict[str, Any] = dict(reading)
        encoding = choices.pop("encoding", "utf-8")
        return cls(settings, note, validated(Conventions, choices), encoding)

    def files(self, files: Files) -> list[InputFile]:
        return files_at(listed(files), self.settings, self.encoding)

    def add_maps(self, files: Files, options: MapOptions, into: Features) -> None:
        from geosift.places.maps.reading import MapReader  # slow to import

        into.bbox = options.bbox
        reader = MapReader(into, options, self.encoding, self.settings, self.note)
        reader.read(list(map(Path, listed(files))))

    def holds_tweets(self, file: Path) -> bool:
        """As far as its first row shows."""
        try:
            rows = read_tweets(self.files(file), self.conventions, Tally(), None)
            return any(row.tweet or row.notice for row in itertools.islice(rows, 1))
        except InvalidInputError:
            return False

    @contextmanager
    def tallying(self) -> Iterator[Tally]:
        yield (tally := Tally())
        for text in tally.notes():
            self.note(text)

    def stream(
        self, tweets: Tweets, doing: str = "reading", image_dir: Path | None = None
    ) -> Iterator[Row]:
        """Notices included. What they withdraw is left out."""
        with self.tallying() as tally:
            if paths := paths_in(tweets):
                rows = read_tweets(self.files(paths), self.conventions, tally, image_dir)
            else:
                rows = without_withdrawn(tally.count(self._given(tweets, image_dir)), tally)
            yield from counting(rows, doing)

    def tweets_and_notices(self, tweets: Tweets) -> Iterator[Tweet | Notice]:
        return (item for row in self.stream(tweets) if (item := row.tweet or row.notice))

    def rows(self, tweets: Tweets, doing: str) -> Iterator[Row]:
        """To be answered one by one. In a list, every string is a text."""
        if _is_texts(tweets) or not paths_in(tweets):
            with self.tallying() as tally:
                for row in counting(self._given(tweets, None), doing):
                    tally.understand(row)
                    if not row.notice or row.error:
                        yield row
        else:
            yield from (row for row in self.stream(tweets, doing) if not row.notice)

    def _given(self, tweets: Any, image_dir: Path | None) -> Iterator[Row]:
        layout = TWEETS.choosing(self.conventions.chosen)
        if library_of(tweets):
            names, records = records_in(tweets)
            sample = list(itertools.islice(records, SAMPLE_ROWS))
            records = itertools.chain(sample, records)
            may_guess = not layout.chosen and text_columns(cells_of(sample))
            if not layout.is_header(names, is_first=True) and not may_guess:
                raise layout.no_header(",".join(names))
            rows: Iterable[Row] = (
                Row(f"row {number}", record) for number, record in enumerate(records)
            )
        else:
            items = enumerate([tweets] if _is_one(tweets) else tweets)
            rows = (
                row for number, item in items for row in rows_in(_as_object(item), f"item {number}")
            )
        for row in parse_rows(with_fields(rows, layout), self.conventions, self.settings):
            row.folder = image_dir
            if "is_private" in row.fields:
                row.error = "the post is not public"
            yield row


def _is_texts(tweets: Tweets) -> bool:
    return isinstance(tweets, list | tuple) and all(isinstance(item, str) for item in tweets)


def in_kind(
    tweets: Tweets, records: Iterable[Record], columns: Columns, typed: Callable[[Record], Any]
) -> Any:
    """The answers in the form of the question: a DataFrame, one record, or a list."""
    if library := library_of(tweets):
        return frame_of(records, columns, library, like=tweets)
    if not _is_one(tweets) or paths_in(tweets):
        return list(map(typed, records))
    return typed(only(records))


def only[R: Record](records: Iterable[R]) -> R:
    """The answer to a single tweet, which fails if that could not be read."""
    answers = list(records)
    if len(answers) != 1:
        raise InvalidInputError("this is not one tweet; give several as a list")
    if error := answers[0].get("error"):
        raise InvalidInputError(error.partition(": ")[2])  # without where it was
    return answers[0]


def _is_one(tweets: object) -> bool:
    return isinstance(tweets, str | Mapping | BaseModel)


def _is_file(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    is_named_so = (
        bool(READABLE.search(item) or item.lower().endswith((".zip", ".kmz"))) and "://" not in item
    )
    if os.path.exists(item):  # noqa: PTH110  a Path refuses some texts
        return is_named_so or os.sep in item
    return is_named_so and " " not in item


def _as_object(item: object) -> Any:
    if isinstance(item, BaseModel):
        return item.model_dump(exclude_unset=True)
    return (
        {"text": item}
        if isinstance(item, str)
        else dict(item)
        if isinstance(item, Mapping)
        else item
    )
