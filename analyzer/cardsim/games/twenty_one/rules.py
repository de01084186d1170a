"""Pontoon's keys and presets."""

import re
from fractions import Fraction
from math import ceil, lcm
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from cardsim.model.rules import Rules, key

_NUMBER = r"\d{1,6}(?:\.\d{0,6})?|\.\d{1,6}"
MOST_SHOT = 10_000  # on one bet: lost bets can double the kitty again and again, and sums must stay exact
MOST_OVERTIME = 10_000  # rounds by which a sitting may run on; a kitty that only grows would never end one
_OF_THE_TABLE = "players", "shuffle", "bank_passes", "kitty", "sitting"
_LARGEST_SUM = 2**31  # a trial's sums are squared in 64 bits


def _read_odds(value: Any) -> Fraction:
    match = re.fullmatch(rf"({_NUMBER})(?:\s*[:/]\s*([1-9]\d{{0,5}}))?", str(value))
    if not match or (odds := Fraction(match[1]) / int(match[2] or 1)) > 1000:
        raise ValueError
    return odds


def spell_odds(odds: Fraction) -> int | str:
    """A payout as it is typed: 2, or 3:2."""
    return odds.numerator if odds.denominator == 1 else f"{odds.numerator}:{odds.denominator}"


def _read_shuffle(value: Any) -> str:
    if value in ("every-round", "after-pontoon"):
        return str(value)
    match = re.fullmatch(rf"({_NUMBER})\s*(%?)", str(value))
    if not match:
        raise ValueError
    number = float(match[1])
    percent = number if match[2] or number > 1 else 100 * number
    if not 1 <= percent <= 100:
        raise ValueError
    return f"{percent:g}%"


Odds = Annotated[Fraction, PlainValidator(_read_odds), PlainSerializer(spell_odds)]
Shuffle = Annotated[str, PlainValidator(_read_shuffle)]
Winner = Literal["banker", "push", "punter"]

_ODDS, _WINNER, _YES_NO = "a number from 0 to 1000, or odds such as 3:2", "banker, push, punter", "yes, no"


class PontoonRules(Rules):
    """Every form of the game is a set of values for these keys. The defaults are British Pontoon."""

    AFRESH: ClassVar[str] = "shuffle=every-round, bank-passes=no and kitty=0"

    decks: Annotated[int, Field(ge=1, le=8)] | Literal["infinite"] = key(
        1, "1–8, infinite", "How many packs are shuffled together."
    )
    players: int = key(1, "1–7", "How many punters play against the banker.", ge=1, le=7)
    max_stake: int = key(1, "1–100", "The largest first stake, in units.", ge=1, le=100)
    stake_first: bool = key(
        False, _YES_NO, "The first stake is made before any card is dealt, as in a casino.", since="0.2"
    )
    min_stick: int = key(15, "0–21", "The lowest total on which a punter may stick.", ge=0, le=21)
    trick_cards: Literal[5, 6, 7, "none"] = key(
        5, "5–7, none", "How many cards, without passing 21, make a trick."
    )
    ties: Winner = key("banker", _WINNER, "Who wins when the totals are equal.")
    pontoon_ties: Winner = key("banker", _WINNER, "Who wins when both have a pontoon.")
    pontoon_pays: Odds = key(2, _ODDS, "What a punter's pontoon wins for each unit staked.")
    trick_pays: Odds = key(2, _ODDS, "What a punter's trick wins for each unit staked.")
    twenty_one_pays: Odds = key(1, _ODDS, "What any other winning 21 wins for each unit staked.")
    banker_pontoon_takes: Odds = key(2, _ODDS, "What the banker's pontoon takes for each unit staked.")
    banker_trick_takes: Odds = key(2, _ODDS, "What the banker's trick takes for each unit staked.")
    banker_sticks: int = key(17, "12–21", "The total from which the fixed banker sticks.", ge=12, le=21)
    banker_twists_soft: bool = key(False, _YES_NO, "The banker twists that very total when it is soft.")
    banker_bust_pays: Literal["whole-stake", "first-stake"] = key(
        "whole-stake", "whole-stake, first-stake", "What a bust banker pays on.", since="0.2"
    )
    banker_shows: bool = key(False, _YES_NO, "The punters see the banker's first card, after staking.")
    banker_checks: bool = key(True, _YES_NO, "A banker's pontoon ends the round before anybody plays.")
    buys: int = key(3, "0–3", "How many cards a hand may buy.", ge=0, le=3)
    buy_max: int = key(2, "1, 2", "The highest price of a card, in first stakes.", ge=1, le=2)
    buy_shrinks: bool = key(True, _YES_NO, "No buy may cost more than the one before it.")
    buy_after_twist: bool = key(False, _YES_NO, "A hand that has twisted may still buy.")
    twist_after_buy: bool = key(True, _YES_NO, "A hand goes on after a bought card.")
    buy_after_split: bool = key(True, _YES_NO, "A split hand may buy.")
    split: Literal["none", "aces", "rank", "value"] = key(
        "rank", "none, aces, rank, value", "Which pairs may be split; by value, a king and a jack are a pair."
    )
    max_hands: int = key(4, "1–4", "The most hands that a punter may split into.", ge=1, le=4)
    split_pontoon: bool = key(True, _YES_NO, "An ace and a ten-card after a split are a pontoon.")
    split_aces_play: bool = key(True, _YES_NO, "A split ace plays on after its second card.")
    shuffle: Shuffle = key(
        "every-round",
        "every-round, after-pontoon, or a share such as 75%",
        "When the cards are shuffled; a share is how much of the shoe is dealt first.",
    )
    bank_passes: bool = key(False, _YES_NO, "A punter who wins with an unsplit pontoon takes the bank.")
    kitty: int = key(0, "0–1000", "The units that a banker puts up for shoot bets.", ge=0, le=1000)
    sitting: int = key(
        100, "1–10000", "The least rounds in a sitting, where one round depends on the last.", ge=1, le=10_000
    )

    @property
    def packs(self) -> int:
        """The number of packs, or 0 for an infinite shoe."""
        return 0 if self.decks == "infinite" else self.decks

    @property
    def in_sittings(self) -> bool:
        """Whether one round depends on the last."""
        return self.shuffle != "every-round" or self.bank_passes or self.kitty > 0

    @property
    def carries_cards_over(self) -> bool:
        """Whether a round may be dealt from what the last one left. An infinite shoe never changes."""
        return self.shuffle != "every-round" and self.packs > 0

    @property
    def seats(self) -> int:
        """The punters, and the banker too if the bank passes among them."""
        return self.players + self.bank_passes

    @property
    def most_hands(self) -> int:
        """The most hands that one punter can hold."""
        return 1 if self.split == "none" else self.max_hands

    @property
    def _payouts(self) -> tuple[Fraction, ...]:
        takes = self.banker_pontoon_takes, self.banker_trick_takes
        return self.pontoon_pays, self.trick_pays, self.twenty_one_pays, *takes

    @property
    def scale(self) -> int:
        """The common denominator of the payouts. Money is counted in whole `1 / scale`s of a unit."""
        return lcm(*(odds.denominator for odds in self._payouts))

    def unpaid(self) -> Self:
        """These rules with the default settlement, so that a sweep of payouts can share its graphs."""
        fields = type(self).model_fields
        settling = [name for name in fields if name.endswith(("ties", "_pays", "_takes"))]
        return self.model_copy(update={name: fields[name].default for name in settling})

    def for_one_round(self) -> Self:
        """These rules for a lone punter and a fresh shuffle, which is what can be calculated."""
        fields = type(self).model_fields
        return self.model_copy(update={name: fields[name].default for name in _OF_THE_TABLE})

    @property
    def _most_rounds(self) -> int:
        """The longest trial whose sums are sure to stay exact."""
        staked = self.max_stake * (1 + self.buys * self.buy_max) * self.most_hands
        most_won = staked * max(Fraction(1), *self._payouts) + MOST_SHOT * (self.kitty > 0)
        a_round = most_won * self.scale * self.seats * (self.seats if self.bank_passes else 1)
        return ceil(_LARGEST_SUM / a_round) - 1

    @property
    def overtime(self) -> int:
        """The most rounds by which a sitting may run on, to leave the table as it began."""
        return min(MOST_OVERTIME, self._most_rounds - self.sitting)

    @model_validator(mode="after")
    def _sums_stay_exact(self) -> Self:
        if (self.sitting if self.in_sittings else 1) > self._most_rounds:
            raise ValueError(
                "These stakes and payouts are too large or too fine to add up exactly."
                " Use rounder payouts, a lower max-stake or a shorter sitting."
            )
        return self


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
