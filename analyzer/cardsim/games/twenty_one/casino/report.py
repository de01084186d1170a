"""What a casino game adds to its report: insurance, and the changes of rule that are worth pricing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cardsim.games.twenty_one.casino.rules import BlackjackRules
from cardsim.model.blocks import Block, Heading, Text

_VARIATIONS: dict[str, Sequence[Any]] = {
    "decks": (1, 2, 4, 6, 8),
    "blackjack-pays": (1, "6:5", "3:2", 2),
    "double": ("any", "9-11", "10-11", "none"),
    "max-hands": (1, 2, 4),
    "surrender": ("none", "late", "early", "early-ten"),
    "hole-card": ("peek", "none", "original-bets", "obbo", "bb+1"),
    "charlie": ("none", 5, 6, 7),
}


def variations(rules: BlackjackRules) -> Mapping[str, Sequence[Any]]:
    """The values to try, by key."""
    flips = {
        key: [not now]
        for key, now in rules.settings().items()
        if isinstance(now, bool) and key != "insurance"
    }
    aces = {"doubled-ace": ("either", "one")} if "doubled-ace" in rules.declared() else {}
    return _VARIATIONS | flips | aces | ({"penetration": ("none", "50%", "75%")} if rules.cut else {})


def insurance(rules: BlackjackRules) -> Iterator[Block]:
    """What insurance costs a player who does not count."""
    from cardsim.games.twenty_one.solver.exact import insurance_worth

    yield Heading("Insurance")
    often, worth = insurance_worth(rules)
    if not (rules.insurance and often.any()):
        yield Text("This table offers none.")
        return
    edge, best = -2 * (often * worth).sum() / often.sum(), -2 * np.max(worth[often > 0])
    yield Text(f"Seeing only the dealer's ace, the house edge on insurance is {edge:.4%}.", strong=True)
    yield Text(
        f"It is offered in {often.sum():.2%} of rounds, so always taking it adds"
        f" {edge * often.sum() / 2:.3%} to the game's edge. On the player's best cards for it, its edge is"
        f" {best:.2%}. It pays only when more than a third of the cards that are left are ten-cards."
    )
