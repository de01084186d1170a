"""What a strategy's `prepare` may ask of the solver.

It is imported only then, so that other runs start sooner.
"""

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import ForbiddenError
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.model.player import Player


def best_play(rules: PontoonRules, rival: Player | None = None) -> Floats:
    """The table for `best_move`. Give it to a strategy with `@strategy(prepare=best_play)`."""
    from cardsim.games.twenty_one.solver import tables

    return tables.best_play(rules, rival)


def best_stakes(rules: PontoonRules, rival: Player | None = None) -> Floats:
    """The best first stake, by the first card's value."""
    from cardsim.games.twenty_one.solver import tables

    return tables.best_stakes(rules, rival)


def best_bank(rules: PontoonRules, rival: Player | None = None) -> Floats:
    """The banker's best reply to the punters, as a table for `twist_chance`."""
    from cardsim.games.twenty_one.solver import tables

    return tables.best_bank(rules, rival)


def equilibrium_play(rules: PontoonRules) -> Floats:
    """The table for `mixed_move`."""
    from cardsim.games.twenty_one.solver import tables

    return tables.equilibrium_play(rules)


def equilibrium_stakes(rules: PontoonRules) -> Floats:
    """The table for `mixed_stake`."""
    from cardsim.games.twenty_one.solver import tables

    return tables.equilibrium_stakes(rules)


def equilibrium_bank(rules: PontoonRules) -> Floats:
    """The banker's side of the equilibrium, as a table for `twist_chance`."""
    from cardsim.games.twenty_one.solver import tables

    return tables.equilibrium_bank(rules)


def check_hidden(rules: PontoonRules) -> None:
    """Refuse rules whose equilibrium cannot be solved. Give it to a strategy as its `check`."""
    if rules.banker_shows:
        raise ForbiddenError(
            "The equilibrium is solved only where both the banker's cards are hidden. Add --set"
            " banker-shows=no, or name one side's strategy and let the other reply to it, as in --stick"
            " 16 --bank best-reply."
        )
