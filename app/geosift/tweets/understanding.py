"""Which column became which field."""

from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True, eq=False)
class Understanding:
    """One object serves all the rows that have the same columns."""

    layout: str | None = None  # the tool or network that was recognised
    columns: dict[str, str] = field(default_factory=dict)  # by field
    guessed: tuple[str, ...] = ()  # the fields whose columns were told by their values
    unused: dict[str, str] = field(default_factory=dict)  # columns, and what each looks like

    def __or__(self, other: Self) -> Understanding:
        return Understanding(
            self.layout or other.layout,
            self.columns | other.columns | self.columns,
            tuple(dict.fromkeys(self.guessed + other.guessed)),
            self.unused | other.unused,
        )

    def notes(self) -> list[str]:
        pairs = ", ".join(f"{name}={column[:40]}" for name, column in self.columns.items())
        read = f"read as {self.layout}: {pairs}" if self.layout else f"columns: {pairs}"
        is_plain = all(name == column for name, column in self.columns.items())
        notes = [] if is_plain else [read if self.guessed else Aside(read)]
        if self.unused:
            looks = ", ".join(
                f"{name[:40]!r} looks like {what}" for name, what in self.unused.items()
            )
            notes.append(f"not used: {looks}; to use one, pass --column FIELD=COLUMN")
        return notes


class Aside(str):
    """A note that is no cause for a warning."""
