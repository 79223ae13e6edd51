"""Scoring pictures' files, and training on them."""

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from geosift.files import files_under, plot_format, replacing
from geosift.library.inputs import Files, Note, listed
from geosift.progress import counting
from geosift.relevance.image.classifier import CORES, model_path
from geosift.relevance.image.results import ScoredPicture, score_pictures
from geosift.relevance.image.thumbnails import Picture, thumbnail, thumbnail_of_file
from geosift.relevance.image.training.recipe import Recipe
from geosift.settings import Settings

_PICTURES = re.compile(r"\.(jpe?g|png|webp|gif|avif|tiff?|bmp|hei[cf])$", re.IGNORECASE)
_AT_ONCE = 32


def score_files(files: Files, settings: Settings, model: str | None) -> Iterator[ScoredPicture]:
    def read(name: str) -> Picture:
        if name == "-":
            return thumbnail(sys.stdin.buffer.read(settings.max_image_bytes + 1), settings)
        return thumbnail_of_file(Path(name), settings)

    names = [
        str(path)
        for name in listed(files)
        for path in (files_under(Path(name), _PICTURES) if Path(name).is_dir() else [name])
    ]
    for some in itertools.batched(counting(names, "scoring", "pictures"), _AT_ONCE):
        yield from score_pictures(some, list(CORES.map(read, some)), settings, model)


def train(
    labels: Path,
    name: str,
    plot: Path,
    recipe: Recipe,
    encoding: str,
    settings: Settings,
    note: Note,
) -> str:
    from geosift.relevance.image.training import examples, run  # slow to import

    run.check_installed()
    path, image_format = model_path(settings, name), plot_format(plot)
    with replacing(plot) as out:
        tested = run.train(
            examples.read_examples(labels, encoding, settings, note), recipe, path, note
        )
        tested.plot(out, image_format)
    return tested.table(name)
