"""Makes the default model: SigLIP's picture tower in 8 bits, with our sentences built in.

Run as a program, with the encoder's name and the file to write.
"""

import sys
import tempfile
from pathlib import Path

import onnx
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic

from geosift.files import flush
from geosift.relevance.image.export import Normalise, export
from geosift.relevance.image.sentences import GROUPS

# Each pair is a softness and a head start, in logits. Softness lets several fair matches outweigh
# one chance hit. A tag's head start lets two tags both be likely.
_RELATED, _TAG = (3.0, 0.2), (2.0, 1.5)


class ZeroShot(torch.nn.Module):
    """From pictures' embeddings to a chance for each label."""

    def __init__(self, model: transformers.SiglipModel, encoder: str) -> None:
        super().__init__()
        tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
        texts = [f"this is a photo of {sentence}." for group in GROUPS for sentence in group]
        tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
        vectors = torch.nn.functional.normalize(model.text_model(tokens.input_ids).pooler_output)
        self.register_buffer("sentences", vectors * model.logit_scale.exp())

        # For each label, which sentences speak for it. All the others speak against it.
        group = torch.repeat_interleave(torch.tensor(list(map(len, GROUPS))))
        tags = [group == number for number in range(len(GROUPS) - 1)]
        self.register_buffer("is_for", torch.stack([group < len(tags), *tags]))
        self.register_buffer("shaping", torch.tensor([_RELATED, *[_TAG] * len(tags)]).T)

    def forward(self, embeddings: torch.Tensor) -> torch.Tensor:
        softness, head_start = self.shaping
        # A sum of products, since a MatMul would be rounded to 8 bits.
        logits = (torch.nn.functional.normalize(embeddings)[:, None] * self.sentences).sum(-1)
        votes = logits[:, None].softmax(-1) ** (1 / softness[:, None])
        odds = (votes * self.is_for).sum(-1) / (votes * ~self.is_for).sum(-1)
        return torch.sigmoid(softness * odds.log() + head_start)


class _Pooled(torch.nn.Module):
    def __init__(self, tower: torch.nn.Module) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return self.tower(pixels).pooler_output


def make(encoder: str, path: Path) -> None:
    model = transformers.SiglipModel.from_pretrained(encoder).requires_grad_(False)
    network = torch.nn.Sequential(
        Normalise([0.5] * 3, [0.5] * 3), _Pooled(model.vision_model), ZeroShot(model, encoder)
    )
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        exact, small = Path(scratch, "exact.onnx"), Path(scratch, "small.onnx")
        export(network, model.config.vision_config.image_size, exact)
        graph = onnx.load(exact)
        del graph.graph.value_info[:]  # the quantiser works out shapes anew, and may disagree
        # The reduced range keeps processors without VNNI from overflowing.
        quantize_dynamic(graph, small, ["MatMul"], per_channel=True, reduce_range=True)
        flush(small)
        small.replace(path)


if __name__ == "__main__":
    make(sys.argv[1], Path(sys.argv[2]))
