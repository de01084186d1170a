import pytest

from cardsim.engine.planning.registry import GAMES
from cardsim.errors import notes

pytest.register_assert_rewrite("conformance.replay")

from conformance.subject import subject_of  # noqa: E402

# These share Pontoon's round, and have tests of their own among the quick ones.
SLOW = "blackjack", "spanish-21"


@pytest.fixture(params=[pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in GAMES])
def subject(request):
    return subject_of(request.param)


@pytest.fixture(autouse=True)
def every_strategy_compiles(monkeypatch):
    """One that does not is played in plain Python after a warning, and these tests would crawl."""
    warn = notes.warning
    monkeypatch.setattr(notes, "warning", lambda text: (pytest.fail if "be compiled" in text else warn)(text))
