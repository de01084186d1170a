"""Black Maria's keys and presets."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from cardsim.model.cards import CLUBS, DIAMONDS, PACK, make_card, only
from cardsim.model.rules import Rules, key

MOST_DEALS = 2000  # of a match, which bonuses might keep from ending
_FIRST_REMOVED = [make_card(rank, suit) for rank in (2, 3) for suit in (CLUBS, DIAMONDS)]


class BlackMariaRules(Rules):
    """The rules of Black Maria, and of Hearts."""

    players: int = key(3, "3–6", "How many play.", ge=3, le=6)
    pass_cards: int = key(3, "0–4", "How many cards each player passes before play.", ge=0, le=4)
    pass_to: Literal["right", "left", "across", "rotate"] = key(
        "right",
        "right, left, across, rotate",
        "Who is passed the cards. The player on the right plays just before you. To rotate is to go left,"
        " right, across if there is one, and then not at all.",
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
    jack: int = key(0, "−100 to 0", "The bonus for taking the J♦, such as -10.", ge=-100, le=0)
    no_tricks: int = key(0, "−100 to 0", "The bonus for taking no trick.", ge=-100, le=0)
    match_to: Annotated[int, Field(ge=1, le=1000)] | Literal["none"] = key(
        "none", "none, 1–1000", "Deals go on until somebody has this many points. The lowest wins."
    )

    @model_validator(mode="after")
    def _has_a_seat_across(self) -> Self:
        if self.pass_to == "across" and self.players % 2:
            raise ValueError(
                f"Nobody sits across from you when {self.players} play, so pass-to cannot be across."
            )
        return self

    @property
    def goal(self) -> int:
        """The score that ends a match, or 0 for a single deal."""
        return 0 if self.match_to == "none" else self.match_to

    @property
    def pass_steps(self) -> list[int]:
        """How many seats to the left the cards go, in each deal in turn. 0 is for no pass."""
        steps = {"left": 1, "right": self.players - 1} | (
            {} if self.players % 2 else {"across": self.players // 2}
        )
        return [*steps.values(), 0] if self.pass_to == "rotate" else [steps[self.pass_to]]

    @property
    def may_not_end(self) -> bool:
        """Whether the bonuses of a deal can undo all its penalties."""
        return self.total + self.jack + self.no_tricks * (self.players - 1) <= 0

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
PRESETS["hearts-match"] = PRESETS["hearts"] | {"pass-to": "rotate", "match-to": 100}
