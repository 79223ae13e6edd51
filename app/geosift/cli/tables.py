"""Regions and evaluations as text. The tables are Markdown, so they can be pasted into a report."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tabulate import tabulate

from geosift.geolocation.metrics import Quality
from geosift.geolocation.storage.manifest import Manifest

if TYPE_CHECKING:
    from geosift.geolocation.evaluation.results import (
        Evaluation,
        GroupResult,
        Headline,
        MethodResult,
    )
    from geosift.geolocation.evaluation.statistics import Estimate


def region_page(manifest: Manifest) -> str:
    ranked, (west, south, east, north) = manifest.ranked, manifest.bbox
    lines = [
        manifest.headline,
        f"Version {manifest.version}, built {manifest.built_at:%Y-%m-%d %H:%M} UTC",
        f"Latitude {south:.3f} to {north:.3f}, longitude {west:.3f} to {east:.3f}",
    ]
    if manifest.first_tweet_at and manifest.last_tweet_at:
        lines.append(
            f"Posted {manifest.first_tweet_at:%Y-%m-%d} to {manifest.last_tweet_at:%Y-%m-%d}"
        )
    if manifest.map:
        lines += [f"Map: {credit}" for credit in manifest.map.credits]
    if ranked and not ranked.trained:
        lines.append(
            "\nToo small to train on: ranked answers, but its confidence and radius are rough."
        )
    if ranked and ranked.accuracy:
        rows = [
            [f"{at.min_confidence:g}", *_both(at.with_author), *_both(at.text_only)]
            for at in ranked.accuracy
        ]
        header = ["min_confidence", "answered %", "Acc@1km %", "text only: answered %", "Acc@1km %"]
        lines.append(f"\nranked on the newest {ranked.held_out_tweets:,} tweets, held out:\n")
        lines.append(_table(header, rows))
    return "\n".join(lines)


def evaluation_page(results: Evaluation) -> str:
    validation = f"{results.validation_tweets:,} validation, " if results.validation_tweets else ""
    with_author, text_only = _headline(results.with_author), _headline(results.text_only)
    return "\n\n".join(
        [
            f"Tweets: {results.training_tweets:,} training, {validation}"
            f"{results.test_tweets:,} test",
            _table(
                ["method", "mean km", "median km", "Acc@1km %", "recall %"],
                map(_method, results.methods),
            ),
            f"* p < 0.05, ** p < 0.01: paired t-test against {results.best_baseline}, the "
            "baseline that places most tweets within 1 km; for error and accuracy, on the tweets "
            "that both answered. Unweighted votes ignore credibility.",
            _table(
                ["ranked (95% intervals, resampling authors)", "with author", "text only"],
                ([name, with_author[name], text_only[name]] for name in with_author),
            ),
            _table(
                [
                    *("group", "tweets", "Acc@1km %, every tweet", "by default"),
                    *("vote top-3", "at vote's coverage", "commonest cell"),
                ],
                map(_group, results.groups),
            ),
            "Pairs are answered % / Acc@1km %.",
        ]
    )


def _method(result: MethodResult) -> list[str]:
    return [
        result.method,
        _km(result.mean_km) + _stars(result.p_error),
        _km(result.median_km),
        _percent(result.acc_1km) + _stars(result.p_accuracy),
        _percent(result.recall) + _stars(result.p_recall),
    ]


def _headline(result: Headline) -> dict[str, str]:
    error = result.calibration_error
    return {
        "Acc@1km %, answering every tweet": _interval(result.acc_1km, 100),
        "points above the best baseline": _interval(result.gain_over_best_baseline, 100),
        "points above the author's commonest cell": _interval(result.gain_over_commonest_cell, 100),
        "mean km at vote top-3's coverage": _interval(result.mean_km_at_vote_coverage),
        "that, less the vote's own": _interval(result.mean_km_against_vote),
        "coverage at the vote's accuracy, times its own": _interval(
            result.coverage_multiple_at_vote_accuracy
        ),
        "calibration error, 10 bins": f"{error:.3f}",
        "radius holds the truth %, every tweet": _percent(result.radius_holds),
        "radius holds the truth %, default answers": _percent(result.radius_holds_by_default),
    }


def _group(result: GroupResult) -> list[str]:
    pairs = (result.by_default, result.vote, result.at_vote_coverage)
    return [
        f"text only: {result.group}" if result.text_only else result.group,
        f"{result.tweets:,}",
        _percent(result.every_tweet.acc_1km),
        *(" / ".join(_both(quality)) for quality in pairs),
        _percent(result.commonest_cell.acc_1km if result.commonest_cell else None),
    ]


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return tabulate(list(rows), header, "github", disable_numparse=True)


def _both(quality: Quality) -> list[str]:
    return [_percent(quality.recall), _percent(quality.acc_1km)]


def _interval(estimate: Estimate | None, scale: int = 1) -> str:
    if estimate is None:
        return "-"
    digits = 2 if scale == 1 else 1
    value, low, high = (
        f"{x * scale:.{digits}f}" for x in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value} ({low} to {high})"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _km(km: float | None) -> str:
    return "-" if km is None else f"{km:.2f}"


def _stars(p_value: float | None) -> str:
    return "" if p_value is None else "*" * ((p_value < 0.05) + (p_value < 0.01))
