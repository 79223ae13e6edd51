"""Routes for pictures: scored alone, or kept with an event's tweets."""

import io
import pathlib
from dataclasses import dataclass
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from python_multipart import parse_form
from python_multipart.multipart import File

from geosift.api import schemas
from geosift.api.access import changes_nothing
from geosift.api.context import NamedEvent, TweetId
from geosift.api.jobs import ACCEPTED, Start
from geosift.api.receiving import read_body
from geosift.api.uploads import require, uploaded
from geosift.errors import InvalidInputError, TooLargeError
from geosift.events.reading.records import ScoredTweet
from geosift.events.reading.view import Overview
from geosift.files import checked_name
from geosift.jobs.record import Job
from geosift.relevance.image.classifier import CORES
from geosift.relevance.image.problems import ADVICE, Problem
from geosift.relevance.image.results import ScoredPicture, score_pictures
from geosift.relevance.image.thumbnails import Picture, thumbnail
from geosift.relevance.image.training.recipe import BACKBONES, Recipe
from geosift.settings import Settings
from geosift.workers import tasks

router = APIRouter(tags=["pictures"])

_BODY = schemas.files_body("files", whole="image/*")


@dataclass(frozen=True)
class Uploads:
    """One picture as the body, or several as the files of a form."""

    content: bytes
    content_type: str
    settings: Settings

    @classmethod
    async def of(cls, request: Request) -> Self:
        content_type = request.headers.get("content-type", "")
        return cls(await read_body(request), content_type, request.app.state.space.settings)

    @property
    def is_form(self) -> bool:
        return self.content_type.lower().startswith("multipart/")

    def pictures(self) -> tuple[list[str | None], list[Picture]]:
        files = self._files() if self.is_form else [(None, self.content)]
        pictures = CORES.map(lambda file: thumbnail(file[1], self.settings), files)
        return [name for name, _ in files], list(pictures)

    def _files(self) -> list[tuple[str | None, bytes]]:
        files: list[tuple[str | None, bytes]] = []

        def keep(file: File) -> None:
            if len(files) == self.settings.max_images:
                raise TooLargeError(
                    f"the form has more than {len(files):,} files; split it, or raise "
                    "GEOSIFT_MAX_IMAGES"
                )
            file.file_object.seek(0)
            files.append(
                ((file.file_name or b"").decode(errors="replace"), file.file_object.read())
            )

        try:
            parse_form(
                {"Content-Type": self.content_type.encode()}, io.BytesIO(self.content), None, keep
            )
        except ValueError as error:
            raise InvalidInputError(f"the form cannot be read: {error}") from None
        if not files:
            raise InvalidInputError("the form has no file; with curl, write -F file=@photo.jpg")
        return files


Uploaded = Annotated[Uploads, Depends(Uploads.of)]


class ScoredPictures(BaseModel):
    results: list[ScoredPicture]


class ModelOption(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str | None = Field(None, description="One from `image train`. By default, zero-shot.")


@router.post("/images/score", openapi_extra=_BODY)
@changes_nothing
def score_images(
    options: Annotated[ModelOption, Query()], body: Uploaded
) -> ScoredPictures | ScoredPicture:
    """Score pictures and store nothing. A form of files gives `results`, one for each."""
    names, pictures = body.pictures()
    if len(pictures) == 1:
        _refuse_unusable(pictures)
    results = score_pictures(names, pictures, body.settings, options.model)
    return ScoredPictures(results=results) if body.is_form else results[0]


@router.post("/events/{name}/tweets/{id:path}/images", openapi_extra=_BODY)
def upload_images(event: NamedEvent, id: TweetId, body: Uploaded) -> ScoredTweet:
    """Add pictures to a stored tweet, and score them."""
    _, pictures = body.pictures()
    _refuse_unusable(pictures)
    event.upload(id, pictures)
    with event.view() as view:
        return ScoredTweet(**view.tweet(id))


@router.get(
    "/events/{name}/tweets/{id:path}/images/{n:int}",
    response_class=Response,
    responses=schemas.binary("image/jpeg"),
)
def show_image(event: NamedEvent, id: TweetId, n: Annotated[int, Path(lt=2**31)]) -> Response:
    """The thumbnail of a tweet's picture, counting from 0."""
    with event.view() as view:
        # A cached copy would outlive `forget`.
        return Response(view.thumbnail(id, n), 200, {"cache-control": "no-store"}, "image/jpeg")


@router.post("/events/{name}/images/retry", status_code=202)
def retry_images(event: NamedEvent) -> Overview:
    """Try again, in the background, every picture that has no score."""
    event.retry_pictures()
    return event.overview()


class Training(BaseModel):
    model_config = ConfigDict(extra="forbid")

    backbone: str = Field(Recipe.backbone, pattern=f"^({'|'.join(BACKBONES)})$")
    frozen: bool = Field(False, description="Train only the last layer.")
    epochs: int = Field(Recipe.epochs, ge=1)
    seed: int = Field(0, ge=0, le=2**31)


@router.put(
    "/images/models/{name}",
    status_code=ACCEPTED,
    openapi_extra=schemas.files_body("labels", "pictures"),
)
def train_image_model(
    name: str,
    options: Annotated[Training, Query()],
    inputs: Annotated[pathlib.Path, Depends(uploaded("labels", "pictures"))],
    start: Start,
) -> Job:
    """Train on a table of labels, whose paths are the names of the pictures sent with it."""
    require(inputs, "labels", "pictures")
    return start(tasks.train_image_model, f"models/{checked_name('model', name)}", options, inputs)


def _refuse_unusable(pictures: list[Picture]) -> None:
    for picture in pictures:
        if isinstance(picture, Problem):
            kind = TooLargeError if picture is Problem.TOO_LARGE else InvalidInputError
            raise kind(f"the picture is {ADVICE[picture]}")
