import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.demo.storm import TERMS
from geosift.relevance.batch import Batch
from geosift.relevance.tags import TAGS, names_in
from geosift.relevance.text.hazards import Hazard, criteria_for
from geosift.relevance.text.semantic import Semantic
from geosift.relevance.text.tagging import tags_of
from geosift.relevance.text.templates import Templates
from geosift.relevance.text.terms import mention
from geosift.relevance.text.word2vec import DailyWord2Vec, Formula, likeness
from geosift.tweets.record import Tweet
from tests.samples import STORM

PLAIN_LETTERS = "abcdefghijklmnopqrstuvwxyz '/"
RELATED = [
    "Trees down and the roof is torn off after the storm",
    "We evacuated to the shelter",
    "#Odessa",
]
UNRELATED = ["Best tacos in town", "We're hiring a cook #job", "Happy birthday sis", "", "😊"]


def batch(texts, **fields):
    return Batch.of([Tweet(text=text, **fields) for text in texts])


@pytest.fixture(scope="module")
def semantic(encoder):
    return Semantic(encoder, tuple(TERMS), criteria_for(Hazard.GENERAL, TERMS))


@pytest.mark.parametrize("tweets", [[], STORM], ids=["from the first tweet", "taught"])
def test_semantic_needs_no_labels_and_ignores_the_batch(semantic, tweets):
    model = semantic.fitted(Batch.of(tweets))
    scores = model.score(batch(RELATED + UNRELATED))
    assert scores[:3].min() > 50 > scores[3:].max()
    alone = [model.score(batch([text]))[0] for text in RELATED + UNRELATED]
    assert scores == pytest.approx(alone, abs=1e-9)


def test_an_encoder_without_onnx_weights_runs_through_transformers(semantic):
    other = replace(semantic, encoder="sentence-transformers/all-MiniLM-L6-v2")
    texts = batch(RELATED + UNRELATED)
    assert other.score(texts) == pytest.approx(semantic.score(texts), abs=5)


def test_marks_teach_it_about_unmarked_tweets(semantic):
    marked = batch([f"The kapok marina gate {n} is jammed" for n in range(20)] + UNRELATED * 4)
    taught = semantic.fitted(replace(marked, label=np.repeat([1.0, 0], 20)))
    unseen = batch(["Gates still jammed over at kapok marina"])
    assert semantic.score(unseen) < 50 < taught.score(unseen)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("IRMA's coming", True),
        ("#HurricaneIrma2017", True),
        ("flooding here", True),
        ("#StormSurge", True),
        ("confirmation", False),
        ("floodlights", False),
        ("thanks @irma", False),
        ("https://t.co/irma", False),
        ("#canadian", False),
    ],
)
def test_terms(text, found):
    assert mention(("irma", "flood", "storm surge", "ian", "c++"), [text]) == found


def test_the_four_formulas():
    seed, words = np.array([2.0, 0]), np.array([[3.0, 0], [0, 4]])
    assert [likeness(formula, seed, words) for formula in Formula] == pytest.approx(
        [6, 0.6, 0.5, 0.5**0.5]
    )


def test_word2vec_has_a_model_a_day_and_repeats_from_its_seed():
    tweets = Batch.of(STORM)
    first, again, other = (
        DailyWord2Vec(tuple(TERMS), Formula.DP, seed).fitted(tweets) for seed in (0, 0, 1)
    )
    scores, mentions = first.score(tweets), mention(tuple(TERMS), tweets.text.tolist())
    assert len(first.days) == 5
    assert scores.tolist() == again.score(tweets).tolist() != other.score(tweets).tolist()
    assert (scores.min(), scores.max()) == (0, 100)
    assert scores[mentions].mean() > scores[~mentions].mean()


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Our street is flooded and the power’s out", "flood power"),
        ("Closed due to flooding on Route 9 #traffic", "flood"),
        ("Big oak came down on the fence", "destruction"),
        ("Bridge is closed", "destruction"),
        ("Hay árboles caídos", "destruction"),
        ("ARBOL CAIDO y apagón", "destruction power"),
        ("Muchos daños", "destruction"),
        ("Danos tu opinión", ""),
        ("#NoPower", "power"),
        ("Trapped in the attic, please send help", "help"),
        ("No damage and we never lost power", ""),
        ("Flash flood warning until 5", ""),
        ("Hoping the roof won't collapse", ""),
        ("Need help? Call our hotline", ""),
        ("Flood damage technician wanted #hiring", ""),
        ("Wind 5 mph. Rain 0.1 in. Humidity 90%. Flooding: 0", ""),
    ],
)
def test_tags(text, tags):
    assert names_in(*tags_of([text])) == tags.split()


@pytest.mark.parametrize("tag", [tag for tag in TAGS if tag.patterns], ids=lambda tag: tag.name)
@given(data=st.data())
def test_every_pattern_can_match(tag, data):
    words = data.draw(st.from_regex("|".join(tag.patterns), fullmatch=True, alphabet=PLAIN_LETTERS))
    assert re.search(tag.hints, words)
    assert "".join(tag.patterns).isascii()  # texts are folded before they are matched


def test_a_template_is_learnt_from_its_author():
    roads = ["Elm", "Oak", "Pine", "Bay", "Key", "Hill", "Cove", "Dune", "Reef", "Gulf"]
    bot = batch(
        [f"Slow traffic on {road} near exit {n}, delay {n} mins" for n, road in enumerate(roads)],
        user="bot",
    )
    templates = Templates.fit(bot)
    texts = ["Slow traffic on Palm near exit 77, delay 2 mins", "Our feed is back after a break"]
    assert templates.are_automated(batch(texts, user="bot")).tolist() == [True, False]
    assert not templates.are_automated(batch(texts, user="ann")).any()
