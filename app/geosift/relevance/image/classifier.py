"""Scoring thumbnails with the default model or a trained one.

A model is one ONNX file. It takes one picture's RGB bytes and gives a chance for each of LABELS.
"""

import functools
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import xxhash
from cachetools import LRUCache, cached
from PIL import Image

from geosift.errors import NotFoundError, UnreadableDataError
from geosift.files import checked_name
from geosift.relevance.image import zero_shot
from geosift.relevance.image.chances import LABELS, LIKELY, Chances
from geosift.relevance.image.problems import Problem
from geosift.relevance.image.thumbnails import Picture, opened
from geosift.relevance.runtime import open_session
from geosift.settings import Settings
from geosift_indexing.columns import Floats, Singles

CORES = ThreadPoolExecutor(os.cpu_count(), "pictures")  # for decoding too
_REMEMBERED = 100_000
digest = xxhash.xxh3_128_hexdigest


class Classifier:
    def __init__(self, path: Path, identity: str) -> None:
        self.identity = identity
        try:
            self._session = open_session(path)
        except Exception as error:  # onnxruntime's errors have no common base
            raise UnreadableDataError(
                f"the picture model {path.name} is damaged; delete it and make it again"
            ) from error
        _, height, width, _ = self._session.get_inputs()[0].shape
        self._size = width, height
        memory: LRUCache[str, Singles] = LRUCache(_REMEMBERED)
        self._remembering = cached(memory, digest, condition=threading.Condition())(self._run)

    def __call__(self, pictures: Sequence[Picture]) -> Chances:
        chances = self.both_stages(pictures).round(3)
        chances[chances[:, 0] < LIKELY, 1:] = np.nan
        return Chances(*chances.T)

    def both_stages(self, pictures: Sequence[Picture]) -> Floats:
        """A row for each picture and a column for each label, related or not."""
        return np.array(list(CORES.map(self._one, pictures)), float).reshape(-1, len(LABELS))

    def _one(self, picture: Picture) -> Singles:
        if isinstance(picture, Problem):
            return np.full(len(LABELS), np.nan, "f4")
        return self._remembering(picture)

    def _run(self, jpeg: bytes) -> Singles:
        # One at a time, so that no picture affects another's rounding.
        pixels = np.asarray(opened(jpeg).resize(self._size, Image.Resampling.BICUBIC))
        return self._session.run(None, {"pixels": pixels[None]})[0][0].copy()


def classifier(settings: Settings, name: str | None) -> Classifier:
    """The trained model of this name, or the default, which is made on first use."""
    path = trained_model(settings, name) if name else zero_shot.ensure(settings.image_encoder)
    return _load(path, identity(settings, name))


def identity(settings: Settings, name: str | None) -> str:
    """Changes whenever the model does. It loads nothing."""
    if name:
        return f"{name}:{trained_model(settings, name).stat().st_mtime_ns}"
    return zero_shot.identity(settings.image_encoder)


def model_path(settings: Settings, name: str) -> Path:
    return settings.home / "image_models" / f"{checked_name('image_model', name)}.onnx"


def trained_model(settings: Settings, name: str) -> Path:
    path = model_path(settings, name)
    if not path.exists():
        names = ", ".join(sorted(other.stem for other in path.parent.glob("*.onnx")))
        others = f"the models are {names}" if names else "run geosift image train"
        raise NotFoundError(f"there is no picture model {name!r}; {others}")
    return path


_load = functools.lru_cache(maxsize=4)(Classifier)
