"""Naming files safely, and writing them so that a crash leaves the old content or the new."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from geosift.errors import InvalidInputError


def checked_name(kind: str, name: str) -> str:
    """A user's name for something, if it is safe as a file's name and in a URL."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise InvalidInputError(
            f"{kind}: {name[:80]!r} is not a valid name; use up to 64 letters, digits, - and _"
        )
    return name


def files_under(folder: Path, names: re.Pattern[str]) -> list[Path]:
    """In order of name, without hidden ones. There must be at least one."""
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if names.search(path.name)
        and path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise InvalidInputError(f"{folder}: the folder holds no file of a kind that can be read")
    return found


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once the block ends without an error."""
    if not path.parent.is_dir():
        raise InvalidInputError(f"{path}: there is no such folder")
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        flush(draft)
        draft.replace(path)
        flush(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def flush(*paths: Path) -> None:
    """Push files and folders to the disk."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def plot_format(path: Path) -> str:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InvalidInputError("plot: the name must end in .png, .svg or .pdf")
    return path.suffix[1:].lower()
