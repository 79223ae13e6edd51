"""The built wheel, installed on its own and run away from the checkout."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import Geosift
from tests.viewer.conftest import browser, visit  # noqa: F401

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    venv.create(folder / "venv")
    target, [wheel] = ["--python", folder / "venv/bin/python"], folder.glob("*.whl")
    subprocess.run([*pip, *target, "install", "-c", ROOT / "constraints.txt", wheel], check=True)
    return Geosift(folder / "home", command=folder / "venv/bin/geosift")


def test_the_demo_and_its_viewer_work(installed, visit, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    with installed.serving("demo") as client:
        page = visit(client)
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
