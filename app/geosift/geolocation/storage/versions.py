"""A folder of which one version is current, replaced whole or not at all."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from geosift.errors import ConflictError, UnavailableError
from geosift.files import flush, replacing

_POINTER = "CURRENT"


class Versions:
    def __init__(self, root: Path) -> None:
        self._root = root

    def current(self) -> Path | None:
        try:
            return self._root / os.fsdecode((self._root / _POINTER).read_bytes())
        except FileNotFoundError, NotADirectoryError:
            return None

    @contextmanager
    def locked(self, discard: Callable[[Path], None]) -> Iterator[None]:
        """The sole right to write. Whatever is not current, a killed build's remains too, goes."""
        # Authors' histories can show where people live.
        self._root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock = FileLock(self._root.with_name(f".{self._root.name}.lock")).acquire(
                blocking=False
            )
        except Timeout:
            raise ConflictError(
                f"another process is changing {self._root.name!r}; try again when it has finished"
            ) from None
        with lock:
            try:
                yield
            except BaseException:
                with suppress(UnavailableError):  # the first failure says more
                    self._sweep(discard)
                raise
            self._sweep(discard)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """An empty folder that becomes current if the block succeeds. Hold the lock."""
        folder = self._root / f"version-{secrets.token_hex(6)}"
        folder.mkdir(parents=True)
        yield folder
        flush(*folder.rglob("*"), folder, self._root, self._root.parent)
        with replacing(self._root / _POINTER) as pointer:
            pointer.write(folder.name.encode())

    def clear(self) -> None:
        """Leave no version current. Hold the lock."""
        (self._root / _POINTER).unlink()

    def _sweep(self, discard: Callable[[Path], None]) -> None:
        current = self.current()
        if current and not current.is_dir():
            return  # the pointer is damaged: any of these may be the only copy
        for path in list(self._root.glob("*")):
            if path.is_dir() and path != current:
                discard(path)
            elif path.is_file() and path.name != _POINTER:
                path.unlink()
        if not current and self._root.is_dir():
            self._root.rmdir()
