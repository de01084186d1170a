"""A casino table's keys, and what they mean to the round."""

from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from cardsim.games.twenty_one.rules import (
    ODDS,
    YES_NO,
    HandRules,
    Odds,
    Removed,
    StakesTaken,
    TwentyOneRules,
    removed_key,
)
from cardsim.games.twenty_one.standings import BUST, PONTOON, RESCUED, SURRENDERED, TRICK
from cardsim.games.twenty_one.vocabulary import CASINO_WORDS, Vocabulary
from cardsim.model.penetration import TAKES, cut_at, read_penetration
from cardsim.model.rules import key

USUAL_SITTING = 100
_STAKES_TAKEN: dict[str, StakesTaken] = {
    "original-bets": "one first stake",
    "obbo": "each first stake",
    "bb+1": "one first stake",
}
_DOUBLED_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}


Penetration = Annotated[str | int, PlainValidator(read_penetration)]
Surrender = Literal["none", "late", "early", "early-ten"]


def surrender_key(default: str) -> Any:
    """The key `surrender`, whose default differs between the games."""
    meaning = (
        "Give up two cards for half the bet: after the dealer's check, before it, or before it but"
        " not against an ace."
    )
    return key(default, "none, late, early, early-ten", meaning)


class BlackjackRules(TwentyOneRules):
    """A blackjack table. The defaults are six decks, S17, doubling after a split, and no surrender."""

    IS_CASINO: ClassVar[bool] = True
    WORDS: ClassVar[Vocabulary] = CASINO_WORDS
    AFRESH: ClassVar[str] = "penetration=none and sitting=none"
    PAYING: ClassVar[tuple[str, ...]] = "blackjack_pays", "insurance", "max_bet"
    OF_THE_TABLE: ClassVar[tuple[str, ...]] = "penetration", "players", "spots", "sitting"
    stake_first: ClassVar[bool] = True
    banker_sticks: ClassVar[int] = 17
    banker_shows: ClassVar[bool] = True
    banker_bust_pays: ClassVar[str] = "whole-stake"
    bank_passes: ClassVar[bool] = False
    kitty: ClassVar[int] = 0
    most_kitty: ClassVar[int] = 0
    min_stake: ClassVar[int] = 1
    bankers_hand: ClassVar[HandRules] = HandRules()

    decks: Annotated[int, Field(ge=1, le=8)] | Literal["infinite"] = key(
        6, "1–8, infinite", "How many decks are in the shoe."
    )
    removed: Removed = removed_key()
    h17: bool = key(False, YES_NO, "The dealer hits a soft 17.")
    blackjack_pays: Odds = key("3:2", ODDS, "What a blackjack wins for each unit bet.")
    double: Literal["any", "9-11", "10-11", "none"] = key(
        "any", "any, 9-11, 10-11, none", "Which hands may double. The totals are hard."
    )
    das: bool = key(True, YES_NO, "A split hand may double.")
    max_hands: int = key(4, "1–4", "The most hands that a pair may be split into.", ge=1, le=4)
    resplit_aces: bool = key(False, YES_NO, "A split ace that gets an ace may be split again.")
    hit_split_aces: bool = key(False, YES_NO, "A split ace plays on after its second card.")
    surrender: Surrender = surrender_key("none")
    hole_card: Literal["peek", "none", "original-bets", "obbo", "bb+1"] = key(
        "peek",
        "peek, none, original-bets, obbo, bb+1",
        "With any but peek the dealer has none. His blackjack then takes: every bet; only the first; the bust"
        " bets, and a first bet from each other hand; or the bust bets, and one first bet.",
    )
    charlie: Literal[5, 6, 7, "none"] = key("none", "none, 5–7", "So many cards without busting win at once.")
    insurance: bool = key(
        True, YES_NO, "Against an ace, half the bet may be put on a dealer's blackjack, at 2 to 1."
    )
    penetration: Penetration = key(
        "none",
        TAKES,
        "How much is dealt before a shuffle. With none, every round has one.",
    )
    players: int = key(1, "1–7", "How many seats are played.", ge=1, le=7)
    spots: int = key(1, "1–7", "How many of those seats are yours.", ge=1, le=7)
    max_bet: int = key(100, "1–1000", "The largest bet, in units.", ge=1, le=1000)
    sitting: Annotated[int, Field(ge=1, le=10_000)] | Literal["none"] = key(
        "none",
        "none, 1–10000",
        "The least rounds in a sitting, through which a bettor remembers. With a penetration, none is 100.",
    )

    @model_validator(mode="after")
    def _fits_the_table(self) -> Self:
        if self.spots > self.players:
            raise ValueError(
                f"spots cannot be {self.spots} with players={self.players}: your spots are among the players."
            )
        if self.packs and isinstance(self.penetration, int) and self.penetration > sum(self.shoe):
            raise ValueError(
                f"penetration cannot be {self.penetration}: the shoe has {sum(self.shoe)} cards. For a"
                " share, write %."
            )
        return self

    @property
    def max_stake(self) -> int:
        return self.max_bet

    @property
    def banker_twists_soft(self) -> bool:
        return self.h17

    @property
    def banker_checks(self) -> bool:
        return self.hole_card == "peek"

    @property
    def stakes_taken(self) -> StakesTaken:
        return _STAKES_TAKEN.get(self.hole_card, "all")

    @property
    def no_surrender_against(self) -> int:
        return 1 if self.surrender == "early-ten" else -1

    @property
    def rounds(self) -> int:
        return USUAL_SITTING if self.sitting == "none" else self.sitting

    @property
    def cut(self) -> int:
        return cut_at(self.penetration, sum(self.shoe)) if self.packs else 0

    @property
    def in_sittings(self) -> bool:
        return self.cut > 0 or self.sitting != "none"

    @property
    def hand(self) -> HandRules:
        return HandRules(
            trick_cards=0 if self.charlie == "none" else self.charlie,
            ends_on="any" if self.charlie == "none" else "hard",  # a soft 21 may hit for a Charlie
            buys=int(self.double != "none"),
            buy_doubles=True,
            buy_totals=_DOUBLED_TOTALS.get(self.double, ()),
            twist_after_buy=False,
            buy_after_split=self.das,
            split="value",
            max_hands=self.max_hands,
            split_pontoon=False,
            split_aces_twist=self.hit_split_aces,
            split_aces_buy=False,
            resplit_aces=self.resplit_aces,
            surrender=self.surrender != "none",
        )

    @property
    def _odds(self) -> tuple[Fraction, ...]:
        return tuple(self.payouts().values())

    @property
    def scale(self) -> int:
        """Insurance costs half a bet."""
        scale = super().scale
        return scale * (1 + scale % 2)

    def payouts(self) -> dict[str, Fraction]:
        even = Fraction(1)
        lines = {
            "Your blackjack": self.blackjack_pays,
            "Your Charlie": None if self.charlie == "none" else even,
            "Dealer busts": even,
            "Higher total": even,
            "Push": Fraction(),
            "Lower total": -even,
            "You bust": -even,
            "You surrender": None if self.surrender == "none" else -even / 2,
            "Dealer's blackjack": -even,
            "Insurance": 2 * even if self.insurance else None,
        }
        return {name: odds for name, odds in lines.items() if odds is not None}

    def outcome(self, punter: int, banker: int) -> str:
        if punter == BUST and banker == PONTOON and self.hole_card == "original-bets":
            return "Dealer's blackjack"
        if punter == RESCUED and (banker != PONTOON or self.hole_card in ("obbo", "bb+1")):
            return "Rescue"
        if punter in (BUST, TRICK):
            return "You bust" if punter == BUST else "Your Charlie"
        if punter == SURRENDERED and (banker != PONTOON or self.surrender.startswith("early")):
            return "You surrender"
        if PONTOON in (punter, banker):
            return (
                "Push"
                if punter == banker
                else "Your blackjack"
                if punter == PONTOON
                else "Dealer's blackjack"
            )
        if punter == banker:
            return "Push"
        return "Lower total" if punter < banker else "Dealer busts" if banker == BUST else "Higher total"

    def hand_names(self) -> dict[int, str]:
        names = {PONTOON: "Blackjack", TRICK: "Charlie", SURRENDERED: "Surrender"}
        allowed = {TRICK: self.charlie != "none", SURRENDERED: self.surrender != "none"}
        return {standing: name for standing, name in names.items() if allowed.get(standing, True)}
