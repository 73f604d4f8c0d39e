import pytest
from hypothesis import settings

from wherenext import jit

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _compiled_again():
    """Tests and the command line switch Numba off."""
    yield
    jit.use_numba(True)


@pytest.fixture(params=["compiled", "plain"])
def either_way(request):
    jit.use_numba(request.param == "compiled")
