"""Saving a torch network as a picture model."""

from collections.abc import Sequence
from pathlib import Path

import torch


class Normalise(torch.nn.Module):
    """From RGB bytes to what a network was trained on."""

    def __init__(self, mean: Sequence[float], deviation: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(mean))
        self.register_buffer("deviation", 255 * torch.tensor(deviation))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return ((pixels.float() - self.mean) / self.deviation).permute(0, 3, 1, 2)


def export(network: torch.nn.Module, side: int, path: Path) -> None:
    example = torch.zeros(1, side, side, 3, dtype=torch.uint8)
    torch.onnx.export(
        network.cpu().eval(),
        (example,),
        path,
        input_names=["pixels"],
        dynamo=True,
        external_data=False,
        verbose=False,
    )
