"""What to shoot against the kitty."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, Rng, Says, strategy
from cardsim.games.pontoon import FirstShoot, FourthShoot, Kitty, PontoonRules, SplitShoot, shoot_odds

Chance = Annotated[float, Between(0, 1)]
Kitties = Annotated[int, Between(1, 100)]
Table = NDArray[np.float64]


def _bets(rules: PontoonRules, above: float = 0.5, kitties: int = 1) -> Table:
    return np.where(shoot_odds(rules) > above, float(kitties * rules.most_kitty), 0.0)


@strategy(name="odds", prepare=_bets)
def odds_first(view: FirstShoot, table: Table, above: Chance = 0.5, kitties: Kitties = 1) -> int:
    """Shoot when good play wins with a chance over `above`: all there is room for, up to so many kitties."""
    return min(view.room, int(table[0, 0, view.card]))


@strategy(name="odds", prepare=_bets)
def odds_split(view: SplitShoot, table: Table, above: Chance = 0.5, kitties: Kitties = 1) -> int:
    """Likewise on a later hand of a split."""
    return min(view.room, int(table[view.banker, 1, view.card]))


@strategy(name="odds", prepare=_bets)
def odds_fourth(view: FourthShoot, table: Table, above: Chance = 0.5, kitties: Kitties = 1) -> int:
    """Likewise before a fourth card."""
    hand = view.hand
    return min(view.room, int(table[hand.banker, 2 + 2 * view.buying + hand.soft, hand.total]))


# The default strategy must answer every decision. No solver does so for shoot bets, so it goes by the odds.
@strategy(name="optimal", prepare=_bets)
def default_first(view: FirstShoot, table: Table) -> int:
    """Shoot as `odds` does."""
    return odds_first(view, table)


@strategy(name="optimal", prepare=_bets)
def default_split(view: SplitShoot, table: Table) -> int:
    """Shoot as `odds` does."""
    return odds_split(view, table)


@strategy(name="optimal", prepare=_bets)
def default_fourth(view: FourthShoot, table: Table) -> int:
    """Shoot as `odds` does."""
    return odds_fourth(view, table)


@strategy(name="no-shoot")
def never_first(view: FirstShoot) -> int:
    """Place no shoot bet."""
    return 0


@strategy(name="no-shoot")
def never_split(view: SplitShoot) -> int:
    """Place no shoot bet."""
    return 0


@strategy(name="no-shoot")
def never_fourth(view: FourthShoot) -> int:
    """Place no shoot bet."""
    return 0


@strategy(name="random")
def random_first(view: FirstShoot, rng: Rng) -> int:
    """Pick evenly among the shoot bets allowed, from none up."""
    return rng.integers(view.room + 1)


@strategy(name="random")
def random_split(view: SplitShoot, rng: Rng) -> int:
    """Pick evenly among the shoot bets allowed, from none up."""
    return rng.integers(view.room + 1)


@strategy(name="random")
def random_fourth(view: FourthShoot, rng: Rng) -> int:
    """Pick evenly among the shoot bets allowed, from none up."""
    return rng.integers(view.room + 1)


@strategy(name="optimal")
def least_kitty(view: Kitty) -> int:
    """Put up the least, since punters shoot when their cards are good."""
    return view.least


@strategy
def put_up(view: Kitty, units: Annotated[int, Between(1, 1000), Says("a kitty of {}")] = 1000) -> int:
    """Put up `units` as the kitty, or as near to that as the table allows."""
    return min(max(units, view.least), view.most)


@strategy(name="random")
def random_kitty(view: Kitty, rng: Rng) -> int:
    """Pick evenly among the kitties allowed."""
    return view.least + rng.integers(view.most - view.least + 1)
