"""Tables that go with tweets, such as weather or labels, read as tweets' files are."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError

from geosift.errors import describe
from geosift.tweets.columns import Layout
from geosift.tweets.content import Content
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.parsing import tidy_rows
from geosift.tweets.rows import Row
from geosift.tweets.tally import Tally

_WORDS = {
    "related": True,
    "on-topic": True,
    "unrelated": False,
    "not related": False,
    "off-topic": False,
}


def _yes_or_no(value: Any) -> Any:
    word = str(value).strip().lower()
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return _WORDS.get(word, word)


YesOrNo = Annotated[bool, BeforeValidator(_yes_or_no)]


def read_table[M: BaseModel](
    files: Sequence[InputFile],
    layout: Layout,
    model: type[M],
    conventions: Conventions,
    tally: Tally,
) -> list[M]:
    chosen = layout.choosing(conventions.chosen)
    return read_records(
        files, lambda _, content: tidy_rows(content.rows(chosen), conventions), model, tally
    )


def read_records[M: BaseModel](
    files: Sequence[InputFile],
    read: Callable[[InputFile, Content], Iterable[Row]],
    model: type[M],
    tally: Tally,
) -> list[M]:
    """A record for each good row that `read` gives. The tally hears of the others."""
    records = []

    def checked(file: InputFile, content: Content) -> Iterator[Row]:
        for row in read(file, content):
            if not row.error:
                try:
                    records.append(model.model_validate(row.fields))
                except ValidationError as invalid:
                    row.error = describe(invalid.errors())
            yield row

    for _ in tally.counting(files, checked):
        pass
    return records
