import pytest

from cardsim.core.registry import GAMES

pytest.register_assert_rewrite("conformance.replay")

from conformance.subject import subject_of  # noqa: E402


@pytest.fixture(params=GAMES)
def subject(request):
    return subject_of(request.param)
