"""How a model does on pictures that it has not seen: the paper's Table 3 and Figures 6 and 7."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import auc, precision_recall_fscore_support, roc_curve
from tabulate import tabulate

from geosift.relevance.image.chances import LABELS, LIKELY
from geosift_indexing.columns import Floats, Mask


@dataclass(frozen=True)
class Tested:
    """Each has a row for each picture and a column for each of LABELS."""

    truth: Floats
    chances: Floats

    def table(self, name: str) -> str:
        """Each stage's mean over its classes, as in Table 3, and then each class."""
        known = {label: (truth, chances >= LIKELY) for label, truth, chances in self._known()}
        truth, said = known.pop("related")
        first = {"related": _measures(truth, said), "not related": _measures(~truth, ~said)}
        second = {label: _measures(*pair) for label, pair in known.items()}
        measures = ["precision", "recall", "F1"]
        means = [np.mean(list(stage.values()), axis=0) for stage in (first, second) if stage]
        stages = ("binary", "multi-label")[: len(means)]
        headers = [f"{stage} {each}" for stage in stages for each in measures]
        tables = [
            ([[name, *np.concatenate(means)]], ["model", *headers]),
            ([[label, *row] for label, row in (first | second).items()], ["class", *measures]),
        ]
        return "\n\n".join(tabulate(*table, floatfmt=".3f") for table in tables)

    def plot(self, out: IO[bytes], image_format: str) -> None:
        figure = Figure(figsize=(10, 4.8), dpi=130, layout="constrained")
        first, second = figure.subplots(1, 2)
        for label, truth, chances in self._known():
            false, true, _ = roc_curve(truth, chances)
            axes = first if label == "related" else second
            axes.plot(false, true, label=f"{label} (area {auc(false, true):.3f})")
        for axes, title in ((first, "Related or not"), (second, "Tags of related pictures")):
            axes.plot([0, 1], [0, 1], color="0.6", linestyle=":", label="chance")
            axes.set(title=title, xlabel="False positive rate", ylabel="True positive rate")
            axes.legend(loc="lower right")
        figure.savefig(out, format=image_format)

    def _known(self) -> Iterator[tuple[str, Mask, Floats]]:
        """The labels that can be measured, over the pictures that have them."""
        for label, truth, chances in zip(LABELS, self.truth.T, self.chances.T, strict=True):
            if 0 in truth and 1 in truth:
                rows = ~np.isnan(truth)
                yield label, truth[rows] == 1, chances[rows]


def _measures(truth: Mask, said: Mask) -> list[float]:
    return list(precision_recall_fscore_support(truth, said, average="binary", zero_division=0)[:3])
