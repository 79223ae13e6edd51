"""Putting the report together."""

import jinja2
import numpy as np

from geosift.events.event import StoredEvent
from geosift.events.reading.filters import SCORES
from geosift.events.reading.snapshot import Snapshot
from geosift.events.reading.terms import hourly_terms
from geosift.events.report.geospatial import geospatial
from geosift.events.report.sections import Chart, Section, Table
from geosift.events.report.textual import formulas, terms_by_hour
from geosift.events.storage import store
from geosift.relevance.user.scorer import LEAST_OF_EACH
from geosift.relevance.user.selection import Selection


def render(event: StoredEvent) -> str:
    with event.view() as view:
        scorer, overview = event.scoring.scorer(view.connection), view.overview()
        everything = list(store.read_tweets(view.connection)) if overview.marks else []
        sections = [
            geospatial(view.snapshot, scorer.geo),
            formulas(store.all_of(everything), view.definition),
            terms_by_hour(hourly_terms(view, None, 6)),
            _users(scorer.fit.learnt.user.selection, view.snapshot),
            _overall(view.snapshot),
        ]
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    return templates.get_template("page.html").render(event=overview, sections=sections)


def _users(selection: Selection | None, snapshot: Snapshot) -> Section:
    if not (scored := np.count_nonzero(~np.isnan(snapshot.user_score))):
        return Section("User", "No tweet gives a count of followers, so none has a user score.")
    if not selection:
        return Section(
            "User",
            f"The built-in model scored {scored:,} tweets. Training takes {LEAST_OF_EACH} accounts "
            "known to be verified and as many known not to be, which the last fit did not have.",
        )
    best = selection.trials[0]
    chart, (roc, bars) = Chart.with_panels(
        "Figures 8 and 10b. ROC curves, and each feature's importance in the random forest.", 2
    )
    for trial in selection.trials:
        roc.plot(*trial.roc, label=trial.family)
    roc.set(xlabel="false positive rate", ylabel="true positive rate")
    roc.legend()
    bars.barh(*zip(*sorted(selection.importances.items(), key=lambda pair: pair[1]), strict=True))
    scores = [
        [trial.family.value, f"{trial.auc:.3f}", f"{trial.f1:.3f}"] for trial in selection.trials
    ]
    confusion = [
        [name, *(f"{n:,}" for n in row)]
        for name, row in zip(("not verified", "verified"), best.confusion, strict=True)
    ]
    return Section(
        "User",
        "Predicting verified, by 10-fold cross-validation over accounts, without resampling.",
        [
            Table("The first is the one in use.", ["model", "AUC", "F1"], scores),
            Table(
                f"Figure 10a. Confusion matrix of {best.family}.",
                ["truth", "predicted not", "predicted verified"],
                confusion,
            ),
            chart,
        ],
    )


def _overall(snapshot: Snapshot) -> Section:
    if not len(snapshot):
        return Section("Overall", "The event has no tweets.")
    chart, [panel] = Chart.with_panels(
        "Figure 11. The share of tweets that pass each threshold.", 1
    )
    for score in SCORES:
        values = np.nan_to_num(getattr(snapshot, f"{score}_score"))
        panel.plot(
            [100 * np.count_nonzero(values >= t) / len(values) for t in range(101)],
            label=score,
        )
    panel.set(xlabel="threshold", ylabel="% of tweets")
    panel.legend()
    return Section("Overall", "A tweet with no score passes only a threshold of 0.", [chart])
