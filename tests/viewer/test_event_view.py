import csv
import http.server
import json
import re
import threading
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.deployments import InProcess
from tests.pictures import FLOOD, inline, install_model, picture

PLAIN = {"terms": ["irma"], "text_model": "word2vec", "image_model": "colour"}
MARKUP = 'irma <img src=x onerror="window.ran=1"><script>window.ran=1</script> <b>bold</b>'
MIAMI = {"lat": 25.775, "lon": -80.195}


@pytest.fixture
def page(visit, client, storm):
    page = visit(client, "view=event")
    expect_count(page, client, filter="related")
    return page


def expect_count(page, client, **conditions):
    total = client.get("/v1/events/storm/tweets", params=conditions).json()["total"]
    assert 0 < total <= 1_500
    expect(page.locator("#count")).to_have_text(f"{total:,} of 1,500 tweets")
    expect(page.locator("#on-map")).to_contain_text(f" of {total:,} in")
    return total


def state(page, key):
    page.wait_for_url(re.compile(f"[#&]{key}="))
    return dict(parse_qsl(urlsplit(page.url).fragment))


def post(client, *tweets, **options):
    client.post("/v1/events/e/tweets", json=tweets, **options).raise_for_status()


def test_each_control_changes_the_count_to_what_the_api_says(page, client):
    wanted = {}
    for score, least in {"text": 80, "geo": 60, "user": 20}.items():
        page.get_by_label(f"Minimum {score} score").fill(str(least))
        wanted[f"min_{score}"] = least
        expect_count(page, client, **wanted)
    page.get_by_label("Minimum image score").press("ArrowRight")
    expect(page.locator("#nothing")).to_contain_text("No tweet passes the minimum image score.")
    page.get_by_role("button", name="Drop the minimum image score").click()
    expect_count(page, client, **wanted)

    page.get_by_role("button", name="impact").click()
    expect_count(page, client, filter="impact")
    page.locator("#tags").get_by_role("button", name="power").click()
    wanted = {"filter": "impact", "tag": "help,casualty,fire,flood,destruction,road"}
    expect_count(page, client, **wanted)
    page.get_by_label("Search words").fill("water")
    expect_count(page, client, **wanted, q="water")
    page.get_by_role("button", name="Near here").click()
    expect_count(page, client, **wanted, q="water", near=state(page, "near")["near"])


def test_the_url_holds_the_state_and_the_export_is_what_is_shown(page, client, visit):
    page.get_by_role("button", name="impact").click()
    page.get_by_label("Minimum geo score").fill("40")
    total = expect_count(page, client, filter="impact", min_geo=40)
    page.locator("#list button").first.click()
    shared = state(page, "tweet")
    other = visit(client, urlsplit(page.url).fragment)
    expect_count(other, client, filter="impact", min_geo=40)
    expect(other.locator("#card")).to_contain_text("Worst here at")
    with other.expect_download() as download:
        other.get_by_role("button", name="CSV").click()
    with download.value.path().open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["id"]) == (total, shared["tweet"])
    page.go_back()
    expect(page.locator("#card")).to_be_hidden()


def test_the_timeline_is_brushed_and_played_and_the_eye_follows(page, client):
    eye, box = page.locator("#find-eye").text_content(), page.locator("#steps").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.6, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.8, box["y"] + 10)
    page.mouse.up()
    expect(page.locator("#period")).to_contain_text(re.compile(r"Jun [34].* to Jun [45]"))
    page.wait_for_timeout(300)  # for the URL
    period = {key: state(page, "until")[key] for key in ("since", "until")}
    expect_count(page, client, filter="related", **period)
    expect(page.locator("#find-eye")).not_to_have_text(eye)
    page.get_by_role("button", name="Play").click()
    page.wait_for_url(lambda url: period["since"] not in url)
    page.get_by_role("button", name="All times").click()
    expect_count(page, client, filter="related")


def test_the_map_has_land_without_tiles_and_shows_how_a_position_is_known(page, client, visit):
    expect(page.locator("#event-map .leaflet-control-attribution")).to_contain_text("Natural Earth")
    expect(page.locator(".town").first).to_be_visible()
    before = state(page, "map")["map"]
    page.locator(".cluster.mixed").first.click()
    page.wait_for_url(lambda url: before not in url)

    predicted = visit(client, "filter=impact&location_source=predicted")
    predicted.locator(".mark .dot.predicted").first.click()
    expect(predicted.locator("#card")).to_contain_text(re.compile("predicted: .* likely within"))


def test_the_keyboard_opens_and_closes_a_card(page):
    first = page.locator("#list button").first
    first.press("Enter")
    expect(page.locator("#card")).to_be_focused()
    page.keyboard.press("Escape")
    expect(first).to_be_focused()


def test_ones_own_mark_shows_at_once_and_the_list_stays_put(visit, fresh, tagger):
    with fresh.serving() as client:
        client.put("/v1/events/e", json={"terms": ["irma"]})
        post(client, *({"id": f"p{n}", "text": f"irma note {n}"} for n in range(30)))
        page = visit(client, "view=event")
        page.locator("#list button[value=p20]").click()
        scrolled = page.locator("#scroller").evaluate("each => each.scrollTop")
        page.locator("#card").get_by_role("button", name="flood").click()
        expect(page.locator("#list button[value=p20]")).to_contain_text("flood")
        page.get_by_role("button", name="Not related").click()
        expect(page.locator("#list li")).to_have_count(29)
        assert page.locator("#scroller").evaluate("each => each.scrollTop") == scrolled > 0


def test_a_phone_needs_no_sideways_scrolling(visit, client, storm):
    page = visit(client, "view=event", viewport={"width": 390, "height": 800}, has_touch=True)
    page.locator("#filters summary").tap()
    page.locator("#list button").first.tap()
    expect(page.locator("#card")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_from_no_data_to_live_tweets_whose_markup_stays_text(visit, fresh):
    install_model(fresh.home)
    with fresh.serving() as client:
        page = visit(client, "view=event")
        expect(page.locator("#no-events")).to_be_visible()
        client.put("/v1/events/e", json=PLAIN)
        expect(page.locator("#count")).to_contain_text("Add posts")
        post(client, {"id": "a/b#?", "user": "<i>x</i>", "text": MARKUP, **MIAMI})
        post(client, {"text": "irma, from nowhere"})
        expect(page.locator("#on-map")).to_have_text("1 of 2 in this area; 1 with no position")
        expect(page.locator("#list li")).to_have_count(2)

        page.locator(".mark .dot").hover()
        # If the map has just been drawn again, the old dot's tooltip is still fading out.
        expect(page.locator(".leaflet-tooltip").last).to_have_text(MARKUP)
        page.locator(".mark .dot").click()
        card = page.locator("#card")
        expect(card.locator(".text")).to_have_text(MARKUP)
        expect(card).to_contain_text("Miami, FL")
        assert "viewpoint=25.775%2C-80.195" in card.get_by_text("Street View").get_attribute("href")
        assert page.evaluate("window.ran") is None

        card.get_by_role("button", name="Not related").click()
        expect(page.locator("#count")).to_have_text("1 of 2 tweets")
        assert client.get("/v1/events/e/tweets/a%2Fb%23%3F").json()["label"] is False
        page.get_by_label("Name this filter").fill("mine")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#saved [aria-pressed=true]")).to_have_text("mine")


class _Outside(http.server.BaseHTTPRequestHandler):
    """A tile server and a geocoder."""

    def do_GET(self):
        self.server.asked.append((self.path, self.headers))
        self.send_response(200)
        self.end_headers()
        is_tile = self.path.endswith(".png")
        self.wfile.write(
            picture("white") if is_tile else json.dumps({"display_name": "1 <b>St"}).encode()
        )

    def log_message(self, *_):
        pass


def test_with_a_key_tiles_and_a_geocoder(visit, tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Outside) as outside:
        outside.asked, url = [], f"http://127.0.0.1:{outside.server_port}"
        threading.Thread(target=outside.serve_forever, daemon=True).start()
        settings = {"API_KEY": "secret", "TILE_URL": url + "/{z}/{x}/{y}.png", "GEOCODER_URL": url}
        geosift = InProcess(
            tmp_path, {f"GEOSIFT_{name}": value for name, value in settings.items()}
        )
        install_model(tmp_path)
        with geosift.serving() as client:
            client.headers["x-api-key"] = "secret"
            client.put("/v1/events/e", json=PLAIN)
            post(client, {"id": "1", "text": "irma", "images": [inline(FLOOD)], **MIAMI})
            page = visit(client, "tweet=1", refusals=[401])
            for key in ("wrong", "secret"):
                page.get_by_label("API key", exact=True).fill(key)
                page.get_by_role("button", name="Continue").click()
                expect(page.locator("#key-refused")).to_be_visible(visible=key == "wrong")
            page.reload()
            expect(page.locator("#card img")).to_have_js_property("naturalWidth", 64)
            expect(page.locator("#card")).to_contain_text("Flood90%")
            expect(page.locator(".leaflet-tile-loaded").first).to_be_visible()
            assert not [path for path, _ in outside.asked if "reverse" in path]
            page.get_by_role("button", name="Street address").click()
            expect(page.locator(".address")).to_have_text("1 <b>St")
            with page.expect_download() as download:
                page.get_by_role("button", name="GeoJSON").click()
            assert len(json.loads(download.value.path().read_text())["features"]) == 1
        outside.shutdown()
    tiles = [headers for path, headers in outside.asked if path.endswith(".png")]
    assert {headers["referer"].rstrip("/") for headers in tiles} == {
        str(client.base_url).rstrip("/")
    }
    assert "secret" not in str([dict(headers) for _, headers in outside.asked])
