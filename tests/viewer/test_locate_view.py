import csv

from playwright.sync_api import expect

from benchmarks.harness import write
from tests import samples
from tests.pictures import picture


def test_a_typed_tweet_is_located_by_each_method(visit, client):
    page, text = (
        visit(client, "view=locate&region=city"),
        "Sunset from the ferry at Gull Point Pier",
    )
    expect(page.locator("#result")).to_contain_text("6,000 synthetic tweets")
    page.get_by_role("textbox", name="Tweet").fill(text)
    for method, heading in {"Ranked": "Similar", "Vote": "that voted", "Baseline": "cells"}.items():
        page.get_by_role("button", name=method).click()
        options = {"region": "city", "method": method.lower()}
        answer = client.post("/v1/geolocate", params=options, json={"text": text}).json()
        expect(page.locator("#result")).to_contain_text(heading)
        expect(page.locator(".position")).to_contain_text(f"{answer['lat']:.5f}"[:-1])
        expect(page.locator(".pin")).to_be_in_viewport()
    page.get_by_role("textbox", name="Tweet").fill("zzzz")
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_contain_text("No answer")
    page.go_back()
    expect(page.get_by_role("textbox", name="Tweet")).to_have_value(text)


def test_a_file_is_located_and_downloaded(visit, client, geosift, tmp_path):
    page = visit(client, "view=locate&region=city")
    expect(page.locator("#result")).to_contain_text("The region city")
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    page.locator("#file").set_input_files(tmp_path / "bad.csv")
    expect(page.locator("#preview")).to_contain_text("No column was recognised")
    page.get_by_role("button", name="Cancel").click()

    path = write(tmp_path / "later.jsonl", samples.LATER)
    located = 1_000 - geosift.run("locate", path, "--region", "city").count('"lat":null')
    page.locator("#file").set_input_files(path)
    page.get_by_role("button", name="Locate these posts").click()
    expect(page.locator(".position")).to_have_text(f"{located} of 1,000 tweets located")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8") as file:
        assert sum(bool(row["lat"] and row["text"]) for row in csv.DictReader(file)) == located


def test_with_no_region_it_offers_to_build_one_and_still_scores_a_photo(
    visit, fresh, picture_model
):
    with fresh.serving() as client:
        page = visit(client, "view=locate")
        expect(page.locator("#no-regions")).to_contain_text("Build one")
        expect(page.locator("#result")).to_contain_text("without a region")
        photo = {"name": "<b>.png", "mimeType": "image/png", "buffer": picture("black")}
        page.locator("#photo").set_input_files(photo)
        expect(page.locator("#result")).to_contain_text("<b>.pngNot related")
