"""A whole training run: split, fit, save and test."""

import importlib.util
import logging
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

from geosift.errors import UnavailableError
from geosift.files import flush
from geosift.relevance.image.classifier import Classifier
from geosift.relevance.image.training.examples import Examples
from geosift.relevance.image.training.measures import Tested
from geosift.relevance.image.training.recipe import Recipe


def check_installed() -> None:
    if not importlib.util.find_spec("timm"):
        raise UnavailableError("training needs the extra 'train': run `make install-train`")


def train(examples: Examples, recipe: Recipe, path: Path, note: Callable[[str], None]) -> Tested:
    """The figures are those of the saved file, run as an event runs it."""
    from geosift.relevance.image.training.networks import Trainer

    training, testing = examples.split(recipe.seed)
    trainer = Trainer(recipe, training)
    note(f"training on {len(training):,} pictures ({trainer.device}), testing on {len(testing):,}")
    path.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # torch's exporter, about its own insides
        draft = Path(scratch, path.name)
        trainer.fit(draft)
        chances = Classifier(draft, recipe.name).both_stages(testing.thumbnail.tolist())
        flush(draft)
        draft.replace(path)
    return Tested(testing.truth, chances)
