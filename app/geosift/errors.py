"""Failures that a user can act on. Each message names the cause and, where it can, the cure."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import BaseModel


class GeosiftError(Exception):
    """Shown to the user as it is: one line on the command line, a problem document over HTTP."""


class InvalidInputError(GeosiftError):
    pass


class NotFoundError(GeosiftError):
    pass


class ConflictError(GeosiftError):
    pass


class TooLargeError(GeosiftError):
    pass


class UnsupportedMediaError(GeosiftError):
    pass


class UnreadableDataError(GeosiftError):
    """Stored data is damaged, or was written by a newer release."""


class UnavailableError(GeosiftError):
    """Something that the work needs, such as a model, cannot be had now."""


class BusyError(UnavailableError):
    """Too much is being asked at once."""


@contextmanager
def needing_extra(extra: str, needed_by: str) -> Iterator[None]:
    """Around the import of an optional dependency."""
    try:
        yield
    except ImportError:
        raise UnavailableError(
            f"{needed_by} needs the extra {extra!r}: uv pip install -c constraints.txt '.[{extra}]'"
        ) from None


def validated[M: BaseModel](
    model: type[M], choices: Mapping[str, Any], base: Mapping[str, Any] | None = None
) -> M:
    """The choices that were made, over `base`, or an error that names each one at fault."""
    from pydantic import ValidationError  # slow to import

    made = {name: value for name, value in choices.items() if value is not None}
    given = {k: list(v) if isinstance(v, tuple) else v for k, v in made.items() if v != ()}
    try:
        return model.model_validate({**(base or {}), **given})
    except ValidationError as invalid:
        raise InvalidInputError(describe(invalid.errors())) from None


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's validation errors as one line that names each field."""
    return "; ".join(
        ": ".join(
            filter(
                None,
                [".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, ")],
            )
        )
        for error in errors
    )
