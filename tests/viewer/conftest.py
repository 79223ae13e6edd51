import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip(
                "there is no browser; install chromium, or run: playwright install chromium"
            )
        yield browser


@pytest.fixture
def visit(browser):
    """Opens the viewer with only loopback in reach. An error in the console fails the test."""
    contexts, errors = [], []

    def is_outside(url):
        return url.startswith("http") and urlsplit(url).hostname != "127.0.0.1"

    def visit(client, state="", refusals=(), **device):
        def note(message):
            is_expected = any(f"status of {status}" in message.text for status in refusals)
            if (
                message.type == "error"
                and not is_expected
                and not is_outside(message.location["url"])
            ):
                errors.append(message.text)

        contexts.append(
            browser.new_context(**{"viewport": {"width": 1400, "height": 900}} | device)
        )
        contexts[-1].route(is_outside, lambda route: route.abort())
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", errors.append)
        page.goto(f"{client.base_url}#{state}")
        return page

    yield visit
    seen = [
        error for error in errors if "ERR_CONNECTION_REFUSED" not in str(error)
    ]  # it has stopped
    for context in contexts:
        context.close()
    assert seen == []
