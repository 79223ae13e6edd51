"""The built wheel, installed on its own and run away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import Geosift
from tests.viewer.conftest import browser, visit  # noqa: F401

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    quick = os.environ | {"UV_COMPILE_BYTECODE": "0"}  # most of torch is never imported
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True, env=quick)


def install(package, folder):
    """Into a new environment, whose files uv links to those it has already."""
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", "-c", ROOT / "constraints.txt", package)
    return Geosift(folder / "home", command=folder / "venv/bin/geosift")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return install(next(folder.glob("*.whl")), folder)


def test_the_demo_and_its_viewer_work(installed, visit, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    with installed.serving("demo") as client:
        page = visit(client)
        expect(page.locator("#incident-list mark").first).to_be_visible()
        page.get_by_role("button", name="Posts", exact=True).click()
        expect(page.locator("#count")).to_contain_text("of 6,000 tweets")
        expect(page.locator(".cluster").first).to_be_visible()
        page.locator("#show-locate").click()
        page.get_by_role("button", name="Try an example").click()
        expect(page.locator("#result")).to_contain_text("Located")
        assert client.get("/docs").is_success
    installed.run("event", "report", "demo")
    assert "Figure 11" in (tmp_path / "demo.html").read_text()


@pytest.mark.parametrize(
    ("setting", "command", "extra"),
    [
        ({"database_url": "postgresql://127.0.0.1/absent"}, "event list", "postgresql"),
        ({"opensearch_url": "http://127.0.0.1"}, "region add demo -", "opensearch"),
    ],
)
def test_a_missing_extra_is_named(installed, setting, command, extra):
    installed.run("demo", "--no-serve")
    tweet = '{"text": "pier", "lat": 27.2, "lon": -80.3}'
    [line] = installed.using(**setting).attempt(*command.split(), stdin=tweet).stderr.splitlines()
    assert f"[{extra}]" in line
