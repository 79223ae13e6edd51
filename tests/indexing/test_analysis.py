import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift_indexing.analysis import MAX_TERMS, analyse


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Running to the stations", "run station"),
        ("@Runners love #Running", "@runners love #running"),
        ("look https://t.co/abc and www.example.com/x", "look"),
        ("fish &amp; chips", "fish chip"),
        ("Café Señor", "cafe senor"),
        ("Cafe\u0301", "cafe"),
        ("Joe’s bar", "joe bar"),
        ("東京タワー", "東京 京タ タワ ワー"),
        ("Красная площадь", "красная площадь"),
        ("I am so you", ""),
        ("😀🌴", ""),
        ("", ""),
        ("x" * 40_000 + " pier", "pier"),
        ("half \ud83d emoji\0here", "half emoji"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_terms(text, terms):
    assert analyse([text]) == [terms]


def test_terms_stay_under_lucenes_clause_limit():
    [terms] = analyse([" ".join(f"w{n}" for n in range(3000))])
    assert len(terms.split()) == MAX_TERMS


@given(st.lists(st.text(), max_size=6))
def test_a_batch_is_analysed_as_its_texts_are_alone(texts):
    assert analyse(texts) == [analyse([text])[0] for text in texts]
