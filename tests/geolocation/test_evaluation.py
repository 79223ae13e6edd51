import json

import numpy as np
import pytest
from scipy.stats import ttest_rel

from benchmarks.harness import write
from geosift.geolocation import metrics
from geosift.geolocation.evaluation import splitting
from geosift.geolocation.evaluation.statistics import by_author, paired_p_value
from geosift.geolocation.geotagged import Geotagged
from tests.samples import HISTORY, village


def test_quality_is_over_the_answered_tweets():
    assert metrics.quality(np.array([0.5, 1, 7.5, np.nan])) == metrics.Quality(
        recall=0.75, acc_1km=2 / 3, mean_km=3, median_km=1
    )


def test_coverage_at_an_accuracy_takes_the_most_confident_first():
    km, confidence = np.array([9, 0, 9, 0, 0]), np.array([0.1, 0.9, 0.7, 0.8, 0.6])
    assert metrics.coverage_at(0.75, km, confidence) == 0.8


def test_calibration_error_weighs_bins_by_size():
    km, confidence = np.array([0, 0, 9, 9]), np.array([0.95, 0.95, 0.95, 0.15])
    assert metrics.calibration_error(km, confidence) == pytest.approx(
        0.75 * (0.95 - 2 / 3) + 0.25 * 0.15
    )


def test_the_t_test_pairs_the_tweets_that_both_answered():
    first, second = np.random.default_rng(1).random((2, 40))
    first[:5] = second[-5:] = np.nan
    assert paired_p_value(first, second) == pytest.approx(
        ttest_rel(first[5:-5], second[5:-5]).pvalue
    )


def test_few_authors_widen_the_interval():
    values = np.repeat([0.0, 1, 0, 1], 100)
    few, many = (
        by_author(lambda rows: values[rows].mean(), author)
        for author in (np.arange(400) // 100, np.arange(400))
    )
    assert few.value == many.value == 0.5
    assert few.high - few.low > 5 * (many.high - many.low)


def test_the_papers_split_trains_on_the_oldest_three_quarters():
    split = splitting.like_the_paper(village(40)[::-1])
    assert split.training == list(map(Geotagged.of, village(30)))
    assert (len(split.validation), len(split.test)) == (5, 5)


def test_a_test_tweet_never_trains():
    split = splitting.with_test_file(village(30), village(40)[25:])
    assert split.training == list(map(Geotagged.of, village(25)))
    assert "5 test tweets" in split.notes[0]


def test_evaluate_prints_the_papers_table_and_draws(fresh, tmp_path):
    tweets, plot = write(tmp_path / "t.jsonl", HISTORY[:1500]), tmp_path / "plot.png"
    page = fresh.run("evaluate", tweets, "--plot", plot)
    for row in ("baseline tf_idf", "baseline dfr", "vote top-9", "ranked, text only", "commonest"):
        assert row in page
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_evaluate_copes_with_a_handful_of_tweets(fresh, tmp_path):
    results = json.loads(fresh.run("evaluate", write(tmp_path / "t.jsonl", village(14)), "--json"))
    assert (results["test_tweets"], results["with_author"]["acc_1km"]["value"]) == (2, 1)
