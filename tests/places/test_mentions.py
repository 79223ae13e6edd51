import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.places.mentions.finding import places_named
from tests.places import county

PLACED = [
    ("we are on the roof at 1100 Tidewater Rd, hurry", "1100 Tidewater Rd", "address", (0, 10)),
    ("trapped at 1100 Tidewater Rd #Harvey", "1100 Tidewater Rd", "address", (0, 10)),
    ("SOS 3100 TIDEWATER ROAD", "3100 TIDEWATER ROAD", "address", (0, 30)),
    ("water rising 2100 tidewater", "2100 tidewater", "address", (0, 20)),
    ("fire in the 600 block of Tidewater", "600 block of Tidewater", "address", (0, 5.5)),
    ("atrapados en 1100 Tidewatre Rd", "1100 Tidewatre Rd", "address", (0, 10)),
    (
        "Tidewater Rd and Imperial Valley is shut",
        "Tidewater Rd and Imperial Valley",
        "crossing",
        (0, 40),
    ),
    ("crash at 5th & Market", "5th & Market", "crossing", (10, 5)),
    ("stuck at fifth and market", "fifth and market", "crossing", (10, 5)),
    ("MC KEAN AV / N 03RD ST", "MC KEAN AV / N 03RD ST", "crossing", (30, 3)),
    ("McKean at Forty-Second St", "McKean at Forty-Second St", "crossing", (30, 18)),
    ("flooded #5thAndMarket", "5thAndMarket", "crossing", (10, 5)),
    ("agua en Tidewater y Calle Jacaranda", "Tidewater y Calle Jacaranda", "crossing", (0, 10)),
    ("closed at Route 3 and Tidewater", "Route 3 and Tidewater", "crossing", (0, 50)),
    ("Tidewater between 3rd and 5th is out", "Tidewater between 3rd and 5th", "stretch", (0, 4)),
    ("cots at Heron Bay Elementary", "Heron Bay Elementary", "landmark", (15, 15)),
    ("no power in Kestrel Heights", "Kestrel Heights", "area", (100, 2)),
    ("tree on Larkspur Ln in Wrenfield", "Larkspur Ln", "street", (300, 2)),
]


@pytest.mark.parametrize(("text", "written", "kind", "point"), PLACED)
def test_a_named_place_is_found_and_placed(mapped, text, written, kind, point):
    found = mapped.locate(text)
    if kind != "street":  # the area beside it is as good a mention
        assert (found.mention, found.mention_kind) == (written, kind)
    assert county.blocks_from(point, found.mention_lat, found.mention_lon) < 1
    assert county.blocks_from(point, found.lat, found.lon) < 1


@pytest.mark.parametrize(
    "text",
    [
        "I hope the church is open",
        "Hope you all stay safe",
        "the market is down 5 points",
        "3rd and 5th graders stay home",
        "1100 Tidewater Rd, Boston",
        "1100 Tidewater Rd #Boston, MA",
        "help at 700 Juniper Blvd",
        "tree down on Larkspur Ln",  # there are two, 22 km apart
        "RT @someone: crash at 5th & Market",
    ],
)
def test_no_pin_comes_of_common_words_other_towns_or_a_toss_up(mapped, text):
    assert mapped.locate(text).lat is None


def test_a_long_street_is_not_a_point(mapped):
    found = mapped.locate("flooding on Tidewater Road")
    assert (found.lat, found.reason, found.mention_kind) == (None, "wide_place", "street")
    assert found.mention_radius_km == pytest.approx(3.3, abs=0.2)


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("trapped at 9200 Tidwell Rd 77078", {"9200 Tidwell Rd": "address", "77078": "postcode"}),
        ("please send someone 5100 N Braeswood", {"5100 N Braeswood": "address"}),
        ("two kids, 9200 tidwell", {"9200 tidwell": "address"}),
        ("Hilfe! Landstrasse 25", {"Landstrasse 25": "address"}),
        ("High water at Westheimer and Gessner", {"Westheimer and Gessner": "crossing"}),
        ("tree down on 15th at Banyan #PortMerrow", {"15th at Banyan": "crossing"}),
        ("I-10 eastbound at exit 765 is shut", {"I-10 eastbound at exit 765": "stretch"}),
        ("Shelter at NRG Center is full", {"NRG Center": "landmark"}),
        ("call 713-555-0100 Today, 3000 Guardsmen came in 2017", {}),
        ("the path of #Harvey is clear at 5 pm", {}),
    ],
)
def test_with_no_map_a_mention_is_kept_with_its_kind(text, mentions):
    [named] = places_named([text], None)
    assert {each.written: each.kind.label for each in named} == mentions
    assert all(each.place is None for each in named)


WORDS = (
    "at and & / , . # - 5th 12 1100 Market St tidewater block of between exit I Ave N mc ß 雨 \n"
)


@given(
    st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=4), max_size=14), st.booleans()
)
def test_any_text_gives_mentions_that_are_its_own_words(mapped, words, has_map):
    text, atlas = " ".join(words), mapped._space.regions.open("county").atlas
    [named] = places_named([text], atlas if has_map else None)
    end = 0
    for each in named:
        assert each.start >= end
        assert each.written == text[each.start : (end := each.start + len(each.written))] != ""
        assert 0 <= each.confidence <= 1
