from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.demo.storm import TERMS
from geosift.relevance.batch import Batch
from geosift.relevance.tags import names_in
from geosift.relevance.text.hazards import Hazard, criteria_for
from geosift.relevance.text.reading import Readings
from geosift.relevance.text.semantic import Semantic
from geosift.relevance.text.tagging import tagged
from geosift.relevance.text.templates import Templates
from geosift.relevance.text.terms import mention
from geosift.relevance.text.word2vec import DailyWord2Vec, Formula, likeness
from geosift.tweets.record import Tweet
from geosift.tweets.values import mend_text
from tests.samples import HISTORY, STORM

SEMANTIC = Semantic(tuple(TERMS), criteria_for(Hazard.GENERAL, TERMS))
RELATED = [
    "Trees down and the roof is torn off after the storm",
    "We evacuated to the shelter",
    "#Odessa",
    "La tormenta inundó las calles y hay familias evacuadas",
]
UNRELATED = ["Best tacos in town", "We're hiring a cook #job", "Happy birthday sis", "", "😊"]


def batch(texts, **fields):
    return Batch.of([Tweet(text=text, **fields) for text in texts])


def scores(model, texts, tagger):
    return model.score(batch(texts), Readings.of(tagger, texts), tagger)


@pytest.mark.parametrize("tweets", [[], STORM], ids=["from the first tweet", "taught"])
def test_semantic_needs_no_labels_and_ignores_the_batch(tagger, tweets):
    model = SEMANTIC.fitted(Batch.of(tweets), tagger)
    together = scores(model, RELATED + UNRELATED, tagger)
    assert together[: len(RELATED)].min() > 50 > together[len(RELATED) :].max()
    alone = [scores(model, [text], tagger)[0] for text in RELATED + UNRELATED]
    assert together == pytest.approx(alone, abs=1e-3)


def test_marks_teach_it_about_unmarked_tweets(tagger):
    marked = batch([f"The kapok marina gate {n} is jammed" for n in range(20)] + UNRELATED * 4)
    taught = SEMANTIC.fitted(replace(marked, label=np.repeat([1.0, 0], 20)), tagger)
    unseen = ["That gate over at kapok marina again"]
    assert scores(SEMANTIC, unseen, tagger) < 50 < scores(taught, unseen, tagger)


def test_ones_own_criteria_replace_the_hazards(tagger):
    model = Semantic(("walkout",), ("Teachers are on strike and schools are closed.",))
    strike, storm = scores(
        model, ["No school today, the teachers are striking", RELATED[0]], tagger
    )
    assert strike > 50 > storm


def test_a_towns_name_comes_to_mean_the_disaster(tagger):
    said = [
        "Explosion in {}, many people hurt",
        "Praying for the victims in {}",
        "Bomb went off in {}",
    ]
    others = [tweet.text for tweet in HISTORY[:900]]
    texts = [
        f"{each.format('Quillmoor')} {other}"
        for each, other in zip(said * 100, others[::-1], strict=False)
    ]
    untaught = Semantic(("bomb",), criteria_for(Hazard.EXPLOSION, []))
    taught, unseen = (
        untaught.fitted(batch(texts + others), tagger),
        ["I can't stop thinking about Quillmoor"],
    )
    assert scores(untaught, unseen, tagger) < 50 < scores(taught, unseen, tagger)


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
        ("Closed due to flooding on Route 9 #traffic", "flood road"),
        ("Big oak came down on the fence", "destruction"),
        ("Bridge is closed", "road"),
        ("Hay árboles caídos", "destruction"),
        ("Sin luz desde anoche", "power"),
        ("#NoPower", "power"),
        ("Trapped in the attic, please send help", "help"),
        ("Estamos atrapados, necesitamos ayuda", "help"),
        ("我们被困在楼上，请救救我们", "help"),
        ("Two people died when the quake hit", "casualty"),
        ("The warehouse on Dock St is on fire", "fire"),
        ("A shelter is open at the high school for evacuees", "shelter"),
        ("Please donate to the relief fund for the victims", "donation"),
        ("Power is back on!", "cleared"),
        ("No damage and we never lost power", ""),
        ("Flash flood warning until 5", ""),
        ("Hoping the roof won't collapse", ""),
        ("Need help? Call our hotline", ""),
        ("My inbox is flooded and I'm drowning in homework", ""),
        ("Flood damage technician wanted #hiring", ""),
        ("Wind 5 mph. Rain 0.1 in. Humidity 90%. Flooding: 0", ""),
    ],
)
def test_tags(tagger, text, tags):
    assert names_in(*tagged(batch([text]), Readings.of(tagger, [text])).tags) == tags.split()


def test_a_call_at_the_end_of_a_long_post_is_found(tagger):
    text = "We had a lovely dinner and talked about the football season. " * 30
    text += "Now we are trapped on the roof with two kids, please send a boat."
    assert "help" in names_in(*tagged(batch([text]), Readings.of(tagger, [text])).tags)


@given(st.lists(st.text(max_size=300).map(mend_text), max_size=3))
def test_any_text_can_be_tagged(tagger, texts):
    found = tagged(batch(texts), Readings.of(tagger, texts, insist=True))
    assert ((found.urgency >= 0) & (found.urgency <= 100)).all()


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
