"""Pontoon's keys, presets and payouts."""

import re
from fractions import Fraction
from math import ceil
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from cardsim.games.twenty_one.rules import (
    NEVER,
    ODDS,
    YES_NO,
    HandRules,
    Odds,
    Removed,
    StakesTaken,
    TwentyOneRules,
    removed_key,
)
from cardsim.games.twenty_one.standings import BUST, PONTOON, TRICK
from cardsim.model.penetration import NUMBER
from cardsim.model.rules import key


def _read_shuffle(value: Any) -> str:
    if value in ("every-round", "after-pontoon"):
        return str(value)
    match = re.fullmatch(rf"({NUMBER})\s*(%?)", str(value))
    if not match:
        raise ValueError
    number = float(match[1])
    percent = number if match[2] or number > 1 else 100 * number
    if not 1 <= percent <= 100:
        raise ValueError
    return f"{percent:g}%"


Shuffle = Annotated[str, PlainValidator(_read_shuffle)]
Winner = Literal["banker", "push", "punter"]
_WINNER = "banker, push, punter"


class PontoonRules(TwentyOneRules):
    """Every form of the game is a set of values for these keys. The defaults are British Pontoon."""

    AFRESH: ClassVar[str] = "shuffle=every-round, bank-passes=no and kitty=0"
    PAYING: ClassVar[tuple[str, ...]] = (
        *("ties", "pontoon_ties", "pontoon_pays", "trick_pays", "twenty_one_pays"),
        *("banker_pontoon_takes", "banker_trick_takes", "banker_bust_pays", "min_stake", "max_stake"),
    )
    OF_THE_TABLE: ClassVar[tuple[str, ...]] = (
        "players",
        "shuffle",
        "bank_passes",
        "kitty",
        "max_kitty",
        "sitting",
    )
    spots: ClassVar[int] = 1
    insurance: ClassVar[bool] = False
    stakes_taken: ClassVar[StakesTaken] = "all"
    no_surrender_against: ClassVar[int] = -1

    decks: Annotated[int, Field(ge=1, le=8)] | Literal["infinite"] = key(
        1, "1–8, infinite", "How many packs are shuffled together."
    )
    removed: Removed = removed_key()
    players: int = key(1, "1–7", "How many punters play against the banker.", ge=1, le=7)
    min_stake: int = key(1, "1 to max-stake", "The least first stake, in units.", ge=1, le=100)
    max_stake: int = key(1, "1–100", "The largest first stake, in units.", ge=1, le=100)
    stake_first: bool = key(
        False, YES_NO, "The first stake is made before any card is dealt, as in a casino."
    )
    min_stick: int = key(15, "0–21", "The lowest total on which a punter may stick.", ge=0, le=21)
    trick_cards: Literal[5, 6, 7, "none"] = key(
        5, "5–7, none", "How many cards, without passing 21, make a trick."
    )
    ties: Winner = key("banker", _WINNER, "Who wins when the totals are equal.")
    pontoon_ties: Winner = key("banker", _WINNER, "Who wins when both have a pontoon.")
    pontoon_pays: Odds = key(2, ODDS, "What a punter's pontoon wins for each unit staked.")
    trick_pays: Odds = key(2, ODDS, "What a punter's trick wins for each unit staked.")
    twenty_one_pays: Odds = key(1, ODDS, "What any other winning 21 wins for each unit staked.")
    banker_pontoon_takes: Odds = key(2, ODDS, "What the banker's pontoon takes for each unit staked.")
    banker_trick_takes: Odds = key(2, ODDS, "What the banker's trick takes for each unit staked.")
    banker_sticks: int = key(17, "12–21", "The total from which the fixed banker sticks.", ge=12, le=21)
    banker_twists_soft: bool = key(False, YES_NO, "The banker twists that very total when it is soft.")
    banker_bust_pays: Literal["whole-stake", "first-stake"] = key(
        "whole-stake", "whole-stake, first-stake", "What a bust banker pays on."
    )
    banker_shows: bool = key(False, YES_NO, "The punters see the banker's first card, after staking.")
    banker_checks: bool = key(True, YES_NO, "A banker's pontoon ends the round before anybody plays.")
    buys: int = key(3, "0–3", "How many cards a hand may buy.", ge=0, le=3)
    buy_max: int = key(2, "1, 2", "The highest price of a card, in first stakes.", ge=1, le=2)
    buy_shrinks: bool = key(True, YES_NO, "No buy may cost more than the one before it.")
    buy_after_twist: bool = key(False, YES_NO, "A hand that has twisted may still buy.")
    twist_after_buy: bool = key(True, YES_NO, "A hand goes on after a bought card.")
    buy_after_split: bool = key(True, YES_NO, "A split hand may buy.")
    split: Literal["none", "aces", "rank", "value"] = key(
        "rank", "none, aces, rank, value", "Which pairs may be split; by value, a king and a jack are a pair."
    )
    max_hands: int = key(4, "1–4", "The most hands that a punter may split into.", ge=1, le=4)
    split_pontoon: bool = key(True, YES_NO, "An ace and a ten-card after a split are a pontoon.")
    split_aces_play: bool = key(True, YES_NO, "A split ace plays on after its second card.")
    shuffle: Shuffle = key(
        "every-round",
        "every-round, after-pontoon, or a share such as 75%",
        "When the cards are shuffled; a share is how much of the shoe is dealt first.",
    )
    bank_passes: bool = key(False, YES_NO, "A punter who wins with an unsplit pontoon takes the bank.")
    kitty: int = key(0, "0–1000", "The units that a banker puts up for shoot bets.", ge=0, le=1000)
    max_kitty: Annotated[int, Field(ge=1, le=1000)] | Literal["none"] = key(
        "none", "none, or kitty to 1000", "Each banker chooses his kitty, from `kitty` up to this."
    )
    sitting: int = key(
        100, "1–10000", "The least rounds in a sitting, where one round depends on the last.", ge=1, le=10_000
    )

    @model_validator(mode="after")
    def _limits_agree(self) -> Self:
        if self.min_stake > self.max_stake:
            raise ValueError(
                f"min-stake cannot be {self.min_stake}: max-stake is {self.max_stake}. Set both."
            )
        if self.max_kitty != "none" and not (self.bank_passes and 0 < self.kitty <= self.max_kitty):
            raise ValueError(
                "max-kitty needs a bank that passes, and a kitty from 1 up to it, as in --rules shoot"
                " --set max-kitty=20."
            )
        return self

    @property
    def most_kitty(self) -> int:
        return self.kitty if self.max_kitty == "none" else self.max_kitty

    @property
    def in_sittings(self) -> bool:
        """Whether one round depends on the last."""
        return self.shuffle != "every-round" or self.bank_passes or self.kitty > 0

    @property
    def rounds(self) -> int:
        return self.sitting

    @property
    def cut(self) -> int:
        if self.shuffle == "every-round" or not self.packs:
            return 0
        if self.shuffle == "after-pontoon":
            return NEVER
        return ceil(round(float(self.shuffle.removesuffix("%")) * sum(self.shoe) / 100, 6))

    @property
    def bankers_hand(self) -> HandRules:
        """He may twist even on 21, since to bust can cost him less than to stick."""
        return HandRules(0 if self.trick_cards == "none" else self.trick_cards)

    @property
    def hand(self) -> HandRules:
        return self.bankers_hand._replace(
            min_stick=self.min_stick,
            ends_on="hard",
            buys=self.buys,
            buy_max=self.buy_max,
            buy_shrinks=self.buy_shrinks,
            buy_after_twist=self.buy_after_twist,
            twist_after_buy=self.twist_after_buy,
            buy_again=self.twist_after_buy,
            buy_after_split=self.buy_after_split,
            split=self.split,
            max_hands=self.max_hands,
            split_pontoon=self.split_pontoon,
            split_aces_twist=self.split_aces_play,
            split_aces_buy=self.split_aces_play,
            resplit_aces=self.split_aces_play,
        )

    @property
    def _odds(self) -> tuple[Fraction, ...]:
        takes = self.banker_pontoon_takes, self.banker_trick_takes
        return self.pontoon_pays, self.trick_pays, self.twenty_one_pays, *takes

    def payouts(self) -> dict[str, Fraction]:
        """Each way that a hand can end, with what it wins for a unit staked."""
        tricks, even = self.trick_cards != "none", Fraction(1)
        both = {"banker": -self.banker_pontoon_takes, "push": Fraction(), "punter": self.pontoon_pays}
        lines = {
            "Your pontoon": self.pontoon_pays,
            "Your trick": self.trick_pays if tricks else None,
            "Your winning 21": self.twenty_one_pays,
            "Banker bust": even,
            "Higher total": even,
            "Equal totals": {"banker": -even, "push": Fraction(), "punter": even}[self.ties],
            "Lower total": -even,
            "You bust": -even,
            "Banker's trick": -self.banker_trick_takes if tricks else None,
            "Banker's pontoon": -self.banker_pontoon_takes,
            "Both have pontoon": both[self.pontoon_ties],
        }
        return {name: odds for name, odds in lines.items() if odds is not None}

    def outcome(self, punter: int, banker: int) -> str:
        """The first line of `payouts` that fits."""
        if punter == BUST:
            return "You bust"
        if banker == PONTOON:
            return "Both have pontoon" if punter == PONTOON else "Banker's pontoon"
        if punter == PONTOON:
            return "Your pontoon"
        if TRICK in (punter, banker) and self.trick_cards != "none":
            return "Banker's trick" if banker == TRICK else "Your trick"
        if punter == 21 and (banker < 21 or self.ties == "punter"):
            return "Your winning 21"
        if punter == banker:
            return "Equal totals"
        return "Lower total" if punter < banker else "Banker bust" if banker == BUST else "Higher total"

    def hand_names(self) -> dict[int, str]:
        counts = {5: "Five", 6: "Six", 7: "Seven"}
        return {PONTOON: "Pontoon"} | (
            {} if self.trick_cards == "none" else {TRICK: f"{counts[self.trick_cards]}-card trick"}
        )


_EVEN_BANKER = {"banker-pontoon-takes": 1, "banker-trick-takes": 1}
_TABLE = {"players": 5, "shuffle": "after-pontoon", "bank-passes": True}

PRESETS: dict[str, dict[str, Any]] = {
    "british": {},
    "family": {
        **_EVEN_BANKER,
        "min-stick": 0,
        "ties": "push",
        "pontoon-ties": "punter",
        "pontoon-pays": 3,
        "twenty-one-pays": 2,
        "banker-bust-pays": "first-stake",
        "banker-checks": False,
        "buy-shrinks": False,
        "split": "none",
    },
    "simple": {**_EVEN_BANKER, "trick-cards": "none", "ties": "push", "pontoon-pays": 1, "buy-max": 1},
    "casino": {
        **_EVEN_BANKER,
        "decks": 8,
        "banker-twists-soft": True,
        "buys": 1,
        "buy-max": 1,
        "buy-after-twist": True,
        "max-hands": 3,
    },
    "blackjack": {
        **_EVEN_BANKER,
        "decks": 6,
        "stake-first": True,
        "min-stick": 0,
        "trick-cards": "none",
        "ties": "push",
        "pontoon-ties": "push",
        "pontoon-pays": "3:2",
        "banker-shows": True,
        "buys": 1,
        "buy-max": 1,
        "twist-after-buy": False,
        "split": "value",
        "split-pontoon": False,
        "split-aces-play": False,
    },
    "british-table": _TABLE,
    "shoot": {**_TABLE, "kitty": 10},
}
