"""Importing a library without its side effects."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Hiding:
    def __init__(self, names: tuple[str, ...]) -> None:
        self._names, self._thread = names, threading.current_thread()

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in self._names and threading.current_thread() is self._thread:
            raise ModuleNotFoundError(name=name)


# Only for a process of our own: the library goes on lacking what was hidden from it.
frugal = threading.Event()


@contextmanager
def without(*names: str) -> Iterator[None]:
    """If `frugal`: to this thread, those that are not yet loaded seem not to be installed."""
    # A new list each time, since another thread may be walking the old one.
    hook = _Hiding(names if frugal.is_set() else ())
    sys.meta_path = [hook, *sys.meta_path]
    try:
        yield
    finally:
        sys.meta_path = [finder for finder in sys.meta_path if finder is not hook]


@contextmanager
def keeping_environment() -> Iterator[None]:
    """Undoes what an import does to the environment, which is the host program's."""
    before = dict(os.environ)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before.items() - os.environ.items())
