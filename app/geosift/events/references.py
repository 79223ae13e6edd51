"""Where a tweet's pictures are: at URLs, in files, or in the tweet itself."""

import base64
import os
import re
from dataclasses import dataclass
from pathlib import Path

from geosift.relevance.image.classifier import digest
from geosift.relevance.image.problems import Problem
from geosift.relevance.image.thumbnails import Picture, thumbnail
from geosift.settings import Settings

# A key starts with one of these. Only `reference` makes keys, so no request can name a file.
URL, FILE, UPLOAD, REFUSED = "url:", "file:", "upload:", "refused:"
_LONGEST_NAME = 2_048  # in bytes; PostgreSQL cannot index much more
_INLINE = re.compile(r"data:[^,]*;base64,")


@dataclass(frozen=True)
class Reference:
    name: str  # as users see it
    key: str  # the same for every tweet that has this picture
    picture: Picture  # PENDING if it is still to be got

    @classmethod
    def of_upload(cls, picture: Picture) -> Reference:
        key = UPLOAD + (picture if isinstance(picture, Problem) else digest(picture))
        return cls(key, key, picture)


def reference(name: str, folder: Path | None, settings: Settings, *, fetch: bool) -> Reference:
    """Files are looked for only under `folder`, since a tweet's fields may be a stranger's."""
    if inline := _INLINE.match(name):
        try:
            return Reference.of_upload(thumbnail(base64.b64decode(name[inline.end() :]), settings))
        except ValueError:
            return Reference.of_upload(Problem.BROKEN)
    if len(name.encode()) > _LONGEST_NAME:
        return Reference(name, REFUSED + digest(name.encode()), Problem.NOT_ALLOWED)
    if name.startswith(UPLOAD):  # from an export; this event may hold it
        return Reference(name, name, Problem.MISSING)
    if name.lower().startswith(("https://", "http://")):
        return Reference(name, URL + name, Problem.PENDING if fetch else Problem.NOT_FETCHED)
    if folder:
        root = os.path.abspath(folder)  # noqa: PTH100  links that the user made are followed
        path = Path(os.path.normpath(Path(root, name.replace("\\", "/"))))
        if path.is_relative_to(root) and len(path.as_uri()) <= _LONGEST_NAME:
            return Reference(name, f"{FILE}{path.as_uri()}", Problem.PENDING)
    return Reference(name, REFUSED + name, Problem.NOT_ALLOWED)
