import pytest

from tests.support.furnished import Furnished


@pytest.fixture
def furnished(no_encoder, school):
    return Furnished(school)
