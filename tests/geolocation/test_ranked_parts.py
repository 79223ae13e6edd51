from dataclasses import replace

import numpy as np
import pytest

from geosift.geolocation.authors import Authors, bylines
from geosift.geolocation.centroids import on_centroids
from geosift.geolocation.geotagged import Geotagged
from geosift.geolocation.learning import folds
from geosift.geolocation.learning.archive import Archive
from geosift.geolocation.learning.calibration import platt
from geosift.geolocation.learning.past import Past
from geosift.geolocation.learning.rehearsals import are_near
from geosift.geolocation.locating import locate
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.queries import Queries, geotags
from geosift.geolocation.ranked import attention, ranker
from geosift.geolocation.ranked.signals import Signals
from geosift.geolocation.ranked.sources import SOURCES, BusySpots
from geosift.geolocation.ranked.wording import Style, style_of, venue_of
from geosift.geolocation.regions import Regions
from geosift.trees import chance
from geosift_indexing import boxes, clue_writing, spots
from geosift_indexing.clue_index import ClueIndex
from geosift_indexing.clue_writing import write_clue_index
from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.posts import Posts
from geosift_indexing.uses import Uses
from tests.samples import HISTORY, LATER


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    tweets = list(map(Geotagged.of, HISTORY[:1000]))
    archive = Archive.write(tmp_path_factory.mktemp("past"), list(map(Geotagged.as_line, tweets)))
    queries = Queries.of(tweets, authors := Authors.of(bylines(tweets)))
    posts = Posts(*geotags(tweets), queries.author, queries.time, np.zeros(1000, bool))
    return Past(archive, authors, posts, archive.numbers("style"), archive.uses())


@pytest.fixture(scope="module")
def rehearsed(past, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("folds")
    return [*folds.older_folds(scratch, past), folds.newest_fold(scratch, past)]


def test_an_index_that_is_cut_down_and_made_in_parts_answers_alike(past, tmp_path, monkeypatch):
    rows, asked = np.arange(0, 900, 2), np.arange(900, 950)
    questions, every = past.questions(asked), Uses.of(past.questions(rows).terms.tolist())
    write_clue_index(whole := Embedded(tmp_path), past.posts[rows], past.styles[rows], every)
    monkeypatch.setattr(spots, "_USES_AT_ONCE", 500)
    monkeypatch.setattr(clue_writing, "_AT_ONCE", 70)
    expected, found = (
        ClueIndex(index).match(questions.terms.tolist(), questions.venue.tolist())
        for index in (whole, past.index_to_rehearse(tmp_path, rows, asked))
    )
    assert expected.hits["exists"].mean() > 0.5
    assert expected.unfamiliar_pairs.any()
    for name in ("hit_scores", "unfamiliar_words", "unfamiliar_pairs"):
        assert np.array_equal(getattr(found, name), getattr(expected, name))
    for name, field in (("hits", "xyz"), ("spots", "xyz"), ("clues", "spot_uses")):
        assert np.array_equal(getattr(found, name)[field], getattr(expected, name)[field])


def test_training_sees_nothing_posted_after_a_tweet(rehearsed):
    for fold in rehearsed:
        for evidence, _ in fold.batches():
            assert np.nanmax(evidence.sites["time"]) < np.nanmin(evidence.questions.time)


def test_training_meets_every_kind_of_query(rehearsed):
    evidence, _ = next(rehearsed[0].batches())
    of_tweet = Signals.of(evidence).of_tweet
    for kind in ("known_author", "unknown_author", "guessed_author", "untimed", "narrowness"):
        assert 0 < np.count_nonzero(of_tweet[kind]) < len(evidence.questions)


def test_fitting_moves_weight_towards_the_truth(rehearsed):
    *older, (design, near) = [
        (attention.Design.of(evidence, Signals.of(evidence)), are_near(evidence.sites, truth))
        for fold in rehearsed
        for evidence, truth in fold.batches()
    ]
    assert attention.ROUGH.keys() <= set(design.names)
    rough, fitted = (
        attention.surprise(design.weights(design.vector(coefficients)), near)[0]
        for coefficients in (attention.ROUGH, attention.fit(older))
    )
    assert fitted < rough


def test_a_new_source_leaves_an_older_regions_answers_alone(city, geosift, regions, monkeypatch):
    class Again(BusySpots):
        name = "again"

    before = locate(city, LATER[:50], LocateOptions())
    for module in (folds, ranker):
        monkeypatch.setattr(module, "SOURCES", (Again(), *SOURCES))
    assert locate(Regions(geosift.settings).open("city"), LATER[:50], LocateOptions()) == before
    regions.build("new", HISTORY[:100])
    [found] = locate(regions.open("new"), LATER[:1], LocateOptions(explain=True))
    assert "again" in found["explanation"]["candidates"][0]["weight"]


def test_a_box_hides_the_evidence_outside_it(rehearsed):
    fold = rehearsed[-1]
    far = np.tile([10.0, 10, 11, 11], (len(fold.questions), 1))
    evidence, _ = next(replace(fold, questions=replace(fold.questions, box=far)).batches())
    assert (evidence.sites["exists"].sum(axis=1) == 1).all()


def test_platt_scaling_finds_a_known_distortion():
    random = np.random.default_rng(0)
    odds = random.normal(0, 2, 100_000)
    km = np.where(random.random(len(odds)) < chance(0.6 * odds - 0.5), 0, 5)
    assert platt(odds, km, np.ones(len(odds))) == pytest.approx((0.6, -0.5), abs=0.04)


def test_a_box_may_cross_the_antimeridian():
    box = np.array([179.0, -17, -179, -16])
    assert boxes.holds(box, np.full(3, -16.5), np.array([179.5, -179.5, 0]), 0).tolist() == [
        1,
        1,
        0,
    ]
    assert boxes.centre(box) == (-16.5, 180)


@pytest.mark.parametrize(
    ("text", "style", "venue"),
    [
        ("I'm at Gull Pier in Merrow, FL https://t.co/x", Style.CHECK_IN, "Gull Pier"),
        ("Lunch (@ Ibis Diner w/ 2 others) https://t.co/x", Style.CHECK_IN, "Ibis Diner"),
        ("Sunset @ Gull Pier https://t.co/x", Style.PHOTO_AT_VENUE, "Gull Pier"),
        ("We're #Hiring a cook https://t.co/x", Style.JOB_AD, ""),
        ("A long caption… https://t.co/x", Style.CUT_CAPTION, ""),
        ("@ann see you", Style.REPLY, ""),
        ("hello", Style.PLAIN, ""),
    ],
)
def test_style_and_venue(text, style, venue):
    assert (style_of(text), venue_of(text)) == (style, venue)


@pytest.mark.parametrize(
    ("text", "is_centroid"),
    [
        ("photo {} @ Miami, Florida https://t.co/x", True),
        ("photo {} @ Miami https://t.co/x", True),
        ("Cook {} wanted #hiring", True),
        ("word{}", True),
        ("photo {} @ Marlins Park https://t.co/x", False),
        ("baseball tonight {}", False),
    ],
)
def test_a_centroid_is_told_from_a_busy_venue_by_what_it_is_called(text, is_centroid):
    texts = [text.format(n).replace(f"word{n}", "abcdefghijkl"[n] * 4) for n in range(12)]
    found = on_centroids(texts, np.full(12, 25.7743), np.full(12, -80.1937), np.arange(12))
    assert found.tolist() == [is_centroid] * 12


def test_of_names_used_equally_the_first_decides_in_every_process():
    for number in range(12):
        texts = ["hi @ Miami, Florida", f"hi @ Cafe {number}"]
        assert on_centroids(texts, np.full(2, 25.77), np.full(2, -80.19), np.arange(2)).all()
