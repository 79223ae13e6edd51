import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.events.catalog import Events
from geosift.relevance.text.terms import mention
from geosift.tweets.record import Tweet
from tests.deployments import InProcess
from tests.events.conftest import PLAIN
from tests.samples import add, listed

TEXTS = {
    "rescue": "Rescue needed on I-95, water rising",
    "traffic": "Fire rescue says traffic is heavy",
    "trapped": "Trapped: rising water &amp; no boat",
    "humps": "#HurricaneIrma is here #HouSOS",
    "flat": "stay safe #hurricaneirma2017 #houstonflood #canadian",
    "spanish": "La INUNDACIÓN sigue",
    "bare": "inundacion en la calle",
    "chinese": "我们被洪水困住了，需要救援",
    "japanese": "台風で停電しています",
    "thai": "น้ำท่วมบ้านต้องการความช่วยเหลือ",
    "arabic": "نحن محاصرون بالفيضان هنا",
    "korean": "홍수로 집이 잠겼어요",
}


@pytest.fixture(scope="module")
def find(tmp_path_factory, back_end):
    event = Events(InProcess(tmp_path_factory.mktemp("q"), back_end()).settings).create("e", PLAIN)
    add(event, [Tweet(id=key, user=f"By_{key}", text=text) for key, text in TEXTS.items()])
    return lambda query: " ".join(tweet["id"] for tweet in listed(event, q=query))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("rescue OR trapped", "rescue traffic trapped"),
        ("rescue -traffic", "rescue"),
        ("rescue AND NOT traffic", "rescue"),
        ("water rescue OR trapped", "rescue trapped"),
        ("rescue OR trapped -water", "traffic"),
        ("(rescue heavy) OR boat", "traffic trapped"),
        ("rising water", "rescue trapped"),
        ('"rising water"', "trapped"),
        ("“water rising", "rescue"),
        ('water -"rising water"', "rescue"),
        ("@by_TRAPPED", "trapped"),
        ("rescue -@by_rescue", "traffic"),
        ("i-95", "rescue"),
        ("amp", ""),
        ("irma", "humps flat"),
        ("#HurricaneIrma", "humps flat"),
        ('"hurricane irma"', "humps flat"),
        ("flooding", "flat"),
        ("sos", "humps"),
        ("ian", ""),
        ("inundación", "spanish bare"),
        ("inundacion", "spanish bare"),
        ("洪水", "chinese"),
        ("水洪", ""),
        ("停電", "japanese"),
        ("น้ำท่วม", "thai"),
        ("فيضان", "arabic"),
        ("الفَيضان", "arabic"),
        ("홍수", "korean"),
    ],
)
def test_a_query(find, query, expected):
    assert find(query) == expected


@given(
    st.lists(
        st.sampled_from([*"\"()-@#*:%\\'\0", "OR", "NOT", " ", "water", "水", "é"]), max_size=12
    )
)
def test_no_query_fails_and_its_opposite_finds_the_rest(find, parts):
    assert set(find("rescue " + "".join(parts)).split()) <= TEXTS.keys()
    phrase = '"water ' + "".join(parts).replace('"', "") + '"'
    assert sorted(f"{find(phrase)} {find(f'-{phrase}')}".split()) == sorted(TEXTS)


def test_an_events_terms_ignore_accents():
    assert mention(("inundación",), ["INUNDACION", "#inundación", "inunda"]).tolist() == [1, 1, 0]
    assert mention(("inundacion",), ["inundacio\u0301n"]).all()
