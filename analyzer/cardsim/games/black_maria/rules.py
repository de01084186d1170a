"""Black Maria's keys and presets."""

from typing import Any, Literal

from cardsim.model.cards import CLUBS, DIAMONDS, PACK, make_card, only
from cardsim.model.rules import Rules, key

_FIRST_REMOVED = [make_card(rank, suit) for rank in (2, 3) for suit in (CLUBS, DIAMONDS)]


class BlackMariaRules(Rules):
    """The rules of Black Maria, and of Hearts."""

    players: int = key(3, "3–6", "How many play.", ge=3, le=6)
    pass_cards: int = key(3, "0–4", "How many cards each player passes before play.", ge=0, le=4)
    pass_to: Literal["right", "left"] = key(
        "right", "right, left", "Who is passed the cards. The player on the right plays just before you."
    )
    queen: int = key(13, "0–100", "The penalty for the Q♠.", ge=0, le=100)
    king: int = key(10, "0–100", "The penalty for the K♠.", ge=0, le=100)
    ace: int = key(7, "0–100", "The penalty for the A♠.", ge=0, le=100)
    opening: Literal["eldest", "lowest-club"] = key(
        "eldest",
        "eldest, lowest-club",
        "Who leads first: the dealer's left-hand player, or the holder of the lowest club, who must lead it.",
    )
    clean_first_trick: bool = key(
        False, "yes, no", "No penalty card may be played to the first trick, unless there is no choice."
    )
    break_hearts: bool = key(
        False,
        "yes, no",
        "Hearts may not be led until a heart or the Q♠ is played, unless there is no choice.",
    )
    moon: bool = key(
        False, "yes, no", "Whoever takes every penalty scores 0, and each other player scores them all."
    )

    @property
    def pack(self) -> int:
        """The cards in play: low clubs and diamonds are taken out until the rest share out."""
        return PACK - sum(map(only, _FIRST_REMOVED[: 52 % self.players]))

    @property
    def total(self) -> int:
        """All the penalty points of a deal."""
        return 13 + self.queen + self.king + self.ace


PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "hearts": {
        "players": 4,
        "pass-to": "left",
        "king": 0,
        "ace": 0,
        "opening": "lowest-club",
        "clean-first-trick": True,
        "break-hearts": True,
        "moon": True,
    },
}
