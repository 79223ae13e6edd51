"""A newcomer sets up, and a shift works, without a terminal."""

import json
import signal

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from geosift import Workspace
from geosift.demo.streets import synthetic_map

CALLS = [
    "My mother is 84 and on oxygen, trapped by rising water at 412 Heron Ave",
    "We are stranded at 77 Unknown Way and need a boat",
    "Big tree down across Banyan Avenue and 3rd Street, road is blocked",
]


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


@pytest.fixture
def event(fresh, tagger):
    event = Workspace(**dict(fresh.settings), note=print).create_event("e", terms=["odessa"])
    event.add([{"id": f"p{n}", "text": text} for n, text in enumerate(CALLS)])
    return event


def test_from_an_empty_folder_to_incidents_on_the_map(visit, fresh, tagger):
    with fresh.serving() as client:
        page = visit(client)
        page.get_by_label("Name of the map").fill("county")
        page.get_by_label("Map files").set_input_files(
            file("map.geojson", json.dumps(synthetic_map()))
        )
        page.get_by_role("button", name="Build", exact=True).click()
        expect(page.locator("#job-list")).to_contain_text("Building the map county")
        page.reload()
        expect(page.locator("#regions")).to_contain_text("52 streets", timeout=60_000)
        page.get_by_label("Name of the event").fill("storm")
        page.get_by_label("Words that mark its posts").fill("odessa")
        page.get_by_role("button", name="Create", exact=True).click()
        expect(page.locator("#holdings")).to_contain_text("0 posts", timeout=60_000)

        table = "Nr;Nachricht;Wer\n" + "".join(
            f"{n};{text};user{n}\n" for n, text in enumerate(CALLS)
        )
        page.locator("#posts").set_input_files(file("meldungen.csv", table))
        expect(page.get_by_label("Column Nachricht")).to_have_value("text")
        page.get_by_label("Column Wer").select_option("user")
        expect(page.locator("#first-rows")).to_contain_text("@user1")
        page.get_by_role("button", name="Add these posts").click()
        expect(page.locator("#job-list")).to_contain_text("3 posts added", timeout=60_000)
        page.locator("#posts").set_input_files(file("notes.txt", "\n".join(CALLS)))
        expect(page.locator("#first-rows li")).to_have_count(3)
        page.get_by_role("button", name="Cancel").click()

        page.get_by_role("button", name="See them").click()
        expect(page.locator("#incident-list mark").first).to_have_text("412 Heron Ave")
        expect(page.locator(".beacon")).to_have_count(2)
        expect(page.locator("#incident-map .town", has_text="Avenue").first).to_be_visible()


def test_a_spreadsheets_times_are_read_in_the_browsers_zone(visit, fresh, event):
    with fresh.serving() as client:
        page = visit(client, "view=setup&event=e", timezone_id="America/Chicago")
        page.locator("#posts").set_input_files(file("t.csv", "text,date\nhi,8/27/2017 6:56 PM"))
        expect(page.locator("#first-rows")).to_contain_text("read as America/Chicago")
        page.get_by_role("button", name="Add these posts").click()
        expect(page.locator("#job-list")).to_contain_text("1 post added", timeout=60_000)
    assert event.tweets(q="hi")[0].created_at.isoformat() == "2017-08-27T23:56:00+00:00"


def test_two_people_work_by_keyboard_and_stay_in_step(visit, fresh, event):
    with fresh.serving() as client:
        one, other = visit(client), visit(client)
        one.get_by_label("Your name").fill("Desk")
        expect(one.locator("#incident-list li")).to_have_count(3)
        one.keyboard.press("Escape")
        one.keyboard.press("j")
        expect(one.locator("#about")).to_contain_text("oxygen")
        one.keyboard.press("a")
        one.keyboard.type("Boat 3\n")
        expect(other.locator("#incident-list li").first).to_contain_text("assigned: Boat 3")
        expect(one.locator("#history")).to_contain_text("Desk set it to assigned")
        one.keyboard.press("r")
        expect(other.locator("#incident-list li")).to_have_count(2)
        expect(one.locator("#incident-list li")).to_have_count(2)
        one.keyboard.press("j")
        expect(one.locator("#about")).to_contain_text("stranded")

        one.get_by_role("button", name="Place it on the map").click()
        one.locator("#incident-map").click()
        expect(other.locator(".beacon")).to_have_count(1)
        [tree] = event.incidents(q="tree")
        one.get_by_label("Another incident’s number").fill(str(tree.id))
        one.get_by_role("button", name="Merge it in").click()
        expect(other.locator("#incident-list li")).to_have_count(1)
        one.locator("#reports input[value=p2]").check()
        one.get_by_role("button", name="Split off the ticked").click()
        expect(other.locator("#incident-list li")).to_have_count(2)
        with one.expect_download() as download:
            one.get_by_role("button", name="Briefing").click()
        assert "Resolved: 1" in download.value.path().read_text("utf-8")


@pytest.mark.parametrize(
    ("link", "message", "unseen"),
    [
        ("event=e&filter=gone", "There is no filter named gone", "#list"),
        ("view=locate&region=gone&text=pier", "There is no region named gone", "#locating"),
        ("event=e&tweet=gone", "That post is not in this event", "#card"),
        ("event=e&incident=9999", "There is no incident 9999", "#desk"),
        ("event=gone", "There is no event named gone", "#incidents-view"),
    ],
)
def test_a_link_to_what_is_gone_says_so_until_one_moves_on(
    visit, client, storm, link, message, unseen
):
    page = visit(client, link.replace("event=e", "event=storm"), refusals=[404])
    expect(page.locator("#alert")).to_contain_text(message)
    page.wait_for_timeout(1_200)  # a poll
    expect(page.locator("#alert")).to_contain_text(message)
    expect(page.locator(unseen)).to_be_hidden()
    page.goto(f"{client.base_url}#event=storm&view=incidents")
    expect(page.locator("#alert")).to_be_empty()


def test_it_is_truthful_about_the_connection_and_finds_a_new_event(visit, fresh, event):
    with fresh.apart.server() as server:
        page = visit(server.client)
        expect(page.locator("#live")).to_have_text("Following no source")
        server.process.send_signal(signal.SIGSTOP)
        try:
            expect(page.locator("#live")).to_contain_text("No connection")
        finally:
            server.process.send_signal(signal.SIGCONT)
        server.client.put("/v1/events/later", json={"terms": ["x"]})
        page.goto(f"{server.client.base_url}#event=later")
        expect(page.locator("#count")).to_contain_text("0 of 0 tweets")


def test_the_read_only_key_gets_no_controls(visit, fresh, event):
    fresh.environment.update({"GEOSIFT_API_KEY": "all", "GEOSIFT_READ_KEY": "reader"})
    with fresh.serving() as client:
        page = visit(client, "incident=1")
        page.get_by_label("API key", exact=True).fill("reader")
        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_role("button", name="Resolved")).to_be_disabled()
        expect(page.get_by_label("Assignee")).to_be_hidden()
        page.get_by_role("button", name="Set up").click()
        expect(page.locator("#holdings")).to_contain_text("3 posts")
        expect(page.locator("#define")).to_be_hidden()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 390)])
def test_axe_finds_no_fault_and_nothing_scrolls_sideways(visit, client, storm, scheme, width):
    page = visit(client, color_scheme=scheme, viewport={"width": width, "height": 850})
    ready = {
        "incident=1": "#reports li",
        "tweet=3000001400": "#card h2",
        "view=setup": "#holdings",
        "view=locate": "#result h2",
    }
    for link, part in ready.items():
        page.goto(f"{client.base_url}#event=storm&{link}")
        expect(page.locator(part).first).to_be_visible()
        faults = Axe().run(page).response["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in faults] == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
