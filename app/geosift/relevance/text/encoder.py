"""Sentence embeddings, from a model on the Hugging Face hub or in a folder."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from geosift.errors import UnavailableError
from geosift.relevance.runtime import open_session
from geosift.tweets.markup import unescaped
from geosift_indexing.columns import Ints, Singles

Vectors = Singles

_ONNX = "onnx/model_quantized.onnx"
_MAX_TOKENS = 96
_REMEMBERED = 30_000  # texts; retweets and refits ask again
_NOISE = re.compile(r"^RT @\w+:|https?://\S*|@\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|[#_]")


def readable(text: str) -> str:
    """Without links and handles, and with #HashTags as words."""
    return " ".join(_HUMP.sub(" ", _NOISE.sub(" ", unescaped(text))).split())


def embed(model: str, texts: Sequence[str]) -> Vectors:
    """Unit vectors. Texts go through one at a time, so that none affects another's rounding."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        vectors = np.array(list(pool.map(_load(model), texts)), "f4")
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@functools.cache
def _load(model: str) -> Callable[[str], Vectors]:
    from tokenizers import Tokenizer

    folder = _fetch(model)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    run = _onnx(folder / _ONNX) if (folder / _ONNX).exists() else _torch(folder)

    @functools.lru_cache(maxsize=_REMEMBERED)
    def embed_one(text: str) -> Vectors:
        return run(np.array([tokenizer.encode(text).ids]))[0].mean(axis=0)

    return embed_one


def _onnx(path: Path) -> Callable[[Ints], Vectors]:
    session = open_session(path)
    names = [given.name for given in session.get_inputs()]

    def run(ids: Ints) -> Vectors:
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return session.run(None, {name: inputs[name] for name in names})[0]

    return run


def _torch(folder: Path) -> Callable[[Ints], Vectors]:
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.disable_progress_bar()
    network = transformers.AutoModel.from_pretrained(folder).requires_grad_(False)
    return lambda ids: network(torch.from_numpy(ids)).last_hidden_state.numpy()


def _fetch(model: str) -> Path:
    """The model's folder. One that was fetched before is used without asking the network."""
    import huggingface_hub as hub

    if Path(model).is_dir():
        return Path(model)
    try:
        for weights in (_ONNX, "model.safetensors"):
            files = (weights, "tokenizer.json", "config.json")
            cached = [hub.try_to_load_from_cache(model, name) for name in files]
            if all(isinstance(path, str) for path in cached):
                return Path(str(cached[-1])).parent
        weights = _ONNX if _ONNX in hub.list_repo_files(model) else "model.safetensors"
        paths = [hub.hf_hub_download(model, name) for name in (weights, *files[1:])]
        return Path(paths[-1]).parent
    except Exception as error:  # the hub's client raises its own errors and its transport's
        raise UnavailableError(
            f"the text encoder {model!r} could not be fetched ({type(error).__name__}). With a "
            f"network, run `hf download {model} --local-dir DIR` ahead and set "
            "GEOSIFT_TEXT_ENCODER=DIR; or use --text-model word2vec"
        ) from error
