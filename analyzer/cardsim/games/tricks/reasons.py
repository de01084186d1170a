"""What the trick on the table says for one card against another."""

from collections.abc import Iterator
from typing import Any

from cardsim.games.tricks.trick import NO_CARD
from cardsim.model.advice import Point
from cardsim.model.cards import card_name, holds, rank_of


def trick_points(turn: Any, best: int, other: int, wants_tricks: bool, prized: int = 0) -> Iterator[Point]:
    """Nothing, unless it is a turn to follow. `prized` cards are worth more than their ranks."""
    if not hasattr(turn, "legal") or turn.trick.led == NO_CARD:
        return
    ours, theirs, winning = card_name(best), card_name(other), card_name(turn.trick.best)
    beats, other_beats = (holds(turn.trick.beaters, card) for card in (best, other))
    is_cheaper = (holds(prized, best), rank_of(best)) < (holds(prized, other), rank_of(other))
    is_cheaper &= not (holds(prized, best) and holds(prized, other))  # powers need not go by rank
    if beats and not other_beats:
        yield Point(wants_tricks, f"the {ours} beats the {winning}, and the {theirs} does not")
    elif other_beats and not beats:
        if wants_tricks:
            yield Point(is_cheaper, f"the {ours} lets this trick go, and saves the {theirs} for a later one")
        else:
            yield Point(1, f"the {ours} loses this trick, which the {theirs} could win")
    elif wants_tricks:
        both = f"either beats the {winning}" if beats else f"neither beats the {winning}"
        yield Point(is_cheaper, f"{both}, so spend the {ours} and keep the {theirs}")
    else:
        both = "either could win this trick" if beats else "either loses this trick"
        yield Point(rank_of(best) - rank_of(other), f"{both}, so be rid of the higher {ours}")
