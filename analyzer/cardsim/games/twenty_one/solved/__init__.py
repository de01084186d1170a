"""Solved play, for strategies: `tables` makes what a `prepare` asks for, and `lookup` reads it in play.

The solver is imported only when a table is wanted, so that other runs start sooner.
"""

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import ForbiddenError
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.model.player import Player


def best_play(rules: TwentyOneRules, rival: Player | None = None) -> Floats:
    """The table for `best_move`. Give it to a strategy with `@strategy(prepare=best_play)`."""
    from cardsim.games.twenty_one.solved import tables

    return tables.best_play(rules, rival)


def best_stakes(rules: TwentyOneRules, rival: Player | None = None) -> Floats:
    """The best first stake, by the first card's value."""
    from cardsim.games.twenty_one.solved import tables

    return tables.best_stakes(rules, rival)


def best_bank(rules: TwentyOneRules, rival: Player | None = None) -> Floats:
    """The banker's best reply to the punters, as a table for `twist_chance`."""
    from cardsim.games.twenty_one.solved import tables

    return tables.best_bank(rules, rival)


def equilibrium_play(rules: TwentyOneRules) -> Floats:
    """The table for `mixed_move`."""
    from cardsim.games.twenty_one.solved import tables

    return tables.equilibrium_play(rules)


def equilibrium_stakes(rules: TwentyOneRules) -> Floats:
    """The table for `mixed_stake`."""
    from cardsim.games.twenty_one.solved import tables

    return tables.equilibrium_stakes(rules)


def equilibrium_bank(rules: TwentyOneRules) -> Floats:
    """The banker's side of the equilibrium, as a table for `twist_chance`."""
    from cardsim.games.twenty_one.solved import tables

    return tables.equilibrium_bank(rules)


def check_hidden(rules: TwentyOneRules) -> None:
    """Refuse rules whose equilibrium cannot be solved. Give it to a strategy as its `check`."""
    if rules.banker_shows:
        raise ForbiddenError(
            "The equilibrium is solved only where both the banker's cards are hidden. Add --set"
            " banker-shows=no, or name one side's strategy and let the other reply to it, as in --stick"
            " 16 --bank best-reply."
        )


def basic_chart(rules: TwentyOneRules) -> Floats:
    """The best chart by totals, as a table for `chart_move`."""
    from cardsim.games.twenty_one.solved import tables

    return tables.basic_chart(rules)


def best_insurance(rules: TwentyOneRules) -> Floats:
    """[the player's ten-cards]: 1 where insurance pays, in a round from a fresh shuffle."""
    tens, unseen = np.full(3, sum(rules.shoe[9:])), sum(rules.shoe)
    if rules.packs:  # his two cards are gone, and the dealer's ace
        tens, unseen = tens - np.arange(3), unseen - 3
    return np.array(3 * tens > unseen, np.float64)
