"""The paper's section 3.1: weather against distance, and the nine functions compared."""

from dataclasses import replace

import numpy as np
from scipy.stats import shapiro
from sklearn.metrics import f1_score

from geosift.events.reading.snapshot import Snapshot
from geosift.events.report.sections import Chart, Section, Table
from geosift.relevance.geo.functions import Function
from geosift.relevance.geo.scorer import GeoScorer
from geosift.relevance.scale import Scale, Scaling
from geosift_indexing.columns import Floats

_TITLE = "Geospatial"
_SAMPLE = 5_000  # the most for which the Shapiro-Wilk test is accurate
_THRESHOLDS = np.linspace(0, 1, 41)
type Models = dict[tuple[Function, Scaling], Floats]


def geospatial(snapshot: Snapshot, geo: GeoScorer) -> Section:
    scored = snapshot[~np.isnan(snapshot.geo_score)]
    if len(np.unique(scored.geo_score)) < 3:
        return Section(_TITLE, _why_unscored(snapshot, geo))
    some = scored[np.random.default_rng(0).permutation(len(scored))[:_SAMPLE]]
    where = some.lat, some.lon, some.created_at
    models: Models = {}
    has_rain = geo.stations is not None and bool(np.nansum(geo.stations.rain_in))
    for function in (each for each in Function if has_rain or "rain" not in each):
        peaks = replace(geo, function=function).conditions(*where).peak
        if not np.isnan(peaks).any() and np.ptp(peaks) > 0:
            models |= {(function, kind): Scale.fit(peaks, kind)(peaks) / 100 for kind in Scaling}
    if not models:
        return Section(_TITLE, "No function gives every scored tweet a value.")
    normality = {model: float(shapiro(values).statistic) for model, values in models.items()}
    best = sorted(normality, key=normality.__getitem__, reverse=True)[:5]
    related, closest = some.text_score >= 50, {model: models[model] for model in best}
    when = f"its peak over the past {geo.hours} hours" if geo.hours else "its own hour"
    sentences = [
        f"On {len(some):,} tweets, each at {when}.",
        f"{related.sum():,} are related, by a mark or else by a text score of 50 or more.",
        "" if geo.stations else "The event has no weather, so wind is estimated from the track.",
        "" if has_rain else "It has no reading of rain, so the functions of rain are left out.",
    ]
    parts: list[Table | Chart] = [
        _weather(some, geo, has_rain),
        _normality(normality),
        _statistics(closest, normality),
    ]
    if 0 < related.sum() < len(related):  # or else no threshold tells anything apart
        parts += [_shares(models, related), _distributions(closest, related)]
    return Section(
        _TITLE,
        " ".join(filter(None, sentences)),
        parts,
    )


def _why_unscored(snapshot: Snapshot, geo: GeoScorer) -> str:
    if not geo.track:
        return "The event has no track, so no tweet has a geospatial score."
    usable = np.count_nonzero(~np.isnan(snapshot.lat + snapshot.created_at))
    scored = np.count_nonzero(~np.isnan(snapshot.geo_score))
    return (
        f"Tweets with a position and a time: {usable:,}; with a geospatial score: {scored:,}. "
        "Comparing the functions takes three different scores."
    )


def _weather(some: Snapshot, geo: GeoScorer, has_rain: bool) -> Chart:
    now = replace(geo, hours=0).conditions(some.lat, some.lon, some.created_at)
    shown = {"Wind, mph": now.wind_mph} | (
        {"Rain, inches an hour": now.rain_in} if has_rain else {}
    )
    caption = f"Figure 3. Wind{' and rain' * has_rain} against distance from the eye."
    chart, panels = Chart.with_panels(caption, len(shown))
    for panel, (label, values) in zip(panels, shown.items(), strict=True):
        panel.scatter(now.eye_km, values, s=4, alpha=0.3)
        panel.set(xlabel="km from the eye", ylabel=label)
    return chart


def _normality(normality: dict[tuple[Function, Scaling], float]) -> Table:
    functions = dict.fromkeys(function for function, _ in normality)
    rows = [
        [function.value, *(f"{normality[function, kind]:.2f}" for kind in Scaling)]
        for function in functions
    ]
    return Table("Table 1. Shapiro-Wilk statistic of each model.", ["function", *Scaling], rows)


def _statistics(models: Models, normality: dict[tuple[Function, Scaling], float]) -> Table:
    rows = []
    for model, values in models.items():
        within = (np.abs(values - values.mean()) <= values.std()).mean()
        rows.append(
            [
                ", ".join(model),
                *(f"{x:.2f}" for x in (normality[model], values.std(), values.mean(), within)),
            ]
        )
    header = ["model", "Shapiro-Wilk", "deviation", "mean", "within one deviation"]
    return Table(f"Table 2. The {len(rows)} models closest to normal.", header, rows)


def _shares(models: Models, related: np.ndarray) -> Chart:
    chart, panels = Chart.with_panels(
        "Figure 4. The share of related tweets among those at or above each threshold.", 3
    )
    for (function, kind), values in models.items():
        panel = panels[list(Scaling).index(kind)]
        panel.plot(
            _THRESHOLDS,
            [related[values >= min(t, values.max())].mean() for t in _THRESHOLDS],
            label=function,
        )
        panel.set(title=kind, xlabel="threshold", ylim=(0, 1.02))
    panels[-1].legend(fontsize=7)
    return chart


def _distributions(models: Models, related: np.ndarray) -> Chart:
    chart, (cumulative, f1) = Chart.with_panels(
        "Figure 5. Those models' distributions, and their F1 for related.", 2
    )
    for model, values in models.items():
        cumulative.ecdf(values, label=", ".join(model))
        f1.plot(_THRESHOLDS, [f1_score(related, values >= t, zero_division=0) for t in _THRESHOLDS])
    cumulative.set(xlabel="threshold", ylabel="share of tweets below")
    cumulative.legend(fontsize=7)
    f1.set(xlabel="threshold", ylabel="F1")
    return chart
