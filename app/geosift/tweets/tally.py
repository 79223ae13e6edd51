"""What became of the rows that were read."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from geosift.errors import InvalidInputError, TooLargeError
from geosift.tweets.content import Content
from geosift.tweets.input_files import InputFile
from geosift.tweets.rows import CutShortError, Row
from geosift.tweets.understanding import Understanding
from geosift.tweets.values import mend_text
from geosift.tweets.withdrawals import Withdrawals

PROBLEMS_KEPT, _PROBLEMS_SHOWN = 100, 5


@dataclass
class Tally:
    most_rows: float = math.inf
    good: int = 0
    bad: int = 0
    damaged_ids: int = 0
    removed: int = 0
    private: int = 0
    undated: int = 0
    trimmed: int = 0
    lacks_zone: bool = False
    withdrawals: Withdrawals = field(default_factory=Withdrawals)  # by the notices read
    problems: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    understandings: dict[object, Understanding] = field(default_factory=dict)
    _last_understood: Understanding | None = None

    def counting(
        self, files: Sequence[InputFile], read: Callable[[InputFile, Content], Iterator[Row]]
    ) -> Iterator[Row]:
        """The rows of all. Each that was named, and a folder as a whole, needs a usable row."""
        good_before = self.good
        for file in files:
            good, bad, kept = self.good, self.bad, len(self.problems)
            try:
                with file.open() as content:
                    yield from self.count(_to_the_end(read(file, content)), file.about)
            except InvalidInputError as error:
                if not file.is_found or self.good > good:
                    raise
                self.skipped.append(str(error))
                self.bad, self.problems = bad, self.problems[:kept]
        if self.good == good_before and self.skipped:
            raise InvalidInputError(self.skipped[0])

    def understand(self, row: Row) -> None:
        if row.understanding and row.understanding is not self._last_understood:
            self._last_understood = row.understanding
            key = (
                row.understanding.layout,
                row.understanding.columns.get("text"),
            )  # files of several kinds are each told of
            self.understandings[key] = (
                self.understandings.get(key, Understanding()) | row.understanding
            )

    def notes(self) -> list[str]:
        notes = [note for each in self.understandings.values() for note in each.notes()]
        notes += [f"skipped {cause}" for cause in self.skipped[:_PROBLEMS_SHOWN]]
        if len(self.skipped) > _PROBLEMS_SHOWN:
            notes.append(f"{len(self.skipped):,} files were skipped in all")
        notes += self.problems[:_PROBLEMS_SHOWN]
        if self.bad:
            shown = f"; the first {_PROBLEMS_SHOWN} are above" if self.bad > _PROBLEMS_SHOWN else ""
            notes.append(f"{self.bad:,} of {self.good + self.bad:,} rows could not be read{shown}")
        if self.damaged_ids:
            notes.append(
                f"{self.damaged_ids:,} ids are damaged (a spreadsheet rounded them, as in "
                "9.06E+17); those tweets are told apart by author, time and text"
            )
        if self.removed:
            notes.append(f"{self.removed:,} tweets were left out, since a notice deletes them")
        if self.private:
            notes.append(f"{self.private:,} posts were left out, since they are not public")
        if self.trimmed:
            notes.append(
                f"{self.trimmed:,} tweets lack their longest other columns, to fit "
                "GEOSIFT_MAX_EXTRA_CHARS"
            )
        if self.undated:
            notes.append(
                f"{self.undated:,} tweets have no time, since day and month could be either way "
                "round; pass --day-first or --month-first"
            )
        if self.lacks_zone:
            notes.append(
                "the times name no zone, and were read as UTC; if they are local, pass --timezone, "
                "as in America/New_York"
            )
        return notes

    def count(self, rows: Iterator[Row], about: Callable[[str], str] = str) -> Iterator[Row]:
        """The rows of one input, which `about` names in a problem."""
        good_before, first_problem = self.good, None
        for row in rows:
            if row.error:
                self.bad += 1
                first_problem = first_problem or row.problem
                if len(self.problems) < PROBLEMS_KEPT:
                    self.problems.append(mend_text(about(row.problem)))
            else:
                self.good += 1
            if self.good + self.bad > self.most_rows:
                raise TooLargeError(
                    f"there are over {self.most_rows:,} rows; split it, or raise GEOSIFT_MAX_BATCH"
                )
            yield row
        if self.good == good_before:
            raise InvalidInputError(
                f"no row is usable; {first_problem}" if first_problem else "it holds no rows"
            )


def _to_the_end(rows: Iterator[Row]) -> Iterator[Row]:
    try:
        yield from rows
    except CutShortError as cut:
        yield cut.row
