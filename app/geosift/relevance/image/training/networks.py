"""Fitting the two stages, each a pretrained trunk with a new last layer."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import timm
import torch
from numpy.typing import NDArray
from PIL import Image
from torchvision.transforms import v2 as transforms

from geosift.errors import UnavailableError
from geosift.progress import counting
from geosift.relevance.image.export import Normalise, export
from geosift.relevance.image.thumbnails import opened
from geosift.relevance.image.training.examples import Examples, kinds_of
from geosift.relevance.image.training.recipe import Recipe
from geosift_indexing.columns import Floats, Mask

_BATCH = 16
_TRUNK_RATE, _HEAD_RATE = 1e-4, 1e-3
_HEAD_STEPS = 3_000  # over a frozen trunk's stored features, which cost next to nothing
type Inputs = Callable[[NDArray[np.intp]], torch.Tensor]


class TwoStages(torch.nn.Module):
    def __init__(
        self, shared: torch.nn.Module, stages: list[torch.nn.Module], is_learnt: Mask
    ) -> None:
        super().__init__()
        self.shared, self.stages = shared, torch.nn.ModuleList(stages)
        self.register_buffer("blanks", torch.where(torch.tensor(is_learnt), 0, torch.nan))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        common = self.shared(pixels)
        return torch.cat([stage(common) for stage in self.stages], 1).sigmoid() + self.blanks


@dataclass(frozen=True)
class _Stage:
    """The columns of labels that it learns, and the chance of drawing each picture."""

    truth: Floats
    shares: Floats

    @classmethod
    def balanced(cls, truth: Floats) -> _Stage:
        kinds = kinds_of(truth)
        weights = ~np.isnan(truth).all(axis=1) / np.bincount(kinds)[kinds]
        return cls(truth, weights / (weights.sum() or 1))


class Trainer:
    def __init__(self, recipe: Recipe, examples: Examples) -> None:
        torch.manual_seed(recipe.seed)
        self._recipe, self._examples = recipe, examples
        self._random = np.random.default_rng(recipe.seed)
        self.device = torch.accelerator.current_accelerator(True) or torch.device("cpu")
        self._trunk = _pretrained(recipe.timm_name).to(self.device)
        config = self._trunk.pretrained_cfg
        self._side = config["input_size"][-1]
        self._normalise = Normalise(config["mean"], config["std"]).to(self.device)
        self._augment = transforms.Compose(
            [
                transforms.RandomRotation(15, Image.Resampling.BILINEAR),
                transforms.RandomResizedCrop(self._side, scale=(0.6, 1), ratio=(0.5, 2)),
                transforms.RandomHorizontalFlip(),
            ]
        )

    def fit(self, path: Path) -> None:
        """Train both stages, and save them as one model."""
        truth = self._examples.truth
        stages = [_Stage.balanced(truth[:, :1]), _Stage.balanced(truth[:, 1:])]
        shared, networks = self._frozen(stages) if self._recipe.frozen else self._tuned(stages)
        export(TwoStages(shared, networks, np.isfinite(truth).sum(axis=0) > 0), self._side, path)

    def _tuned(self, stages: list[_Stage]) -> tuple[torch.nn.Module, list[torch.nn.Module]]:
        networks: list[torch.nn.Module] = []
        for stage in stages:
            trunk, head = copy.deepcopy(self._trunk), self._head(stage)
            networks.append(torch.nn.Sequential(trunk, head))
            rates = [(trunk, _TRUNK_RATE), (head, _HEAD_RATE)]
            steps = -(-self._recipe.epochs * int(np.count_nonzero(stage.shares)) // _BATCH)
            self._descend(networks[-1], rates, self._views, stage, steps)
        return self._normalise, networks

    def _frozen(self, stages: list[_Stage]) -> tuple[torch.nn.Module, list[torch.nn.Module]]:
        count, epochs = len(self._examples), self._recipe.epochs
        parts = np.array_split(np.tile(np.arange(count), epochs), count * epochs // _BATCH + 1)
        with torch.no_grad():
            features = torch.cat(
                [self._trunk(self._views(rows)) for rows in counting(parts, "looking", "batches")]
            )

        def any_view(rows: NDArray[np.intp]) -> torch.Tensor:
            return features[rows + count * self._random.integers(epochs, size=len(rows))]

        heads = list(map(self._head, stages))
        for head, stage in zip(heads, stages, strict=True):
            self._descend(head, [(head, _HEAD_RATE)], any_view, stage, _HEAD_STEPS)
        return torch.nn.Sequential(self._normalise, self._trunk), heads

    def _descend(
        self,
        network: torch.nn.Module,
        rates: list[tuple[torch.nn.Module, float]],
        inputs: Inputs,
        stage: _Stage,
        steps: int,
    ) -> None:
        if not stage.shares.any():
            return
        optimiser = torch.optim.AdamW([{"params": p.parameters(), "lr": lr} for p, lr in rates])
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
        network.train()
        for _ in counting(range(steps), "training", "batches"):
            rows = self._random.choice(len(stage.shares), _BATCH, p=stage.shares)
            truth = torch.tensor(stage.truth[rows], dtype=torch.float32, device=self.device)
            known = ~truth.isnan()
            logits = network(inputs(rows))
            optimiser.zero_grad()
            torch.nn.BCEWithLogitsLoss()(logits[known], truth[known]).backward()
            optimiser.step()
            schedule.step()

    def _views(self, rows: NDArray[np.intp]) -> torch.Tensor:
        """These pictures, each rotated, scaled and flipped at random."""
        views = [np.asarray(self._augment(opened(jpeg))) for jpeg in self._examples.thumbnail[rows]]
        return self._normalise(torch.from_numpy(np.stack(views)).to(self.device))

    def _head(self, stage: _Stage) -> torch.nn.Module:
        return torch.nn.Linear(self._trunk.head_hidden_size, stage.truth.shape[1]).to(self.device)


def _pretrained(name: str) -> torch.nn.Module:
    try:
        return timm.create_model(name, pretrained=True, num_classes=0).eval()
    except Exception as error:  # the hub's client raises its own errors and its transport's
        raise UnavailableError(
            f"the weights of timm/{name} could not be fetched ({type(error).__name__})"
        ) from error
