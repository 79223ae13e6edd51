"""Files for a job, streamed to its folder: the parts of a form, or the whole body."""

import os
import re
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from python_multipart import create_form_parser
from python_multipart.multipart import Field, File

from geosift.api.context import Space
from geosift.api.media import declared
from geosift.api.receiving import within_limit
from geosift.errors import InvalidInputError, TooLargeError

_MOST_FILES = 50_000
_UNSAFE = re.compile(r"^\.+|[\x00-\x1f]")


def uploaded(*fields: str) -> Callable[..., AsyncIterator[Path]]:
    """A dependency that gives a folder for each field. A bare body counts as the first field."""

    async def receive(request: Request, space: Space) -> AsyncIterator[Path]:
        with space.jobs.drafting() as inputs:
            form = _Form(inputs, fields)
            try:
                parser = form.parser(request)
                async for piece in within_limit(request, "UPLOAD", space.settings.max_upload_mb):
                    await run_in_threadpool(parser.write, piece)
                await run_in_threadpool(parser.finalize)
            except ValueError as error:
                raise InvalidInputError(f"the form cannot be read: {error}") from None
            if not form.count:
                raise InvalidInputError(f"there is no file; with curl, write -F {fields[0]}=@FILE")
            yield inputs

    return receive


def require(inputs: Path, *fields: str) -> None:
    for field in fields:
        if not any((inputs / field).iterdir()):
            raise InvalidInputError(f"{field}: the form has no such file")


class _Form:
    def __init__(self, inputs: Path, fields: tuple[str, ...]) -> None:
        self._inputs, self._fields, self.count = inputs, fields, 0
        for field in fields:
            (inputs / field).mkdir()

    def parser(self, request: Request) -> Any:
        media_type = request.headers.get("content-type", "")
        if not media_type.lower().startswith("multipart/"):
            declared(request.headers)
            media_type = "application/octet-stream"
        on_disk = {
            "UPLOAD_DIR": str(self._inputs),
            "UPLOAD_DELETE_TMP": False,
            "MAX_MEMORY_FILE_SIZE": 0,
        }
        return create_form_parser(
            {"Content-Type": media_type.encode()}, self._refuse, self._keep, on_disk
        )

    def _keep(self, file: File) -> None:
        field = file.field_name.decode(errors="replace") if file.field_name else self._fields[0]
        if field not in self._fields:
            raise self._unknown(field)
        if self.count == _MOST_FILES:
            raise TooLargeError(f"the form has more than {_MOST_FILES:,} files")
        if file.size:
            self.count += 1
            given = re.split(r"[/\\]", (file.file_name or b"").decode(errors="replace"))[-1]
            path = self._inputs / field / (_UNSAFE.sub("_", given)[-60:] or "body")
            file.close()
            spooled = self._inputs / os.fsdecode(file.actual_file_name or b"")
            spooled.rename(path.with_name(f"{self.count}-{path.name}") if path.exists() else path)

    def _refuse(self, part: Field) -> None:
        if part.value:  # a page sends an empty text for a file that was not chosen
            raise self._unknown((part.field_name or b"").decode(errors="replace"))

    def _unknown(self, field: str) -> InvalidInputError:
        return InvalidInputError(
            f"{field[:40]}: the form takes only files, as {' or '.join(self._fields)}; "
            "options go in the query"
        )
