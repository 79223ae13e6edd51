"""Progress bars on standard error, shown only on a terminal and only for slow work."""

from collections.abc import Iterable

from tqdm import tqdm


def counting[T](items: Iterable[T], doing: str, unit: str = "tweets") -> Iterable[T]:
    """The items, with a bar that counts them as they are taken."""
    return tqdm(items, desc=doing, unit=f" {unit}", disable=None, leave=False, delay=0.5)


class Steps:
    """A bar over a known number of named steps."""

    def __init__(self, total: int) -> None:
        layout = "{desc} {bar} {n}/{total} [{elapsed}]"
        self._bar = tqdm(total=total, initial=-1, disable=None, leave=False, bar_format=layout)

    def start(self, doing: str) -> None:
        self._bar.n += 1
        self._bar.set_description_str(doing)

    def __enter__(self) -> Steps:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
