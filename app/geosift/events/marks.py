"""Reading analysts' marks and corrections."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, RootModel

from geosift.errors import InvalidInputError
from geosift.events.reading.filters import TagName
from geosift.relevance.tags import NAMES
from geosift.tweets.columns import TWEETS, Layout
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.tables import YesOrNo, read_table
from geosift.tweets.tally import Tally
from geosift.tweets.values import Identifier, mend_text

type Marks = dict[str, dict[str, bool | None]]  # by tweet, then by rater; "" has no name

_LAYOUT = Layout(
    {
        "id": TWEETS.aliases["id"],
        "related": ("related", "relevant", "label"),
        "by": ("by", "rater", "annotator", "coder"),
    },
    ("related",),
)


class Corrections(RootModel[dict[TagName, bool | None]]):
    """True gives a tag, false takes it away, and null leaves it to the tagger again."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"help": True, "flood": False}]})


def corrections_of(given: dict[str, bool | None]) -> dict[str, bool | None]:
    if unknown := given.keys() - set(NAMES):
        raise InvalidInputError(
            f"there is no tag {min(unknown)!r}; the tags are {', '.join(NAMES)}"
        )
    return {name: None if holds is None else bool(holds) for name, holds in given.items()}


def corrections_in(exported: object) -> dict[str, bool | None]:
    """Whatever else the cell holds is ignored, so that its tweet is not lost."""
    given = exported if isinstance(exported, dict) else {}
    return {name: given[name] for name in NAMES if isinstance(given.get(name), bool)}


def marks_in(exported: object) -> dict[str, bool | None]:
    given = exported if isinstance(exported, dict) else {}
    return {mend_text(str(by)): said for by, said in given.items() if isinstance(said, bool)}


class _Mark(BaseModel):
    id: Identifier
    related: YesOrNo | None = None
    by: Identifier | None = None


def read_marks(
    files: Sequence[InputFile], conventions: Conventions, tally: Tally, by: str = ""
) -> Marks:
    """A row left blank is not yet marked, and is skipped. `by` signs those that name no rater."""
    marks: Marks = {}
    for row in read_table(files, _LAYOUT, _Mark, conventions, tally):
        if row.related is not None:
            marks.setdefault(row.id, {})[row.by or by] = row.related
    return marks
