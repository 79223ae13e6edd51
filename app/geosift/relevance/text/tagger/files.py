"""The tagger's files, which are made once from the encoder and the weights that ship."""

import json
import logging
from pathlib import Path

import xxhash

from geosift.relevance.preparing import download, made_once
from geosift.relevance.text.tagger.tokens import VOCABULARY
from geosift.settings import TEXT_ENCODER

WEIGHTS = Path(__file__).parent
_RECIPE = 1  # raise it when `making.py` would give other scores
_WHAT, _SETTING = "text model", "GEOSIFT_TEXT_ENCODER"
_SHAPE = {"vocab_size": 250_037, "num_hidden_layers": 12, "hidden_size": 384}


def prepared(encoder: str) -> Path:
    shipped = b"".join(path.read_bytes() for path in sorted(WEIGHTS.glob("*.safetensors")))
    name = f"tagger-{xxhash.xxh3_64_hexdigest(shipped, _RECIPE)}"
    maker = "geosift.relevance.text.tagger.making"
    return made_once(name, _WHAT, maker, lambda: [str(fetched(encoder)), str(WEIGHTS)])


def fetched(encoder: str) -> Path:
    """The weights suit only the encoder that they were trained on."""
    config = download(encoder, ["config.json"], _WHAT, _SETTING) / "config.json"
    if not config.exists() or not _SHAPE.items() <= json.loads(config.read_bytes()).items():
        logging.getLogger(__name__).warning("%s is ignored: it is not %s", _SETTING, TEXT_ENCODER)
        encoder = TEXT_ENCODER
    return download(encoder, ["config.json", VOCABULARY, "model.safetensors"], _WHAT, _SETTING)
