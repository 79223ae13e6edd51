"""The default model's file, which is made from SigLIP once and kept beside the hub's downloads."""

import functools
import subprocess
import sys
from pathlib import Path

import xxhash
from filelock import FileLock

from geosift.errors import UnavailableError
from geosift.relevance.image import sentences

_RECIPE = 1  # raise it when `siglip.py` would give other scores


def identity(encoder: str) -> str:
    return xxhash.xxh3_64_hexdigest(repr((_RECIPE, encoder, sentences.GROUPS)).encode())


@functools.cache
def ensure(encoder: str) -> Path:
    from huggingface_hub import cached_assets_path

    path = cached_assets_path("geosift") / f"{identity(encoder)}.onnx"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            _fetch_weights(encoder)
            _make(encoder, path)
    return path


def _fetch_weights(encoder: str) -> None:
    """Here, where the user sees its progress. transformers fetches the few small files itself."""
    from huggingface_hub import hf_hub_download

    if Path(encoder).is_dir():
        return
    try:
        hf_hub_download(encoder, "model.safetensors")
    except Exception as error:  # the hub's client raises its own errors and its transport's
        raise UnavailableError(
            f"the picture model {encoder!r} could not be fetched ({type(error).__name__}). With a "
            f"network, run `hf download {encoder} --local-dir DIR` ahead and set "
            "GEOSIFT_IMAGE_ENCODER=DIR"
        ) from error


def _make(encoder: str, path: Path) -> None:
    """In another process, which takes torch's gigabytes and its warnings with it."""
    print("Preparing the picture model, once; this takes about a minute.", file=sys.stderr)
    command = [sys.executable, "-P", "-m", "geosift.relevance.image.siglip", encoder, str(path)]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or "it may have run out of memory"
        raise UnavailableError(f"the picture model could not be prepared: {cause}")
