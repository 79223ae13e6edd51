"""Progress of slow work: a bar on a terminal or in a notebook, or reports to a job's record."""

import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

type Listener = Callable[[str, int, int | None], None]  # what is being done, how much, of how much

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def counting[T](items: Iterable[T], doing: str, unit: str = "tweets") -> Iterable[T]:
    """The items, with a bar that counts them as they are taken."""
    return _bar(iterable=items, desc=doing, unit=f" {unit}", delay=0.5)


class Steps:
    """A bar over a known number of named steps."""

    def __init__(self, total: int) -> None:
        self._bar = _bar(total=total, initial=-1, bar_format="{desc} {bar} {n}/{total} [{elapsed}]")

    def start(self, doing: str) -> None:
        self._bar.n += 1
        self._bar.set_description_str(doing)

    def __enter__(self) -> Steps:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()


class _Reporting(tqdm):  # type: ignore[type-arg]
    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if (listen := listener.get()) and self.desc:
            listen(self.desc, int(self.n), int(self.total) if self.total else None)

    def close(self) -> None:
        self.disable = True


def _bar(**options: Any) -> Any:
    if listener.get():
        options |= {"delay": 0, "mininterval": 0.5}
        return _Reporting(**options)
    is_notebook = "ipykernel" in sys.modules  # whose standard error is no terminal, but shows bars
    return tqdm(disable=False if is_notebook else None, leave=False, **options)
