"""Small tables that go with tweets, such as weather or labels, read as tweets' files are."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from app.errors import InvalidInputError, describe
from app.tweets.columns import Layout
from app.tweets.parsing import tidy_rows
from app.tweets.reading import any_format

M = TypeVar("M", bound=BaseModel)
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


def read_table(
    lines: Iterator[str], layout: Layout, model: type[M], day_first: bool | None, **given: object
) -> list[M]:
    """Every row, or an error that names the first bad one. `given` fields go to each row."""
    records = []
    for row in tidy_rows(any_format(lines, layout), day_first):
        if row.error:
            raise InvalidInputError(row.problem)
        try:
            records.append(model.model_validate(row.fields | given))
        except ValidationError as invalid:
            raise InvalidInputError(f"{row.where}: {describe(invalid.errors())}") from None
    if not records:
        raise InvalidInputError("the table has no rows")
    return records
