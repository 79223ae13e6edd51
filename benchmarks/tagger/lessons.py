"""Training the two networks."""

import copy
import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as surprise
from tqdm import tqdm
from transformers import AutoModel

from geosift.relevance.tags import CUES, HELP
from geosift.relevance.text.tagger.networks import OUTPUTS, Careful, Quick

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
NO_CUE, UNMARKED = -1, -2
_STRESS = torch.ones(OUTPUTS, device=DEVICE).index_fill(0, torch.tensor(HELP, device=DEVICE), 2)


class Lesson(NamedTuple):
    tokens: list[int]  # with the two that frame a text
    targets: list[float]  # NaN where unknown
    cues: list[int]  # for each token
    weight: float  # how often it is drawn


class School:
    """Each course goes on from the one before."""

    def __init__(self, encoder: str) -> None:
        random.seed(0)
        torch.manual_seed(0)
        self._original = AutoModel.from_pretrained(encoder).to(DEVICE).eval().requires_grad_(False)
        self._vectors_of = self._original.embeddings.word_embeddings
        self._careful = Careful(copy.deepcopy(self._original)).to(DEVICE).eval()
        self._quick = Quick(self._original.config.hidden_size).to(DEVICE)
        self._meanings: dict[tuple[int, ...], Tensor] = {}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._careful.save(folder / "careful.safetensors")
        self._quick.save(folder / "quick.safetensors")

    def teach_careful(self, lessons: Sequence[Lesson], steps: int, rate: float) -> None:
        def loss(some: list[Lesson]) -> Tensor:
            tokens, mask = _padded([each.tokens for each in some])
            cues, _ = _padded([each.cues for each in some], UNMARKED)
            odds, cue_odds = self._careful(_blurred(self._vectors_of(tokens), 0.1), mask)
            is_cued = cues[..., None] == torch.arange(len(CUES), device=DEVICE)
            miscued = surprise(cue_odds, is_cued.float(), reduction="none").sum(-1)
            is_marked = cues != UNMARKED
            return _wrongness(odds, some) + (miscued * is_marked).sum() / is_marked.sum().clamp(30)

        _optimise(self._careful, loss, _batches(lessons, 32), steps, rate)

    def learn_meanings(self, texts: Sequence[list[int]]) -> None:
        """The untuned encoder's embeddings of these, for `Quick` to imitate."""
        ordered = sorted(set(map(tuple, texts)), key=len)
        for some in tqdm(list(itertools.batched(ordered, 64)), "embedding"):
            tokens, mask = _padded(some)
            with _quickly():
                states = self._original(tokens, mask).last_hidden_state
            summed = (states.float() * mask[..., None]).sum(1)
            self._meanings |= zip(some, nn.functional.normalize(summed), strict=True)

    def completed(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """With the careful network's chances in place of the labels that are unknown."""
        done = [each for each in lessons if not math.isnan(sum(each.targets))]
        partial = [each for each in lessons if math.isnan(sum(each.targets))]
        partial.sort(key=lambda each: len(each.tokens))
        for some in tqdm(list(itertools.batched(partial, 64)), "labelling"):
            tokens, mask = _padded([each.tokens for each in some])
            targets = torch.tensor([each.targets for each in some], device=DEVICE)
            with torch.no_grad(), _quickly():
                chances = self._careful(self._vectors_of(tokens), mask)[0].float().sigmoid()
            filled = targets.where(~targets.isnan(), chances).tolist()
            done += [each._replace(targets=row) for each, row in zip(some, filled, strict=True)]
        return done

    def teach_quick(self, lessons: Sequence[Lesson], steps: int, rate: float) -> None:
        unknown = torch.zeros(self._original.config.hidden_size, device=DEVICE)

        def loss(some: list[Lesson]) -> Tensor:
            # With tokens left out, it learns to suspect a tag from a part of the evidence.
            kept = [
                [each for each in lesson.tokens if random.random() > 0.2 or each < 3]
                for lesson in some
            ]
            tokens, mask = _padded(kept)
            odds, meant = self._quick(_blurred(self._vectors_of(tokens), 0.5), mask)
            meanings = torch.stack(
                [self._meanings.get(tuple(each.tokens), unknown) for each in some]
            )
            return _wrongness(odds, some) - 8 * (meant * meanings).sum(-1).mean()

        _optimise(self._quick, loss, _batches(lessons, 128), steps, rate)


def _batches(lessons: Sequence[Lesson], size: int) -> Iterator[list[Lesson]]:
    """Endless. Each holds texts of about one length, so that little of it is padding."""
    while True:
        drawn = [each for each in lessons for _ in range(int(each.weight + random.random()))]
        drawn.sort(key=lambda each: len(each.tokens) + 4 * random.random())
        batches = list(map(list, itertools.batched(drawn, size)))
        yield from random.sample(batches, len(batches))


def _wrongness(odds: Tensor, some: list[Lesson]) -> Tensor:
    targets = torch.tensor([each.targets for each in some], device=DEVICE)
    wrong = surprise(odds, targets.nan_to_num(), _STRESS, reduction="none")
    return (wrong * ~targets.isnan()).sum(-1).mean()


def _blurred(vectors: Tensor, share: float) -> Tensor:
    """So that a word's neighbours, its translations among them, are read alike."""
    return vectors + share * vectors.std(-1, keepdim=True) * torch.randn_like(vectors)


def _optimise(
    network: nn.Module,
    loss: Callable[[list[Lesson]], Tensor],
    batches: Iterator[list[Lesson]],
    steps: int,
    rate: float,
) -> None:
    trained = [each for each in network.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(trained, rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(step / 40, (1 + math.cos(math.pi * step / steps)) / 2)
    )
    for some in tqdm(itertools.islice(batches, steps), type(network).__name__, steps):
        with _quickly():
            wrongness = loss(some)
        wrongness.backward()
        nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()


def _quickly() -> torch.autocast:
    """In 16 bits, on hardware that does them faster than 32."""
    is_faster = DEVICE == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(DEVICE, torch.bfloat16, is_faster)


def _padded(rows: Sequence[Sequence[int]], filler: int = 1) -> tuple[Tensor, Tensor]:
    lengths = torch.tensor(list(map(len, rows)))
    mask = torch.arange(int(lengths.max())) < lengths[:, None]
    table = torch.full(mask.shape, filler)
    table[mask] = torch.tensor([value for row in rows for value in row])
    return table.to(DEVICE), mask.to(DEVICE)
