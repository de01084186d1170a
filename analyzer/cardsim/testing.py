"""The checks of `cardsim check`, for a game's own tests.

@pytest.mark.parametrize("name", cardsim.testing.CHECKS)
def test_my_game(name):
    cardsim.testing.assert_conforms("my_game.py", name, players=4)
"""

from typing import Any

from cardsim.algorithms.checking import checks
from cardsim.commands.check import check
from cardsim.errors import notes
from cardsim.model.game import GameLike

__all__ = ["CHECKS", "assert_conforms"]

CHECKS = tuple(checks.CHECKS)


def assert_conforms(game: GameLike, *names: str, seed: int = 0, **options: Any) -> None:
    """Raise `AssertionError` if a game fails any of these checks, or of them all. Options are `check`'s.

    A check that had nothing to try is logged as not tested. To insist on it, see `check(...).not_tested`.

    >>> assert_conforms("brag", "repeatable", players=3)
    """
    __tracebackhide__ = True  # pytest then points at the caller
    checked = check(game, only=names, seed=seed, **options)
    if not checked.passed:
        raise AssertionError(checked.text())
    if checked.not_tested:
        notes.warning(checked.text())
