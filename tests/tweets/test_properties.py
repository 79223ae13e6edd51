import contextlib
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.errors import InvalidInputError
from geosift.tweets import writing
from geosift.tweets.containers import json_text
from geosift.tweets.record import Tweet
from tests.files import SETTINGS, read

TEXT = st.text(st.sampled_from("ab =+-@'\",;|\t\r\n\\\0é😀{}[]"), min_size=1, max_size=12)
TWEETS = st.builds(
    lambda point, **fields: Tweet(**dict(zip(("lat", "lon"), point, strict=False)), **fields),
    st.just(()) | st.tuples(st.floats(-59, 90), st.floats(-180, 180)),
    id=st.integers(0, 2**64).map(str),
    user=st.none() | st.from_regex(r"@?[b-m]{1,8}", fullmatch=True),
    created_at=st.none()
    | st.datetimes(datetime(2006, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC)),
    text=TEXT,
    place_bbox=st.none() | st.just((-1.5, 2, 3, 4e1)),
    followers_count=st.none() | st.integers(0, 10**9),
    verified=st.none() | st.booleans(),
    images=st.lists(
        st.sampled_from(["a, b.jpg", "c'\"d.png", "https://x.test/a?b=1,2"]), max_size=2
    ),
)
_KEYS = """
    text id user author geo coordinates place bounding_box retweeted_status referenced_tweets
    data includes users media attachments media_keys entities type Feature features properties
    geometry Point delete status did kind commit record uri embed images account content reblog
    renderedContent tweet conversation_id username lat lon created_at lat_lon place_bbox
"""
KEYS = _KEYS.split()
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(KEYS) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)
SHAPES = [
    {},
    {"text": "a"},
    {"uri": "a", "record": {"text": "a"}},
    {"account": {}, "content": "a", "reblog": None},
    {"renderedContent": "a", "content": "a"},
    {"conversation_id": 1, "tweet": "a", "username": "a"},
    {"data": [{"text": "a", "geo": {"place_id": 1}}]},
]


@pytest.mark.parametrize("ending", writing.WRITERS)
@given(st.lists(TWEETS, min_size=1, max_size=3))
def test_what_is_written_reads_back_unchanged(ending, tweets):
    out = io.BytesIO()
    writing.WRITERS[ending](map(vars, tweets), out, writing.columns_of(Tweet))
    assert [row.tweet for row in read(out.getvalue())] == tweets


@given(
    st.lists(st.tuples(TEXT, ANYTHING), max_size=5), st.integers(1, 90), st.sampled_from([None, 1])
)
def test_a_document_reads_the_same_wherever_its_pieces_end(pairs, size, indent):
    values = [{"text": text * 9, "other": json.dumps(other)} for text, other in pairs]
    text = json.dumps(values, indent=indent)
    pieces = (text[at : at + size] for at in range(0, len(text), size))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_text, "_CHARS_AT_ONCE", 1)
        assert [row.columns for row in json_text.read_json_document(pieces, SETTINGS)] == values


@pytest.mark.parametrize("shape", SHAPES)
@given(st.dictionaries(st.sampled_from(KEYS), ANYTHING))
def test_no_object_harms_the_tweet_after_it(shape, fields):
    rows = read(json.dumps(shape | fields) + '\n{"text": "last"}\n')
    assert rows[-1].tweet.text == "last"
    assert all(row.tweet or row.error or row.notice for row in rows)


@given(st.sampled_from(["", "id,text\n", "text\tlat\tlon\n", "["]), st.lists(TEXT, max_size=9))
def test_any_text_gives_rows_or_a_message(start, parts):
    with contextlib.suppress(InvalidInputError):
        assert all(bool(row.tweet) != bool(row.error) for row in read(start + "".join(parts)))
