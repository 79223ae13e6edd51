import pytest

from tests.live.conftest import jetstream, site, web  # noqa: F401  fixtures


@pytest.fixture
def kills(request):
    return 20 if request.config.getoption("soak") else 2


@pytest.fixture
def fresh(fresh):
    return fresh.apart
