"""The default model's file, which is made from SigLIP once and kept beside the hub's downloads."""

import functools
from pathlib import Path

import xxhash

from geosift.relevance.image import sentences
from geosift.relevance.preparing import download, made_once

_WHAT = "picture model"
_RECIPE = 1  # raise it when `siglip.py` would give other scores


def identity(encoder: str) -> str:
    return xxhash.xxh3_64_hexdigest(repr((_RECIPE, encoder, sentences.GROUPS)).encode())


@functools.cache
def ensure(encoder: str) -> Path:
    def arguments() -> list[str]:
        # Here, where the user sees its progress. transformers fetches the few small files itself.
        download(encoder, ["model.safetensors"], _WHAT, "GEOSIFT_IMAGE_ENCODER")
        return [encoder]

    maker = "geosift.relevance.image.siglip"
    return made_once(f"{identity(encoder)}.onnx", _WHAT, maker, arguments)
