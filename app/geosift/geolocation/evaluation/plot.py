"""Accuracy against coverage, and the reliability of `ranked`'s confidence."""

from typing import IO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from geosift.geolocation import metrics
from geosift.geolocation.evaluation.trials import BASELINES, VOTES, Trials
from geosift_indexing.columns import Floats


def draw(trials: Trials, out: IO[bytes], image_format: str) -> None:
    figure = Figure(figsize=(11, 4.8), dpi=130, layout="constrained")
    trade_off, honesty = figure.subplots(1, 2)
    honesty.plot([0, 1], [0, 1], color="0.6", linestyle=":", label="perfect")
    for label, trial in (("ranked", trials.with_author), ("ranked, text only", trials.text_only)):
        accuracy = metrics.accuracy_by_count(trial.km, trial.confidence)
        coverage = np.arange(1, len(accuracy) + 1) / len(accuracy)
        trade_off.plot(coverage, accuracy, label=label)
        honesty.plot(*metrics.reliability(trial.km, trial.confidence)[1:], marker="o", label=label)
    _mark(trade_off, [trials.paper[name] for name in VOTES], "vote, Top-9 to Top-3", "o")
    _mark(trade_off, [trials.paper[name] for name in BASELINES], "baselines", "s")
    _mark(trade_off, [trials.commonest_cell], "author's commonest cell", "D")
    _label(trade_off, "Accuracy against coverage", "Tweets answered")
    _label(honesty, "Reliability of the confidence", "Confidence")
    figure.savefig(out, format=image_format)


def _mark(axes: Axes, errors: list[Floats], label: str, marker: str) -> None:
    results = [metrics.quality(km) for km in errors]
    points = np.array([(result.recall, result.acc_1km) for result in results], float)
    axes.plot(*points.T, marker=marker, linestyle="", label=label)


def _label(axes: Axes, title: str, x: str) -> None:
    axes.set(title=title, xlabel=x, ylabel="Within 1 km", xlim=(0, 1.02), ylim=(0, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend()
