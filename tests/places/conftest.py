import pytest

from geosift import Workspace
from tests.places import county


@pytest.fixture(scope="package")
def mapped(tmp_path_factory):
    """A region that has the invented county's map, and no tweets."""
    folder = tmp_path_factory.mktemp("county")
    space = Workspace(folder / "home", note=print)
    return space.build_region("county", places=county.files(folder))


@pytest.fixture
def notes():
    return []


@pytest.fixture
def space(fresh, notes):
    return Workspace(**fresh.settings.model_dump(exclude_unset=True), note=notes.append)
