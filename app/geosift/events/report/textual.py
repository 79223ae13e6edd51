"""The paper's sections 3.4 and 4.1.4: the four formulas against marks, and terms by the hour."""

import itertools
from dataclasses import replace

import numpy as np
from sklearn import metrics

from geosift.events.definition import Definition
from geosift.events.reading.terms import HourTerms
from geosift.events.report.sections import Chart, Section, Table
from geosift.relevance.batch import Batch
from geosift.relevance.text.word2vec import DailyWord2Vec, Formula
from geosift_indexing.columns import DAY, Floats


def formulas(batch: Batch, definition: Definition) -> Section:
    marked = batch[~np.isnan(batch.label)]
    if len(np.unique(marked.label)) < 2:
        return Section(
            "Text",
            "Comparing the formulas needs tweets marked each way: see geosift event label.",
        )
    days = batch[
        np.isin(np.nan_to_num(batch.created_at) // DAY, np.nan_to_num(marked.created_at) // DAY)
    ]
    model = DailyWord2Vec(tuple(definition.terms), Formula.DP, definition.seed).fitted(days)
    if not model.days:
        return Section("Text", "The event's terms are too rare to train the paper's word2vec on.")
    chart, (roc, by_threshold) = Chart.with_panels(
        "Figure 9. ROC curves, and F1 at each threshold.", 2
    )
    rows = []
    for formula in Formula:
        scores = replace(model, formula=formula).scaled_to(days).score(marked)
        f1: Floats = np.array(
            [metrics.f1_score(marked.label, scores >= t, zero_division=0) for t in range(101)]
        )
        roc.plot(*metrics.roc_curve(marked.label, scores)[:2], label=formula)
        by_threshold.plot(f1)
        auc = metrics.roc_auc_score(marked.label, scores)
        rows.append(
            [formula.value, f"{auc:.3f}", f"{f1[30]:.3f}", f"{f1.max():.3f}", str(f1.argmax())]
        )
    roc.set(xlabel="false positive rate", ylabel="true positive rate")
    roc.legend()
    by_threshold.set(xlabel="threshold", ylabel="F1")
    table = Table(
        "The paper's word2vec formulas.",
        ["formula", "AUC", "F1 at 30", "best F1", "at threshold"],
        rows,
    )
    return Section(
        "Text",
        f"On {len(marked):,} marked tweets. The best threshold is chosen on those same tweets.",
        [table, chart],
    )


def terms_by_hour(hours: list[HourTerms]) -> Section:
    if not hours:
        return Section("Terms by the hour", "No tweet has a time.")
    if not any(hour.terms for hour in hours):
        span = f"from {hours[0].hour} to {hours[-1].hour}"
        return Section("Terms by the hour", f"The event's terms are too rare in each hour {span}.")
    ranks = itertools.zip_longest(*(hour.terms for hour in hours), fillvalue="")
    table = Table(
        "Table 4. The stems nearest the event's terms.",
        [hour.hour[11:16] for hour in hours],
        list(map(list, ranks)),
    )
    return Section(
        "Terms by the hour",
        f"From {hours[0].hour}, around the hour whose text scores add up to most.",
        [table],
    )
