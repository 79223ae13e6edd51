"""The files behind the names that a command is given: plain, compressed, in a folder or a zip."""

import functools
import io
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from xopen import xopen

from geosift.errors import InvalidInputError, TooLargeError
from geosift.files import files_under
from geosift.settings import Settings
from geosift.tweets.content import DAMAGE, Content

# What is read from a folder or a zip. Of an account archive's scripts, only those with tweets.
READABLE = re.compile(
    r"(\.(csv|tsv|txt|dat|json|jsonl|ndjson|geojsonl?|xlsx|xlsm|parquet|kml|gz|bz2|xz|zst)"
    r"|^(tweets?(-part\d+)?|\d{4}_\d\d)\.js|^\w{6}-\d{5}-\d{4})$",
    re.IGNORECASE,
)
_MOST_SHRINKING = 200


@dataclass(frozen=True)
class InputFile:
    name: str
    opener: Callable[[], AbstractContextManager[Any]]
    limits: Settings
    encoding: str = "utf-8"
    path: Path | None = None
    is_pipe: bool = False  # it can be read only once
    is_found: bool = False  # in a folder or a zip, which may hold other things too
    is_skimmed: bool = False  # only its start is wanted
    is_packed: bool = True  # it may be compressed

    @contextmanager
    def open(self) -> Iterator[Content]:
        with self.unpacked() as stream:
            yield Content(stream, self.encoding, self.limits, is_live=self.is_pipe)

    @contextmanager
    def unpacked(self) -> Iterator[Any]:
        """Errors get the file's name."""
        try:
            with (
                self.opener() as raw,
                xopen(raw, "rb", threads=0) if self.is_packed else raw as stream,
            ):
                yield stream
        except TooLargeError as error:
            raise TooLargeError(self.about(str(error))) from None
        except InvalidInputError as error:
            raise InvalidInputError(self.about(str(error))) from None
        except (*DAMAGE, zipfile.BadZipFile, NotImplementedError) as error:
            cause = getattr(error, "strerror", None) or f"damaged or cut short ({error})"
            raise InvalidInputError(self.about(cause)) from None

    def about(self, text: str) -> str:
        return f"{self.name}: {text}" if self.name else text


def files_at(paths: Iterable[str], limits: Settings, encoding: str = "utf-8") -> list[InputFile]:
    """`-` is standard input."""
    make = functools.partial(InputFile, limits=limits, encoding=encoding)
    return [file for path in paths for file in _files(path, make, limits)]


def _files(name: str, make: Callable[..., InputFile], limits: Settings) -> Iterator[InputFile]:
    if name == "-":
        yield make("standard input", lambda: nullcontext(sys.stdin.buffer), is_pipe=True)
        return
    given = Path(name)
    if not given.exists():
        raise InvalidInputError(f"{name}: No such file or directory")
    for path in files_under(given, READABLE) if given.is_dir() else [given]:
        if path.suffix.lower() in (".zip", ".kmz"):
            yield from _members(path, make, limits)
        else:
            opener = functools.partial(_open_nameless, path)
            yield make(
                str(path), opener, path=path, is_pipe=not path.is_file(), is_found=path != given
            )


def _open_nameless(path: Path) -> Any:
    """xopen would trust the name, and a browser unpacks a .gz file without renaming it."""
    file = io.FileIO(path)
    file.name = ""
    return io.BufferedReader(file)


def _members(path: Path, make: Callable[..., InputFile], limits: Settings) -> list[InputFile]:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise InvalidInputError(f"{path}: damaged or cut short ({error})") from None
    names = [
        member.filename
        for member in archive.infolist()
        if READABLE.search(name := PurePosixPath(member.filename).name)
        and not name.startswith(".")
        and not member.flag_bits & 1  # it has a password
    ]
    for member in map(archive.getinfo, names):  # real tables shrink to a tenth or so
        if member.file_size > max(
            limits.max_unpacked_mb * 2**20, _MOST_SHRINKING * member.compress_size
        ):
            raise TooLargeError(f"{path}: a tiny member unpacks to over GEOSIFT_MAX_UNPACKED_MB")
    if not names:
        raise InvalidInputError(f"{path}: it holds no file of a kind that can be read")
    return [
        make(f"{path}/{n}", functools.partial(archive.open, n), path=path / n, is_found=True)
        for n in sorted(names)
    ]
