"""Knock Out Whist's keys."""

from typing import Literal

from cardsim.model.rules import Rules, key


class WhistRules(Rules):
    """The rules of Knock Out Whist."""

    players: int = key(4, "2–7", "How many start.", ge=2, le=7)
    cards: int = key(7, "1–7", "How many cards each gets in the first hand.", ge=1, le=7)
    trumps: Literal["chosen", "turned"] = key(
        "chosen",
        "chosen, turned",
        "After the first hand, whether the leader names trumps or a card is turned up for them.",
    )
    dogs_life: bool = key(
        False, "yes, no", "The first to take no trick stay in for one more hand, with a single card."
    )
