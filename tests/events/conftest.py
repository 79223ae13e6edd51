import pytest

from geosift.demo.storm import TERMS
from geosift.events.definition import Definition
from tests.files import CASES, read

PLAIN = Definition(terms=TERMS, text_model="word2vec")


@pytest.fixture
def event(events):
    return events.create("e", PLAIN)


@pytest.fixture
def send(event):
    """Adds a file's content, or the case of that name."""

    def send(content):
        is_case = "\n" not in content and "{" not in content
        return event.add([read((CASES / content).read_bytes() if is_case else content)])

    return send
