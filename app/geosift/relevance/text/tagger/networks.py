"""The networks, in torch. Both start from a pretrained encoder's vector for each token.

Each gives log odds for every tag, and then for being about a disaster at all.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from geosift.relevance.tags import CUES, TAGS

OUTPUTS = len(TAGS) + 1
_LAYERS, _UNTUNED_LAYERS, _RANK, _QUICK_WIDTH = 8, 2, 10, 96


class _Shipped(nn.Module):
    """Only what was trained is saved."""

    def save(self, path: Path) -> None:
        trained = {name: each for name, each in self.named_parameters() if each.requires_grad}
        save_file({name: each.detach().half().cpu() for name, each in trained.items()}, path)

    def load(self, path: Path) -> None:
        assert not self.load_state_dict(load_file(path), strict=False).unexpected_keys


class _LowRank(nn.Module):
    """A layer with a change that is small enough to ship (LoRA; Hu and others 2021)."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.layer, (rows, columns) = layer, layer.weight.shape
        self.up = nn.Parameter(torch.zeros(rows, _RANK))
        self.down = nn.Parameter(torch.randn(_RANK, columns) / columns**0.5)

    def forward(self, states: Tensor) -> Tensor:
        return self.layer(states) + states @ self.down.T @ self.up.T

    def merged(self) -> nn.Linear:
        self.layer.weight.data += (self.up @ self.down).detach()
        return self.layer


class Careful(_Shipped):
    """The encoder's lower layers, tuned. It also marks the tokens that make a call urgent."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder, width = encoder.requires_grad_(False), encoder.config.hidden_size
        del encoder.encoder.layer[_LAYERS:]
        for block in encoder.encoder.layer[_UNTUNED_LAYERS:]:
            for name, layer in list(block.named_modules()):
                if isinstance(layer, nn.Linear):
                    block.set_submodule(name, _LowRank(layer))
        self.attention, self.cues = nn.Linear(width, 1), nn.Linear(width, len(CUES))
        self.odds = nn.Linear(width, OUTPUTS)
        for head in (self.odds, self.cues):  # most texts have no tag
            nn.init.constant_(head.bias, -3)

    def forward(self, vectors: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        states = self.encoder(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        attention = self.attention(states)
        if mask is not None:
            attention = attention.masked_fill(~mask[..., None], -torch.inf)
        return self.odds((attention.softmax(1) * states).sum(1)), self.cues(states)

    def merge(self) -> None:
        """Fold the changes into the encoder's own matrices."""
        for name, layer in list(self.named_modules()):
            if isinstance(layer, _LowRank):
                self.set_submodule(name, layer.merged())


class Quick(_Shipped):
    """It imitates `Careful`, and the encoder's own embedding, with a 150th of the arithmetic."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(
            nn.LayerNorm(width), nn.Dropout(0.2), nn.Linear(width, _QUICK_WIDTH)
        )
        self.context = nn.ModuleList(
            nn.Conv1d(_QUICK_WIDTH, _QUICK_WIDTH, 3, padding=reach, dilation=reach)
            for reach in (1, 2)
        )
        self.mixed = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(2 * _QUICK_WIDTH, _QUICK_WIDTH), nn.GELU()
        )
        self.odds = nn.Linear(_QUICK_WIDTH, OUTPUTS)
        self.meaning = nn.Linear(width + 2 * _QUICK_WIDTH, width)

    def forward(self, vectors: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        kept = torch.ones_like(vectors[..., :1]) if mask is None else mask[..., None].float()
        states = self.narrow(vectors) * kept
        for layer in self.context:
            states = (states + layer(states.mT).mT.relu()) * kept
        count = kept.sum(1)
        pooled = torch.cat([states.sum(1) / count, (states + 1e4 * (kept - 1)).amax(1)], -1)
        meaning = self.meaning(torch.cat([10 * (vectors * kept).sum(1) / count, pooled], -1))
        return self.odds(self.mixed(pooled)), nn.functional.normalize(meaning)
