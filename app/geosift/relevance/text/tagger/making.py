"""Makes the tagger's files: the tokens' vectors, and both networks for onnxruntime.

Run as a program, with the folders of the encoder, of the weights and of the result.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel

from geosift.files import flush
from geosift.relevance.text.tagger.networks import Careful, Quick
from geosift.relevance.text.tagger.tokens import VOCABULARY


def make(encoder: Path, weights: Path, result: Path) -> None:
    careful = Careful(AutoModel.from_pretrained(encoder, attn_implementation="eager"))
    careful.load(weights / "careful.safetensors")
    careful.merge()
    vectors = careful.encoder.embeddings.word_embeddings.weight
    quick = Quick(vectors.shape[1])
    quick.load(weights / "quick.safetensors")

    with tempfile.TemporaryDirectory(dir=result.parent) as scratch:
        folder, width = Path(scratch, "tagger"), vectors.shape[1]
        folder.mkdir()
        shutil.copyfile(encoder / VOCABULARY, folder / VOCABULARY)
        np.save(folder / "vectors.npy", vectors.half().numpy())
        onnx.save(_graph(quick, torch.zeros(2, 8, width), [0, 1]), folder / "quick.onnx")
        # The reduced range keeps processors without VNNI from overflowing.
        quantize_dynamic(
            _graph(careful, torch.zeros(1, 8, width), [1]),
            folder / "careful.onnx",
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
            extra_options={"MatMulConstBOnly": True},
        )
        for path in folder.iterdir():
            flush(path)
        folder.rename(result)


def _graph(network: torch.nn.Module, example: torch.Tensor, free: list[int]) -> onnx.ModelProto:
    """`free` are the axes whose length may vary."""
    shapes = [dict.fromkeys(free, torch.export.Dim.DYNAMIC)]
    graph = torch.onnx.export(
        network.eval(), (example,), input_names=["vectors"], dynamic_shapes=shapes, verbose=False
    ).model_proto
    del graph.graph.value_info[:]  # the quantiser works out shapes anew, and may disagree
    return graph


if __name__ == "__main__":
    make(*map(Path, sys.argv[1:]))
