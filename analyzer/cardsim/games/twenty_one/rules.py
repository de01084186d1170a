"""What the round, the fast paths and the solver ask of any game's rules.

Each game answers from its own keys.
"""

import re
from fractions import Fraction
from math import ceil, lcm
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import PlainSerializer, PlainValidator, model_validator

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.vocabulary import PONTOON_WORDS, Vocabulary
from cardsim.inputs.cards import card_words
from cardsim.model.cards import RANK_NAMES
from cardsim.model.penetration import NUMBER
from cardsim.model.rules import Rules, key

MOST_SHOT = 10_000  # on one bet: lost bets can double the kitty again and again, and sums must stay exact
MOST_OVERTIME = 10_000  # rounds by which a sitting may run on; a kitty that only grows would never end one
FEWEST_LEFT = 26  # cards in a shoe from which some are removed, so that a round can be finished
NEVER = 1 << 62  # as the cards dealt before a shuffle is due
_LARGEST_SUM = 2**31  # a trial's sums are squared in 64 bits
_RANKS = {RANK_NAMES[rank]: rank for rank in range(1, 14)} | {"T": 10, "1": 1, "11": 1}


def read_ranks(text: str, option: str) -> list[int]:
    """The ranks in text such as '5,4,3,3', 'A7' or 'KS QH'. Suits make no difference."""
    ranks = []
    for name in card_words(text):
        rank = _RANKS.get(name) or _RANKS.get(re.sub("[CDHS♣♦♥♠]$", "", name))
        if not rank:
            raise CardsimError(
                f"{option}: '{name[:20]}' is not a card. Write A, 2 to 10, J, Q or K, as in A,7."
            )
        ranks.append(rank)
    if not ranks:
        raise CardsimError(f"{option} names no card. Write A, 2 to 10, J, Q or K, as in A,7.")
    return ranks


def _read_removed(value: Any) -> str:
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    if text in ("none", ""):
        return "none"
    try:
        return " ".join(RANK_NAMES[rank] for rank in sorted(read_ranks(text, "removed")))
    except CardsimError:
        raise ValueError from None


def _read_odds(value: Any) -> Fraction:
    match = re.fullmatch(rf"({NUMBER})(?:\s*[:/]\s*([1-9]\d{{0,5}}))?", str(value))
    if not match or (odds := Fraction(match[1]) / int(match[2] or 1)) > 1000:
        raise ValueError
    return odds


def spell_odds(odds: Fraction) -> int | str:
    """A payout as it is typed: 2, or 3:2."""
    return odds.numerator if odds.denominator == 1 else f"{odds.numerator}:{odds.denominator}"


Odds = Annotated[Fraction, PlainValidator(_read_odds), PlainSerializer(spell_odds)]
Removed = Annotated[str, PlainValidator(_read_removed)]
# What the banker's pontoon takes from a punter's hands that are not yet settled.
StakesTaken = Literal["all", "each first stake", "one first stake"]
ODDS = "a number from 0 to 1000, or odds such as 3:2"
YES_NO = "yes, no"


def removed_key() -> Any:
    """The key `removed`, which every game of the family has."""
    return key("none", "none, or cards such as 5 5 10", "Cards that are known to be out of the shoe.")


class HandRules(NamedTuple):
    """All that the graph of a hand is built from. The defaults are a banker's."""

    trick_cards: int = 0  # 0 where there is no trick
    min_stick: int = 0
    ends_on: str = ""  # the 21s that may take no more cards: 'hard', 'any', or none
    buys: int = 0
    buy_max: int = 1
    buy_shrinks: bool = False
    buy_doubles: bool = False  # a card costs the whole stake so far
    buy_totals: tuple[int, ...] = ()  # the only hard totals that may make a first buy, if there is a limit
    buy_after_twist: bool = False
    twist_after_buy: bool = True
    buy_again: bool = True  # a hand that has bought may, within `buys`
    buy_after_split: bool = True
    buying_hardens: bool = False  # an ace that is in a hand when it buys counts 1
    split: str = "none"
    max_hands: int = 1
    split_pontoon: bool = True
    split_aces_twist: bool = True
    split_aces_buy: bool = True
    resplit_aces: bool = True
    surrender: bool = False
    rescue: bool = False  # a hand that has bought may surrender
    bonuses: bool = False  # Spanish 21's


class TwentyOneRules(Rules):
    """The base of the family's rules, in Pontoon's words."""

    IS_CASINO: ClassVar[bool] = False  # it has a casino's views and decisions, and deals every card face up
    WORDS: ClassVar[Vocabulary] = PONTOON_WORDS
    AFRESH: ClassVar[str]  # the settings under which every round starts afresh
    PAYING: ClassVar[tuple[str, ...]]  # the fields that change only what is paid
    OF_THE_TABLE: ClassVar[tuple[str, ...]]  # those that change nothing in a lone round from a fresh shuffle
    PACK: ClassVar[tuple[int, ...]] = (4,) * 13  # how many of each rank, ace first

    if TYPE_CHECKING:  # each game has these as keys, constants or properties

        @property
        def decks(self) -> Any: ...
        @property
        def removed(self) -> str: ...
        @property
        def players(self) -> int: ...
        @property
        def spots(self) -> int: ...  # how many of those seats are the player's own
        @property
        def min_stake(self) -> int: ...
        @property
        def max_stake(self) -> int: ...
        @property
        def stake_first(self) -> bool: ...
        @property
        def banker_sticks(self) -> int: ...
        @property
        def banker_twists_soft(self) -> bool: ...
        @property
        def banker_shows(self) -> bool: ...
        @property
        def banker_checks(self) -> bool: ...
        @property
        def banker_bust_pays(self) -> str: ...
        @property
        def stakes_taken(self) -> StakesTaken: ...
        @property
        def bank_passes(self) -> bool: ...
        @property
        def kitty(self) -> int: ...
        @property
        def most_kitty(self) -> int: ...  # above `kitty` where a banker chooses
        @property
        def insurance(self) -> bool: ...
        @property
        def no_surrender_against(self) -> int: ...  # a card of the banker's, or -1
        @property
        def rounds(self) -> int: ...  # in a sitting, at the least
        @property
        def cut(self) -> int: ...  # how many cards are dealt before a shuffle is due
        @property
        def in_sittings(self) -> bool: ...  # whether one round depends on the last
        @property
        def hand(self) -> HandRules: ...
        @property
        def bankers_hand(self) -> HandRules: ...

    def payouts(self) -> dict[str, Fraction]:
        """Each way that a hand can end, with what it wins for a unit staked."""
        raise NotImplementedError

    def outcome(self, punter: int, banker: int) -> str:
        """The line of `payouts` for two standings."""
        raise NotImplementedError

    def hand_names(self) -> dict[int, str]:
        """What results call each standing that is neither a total nor a bust, best first."""
        raise NotImplementedError

    @property
    def packs(self) -> int:
        """The number of packs, or 0 for an infinite shoe."""
        return 0 if self.decks == "infinite" else int(self.decks)

    @property
    def whole_shoe(self) -> tuple[int, ...]:
        """How many there are of each rank, with none removed. One pack stands for an infinite shoe."""
        return tuple(each * (self.packs or 1) for each in self.PACK)

    @property
    def shoe(self) -> tuple[int, ...]:
        """Likewise after a shuffle. A ten-card of a rank that has run out is taken from another."""
        counts = [0, *self.whole_shoe]
        for rank in read_ranks(self.removed, "removed") if self.removed != "none" else ():
            has_run_out = rank >= 10 and counts[rank] < 1
            taken = max(range(10, 14), key=counts.__getitem__) if has_run_out else rank
            counts[taken] -= 1
        return tuple(counts[1:])

    @property
    def carries_cards_over(self) -> bool:
        """Whether a round may be dealt from what the last one left. An infinite shoe never changes."""
        return self.cut > 0

    @property
    def allows_sitting_out(self) -> bool:
        """Whether a stake of 0 may be made, before any card is seen. A stand-in may not shoot, or bank."""
        return self.IS_CASINO or (
            self.min_stake == 1 < self.max_stake and not self.kitty and not self.bank_passes
        )

    @property
    def seats(self) -> int:
        """The punters, and the banker too if the bank passes among them."""
        return self.players + 1 if self.bank_passes else self.players

    @property
    def most_hands(self) -> int:
        """The most hands that one punter can hold."""
        return 1 if self.hand.split == "none" else self.hand.max_hands

    @property
    def most_staked(self) -> int:
        """On one hand, in first stakes."""
        hand = self.hand
        return 2**hand.buys if hand.buy_doubles else 1 + hand.buys * hand.buy_max

    @property
    def scale(self) -> int:
        """The common denominator of the payouts. Money is counted in whole `1 / scale`s of a unit."""
        return lcm(*(odds.denominator for odds in self._odds))

    @property
    def _odds(self) -> tuple[Fraction, ...]:
        raise NotImplementedError

    def _with_defaults(self, names: tuple[str, ...]) -> Self:
        fields = type(self).model_fields
        return self.model_copy(update={name: fields[name].default for name in names})

    def unpaid(self) -> Self:
        """These rules with the default settlement, so that a sweep of payouts can share its chances."""
        return self._with_defaults(self.PAYING)

    def for_one_round(self) -> Self:
        """These rules for a lone punter and a fresh shuffle, which is what can be calculated."""
        return self._with_defaults(self.OF_THE_TABLE)

    @property
    def _most_won(self) -> Fraction:
        """By one punter in one round, in units."""
        staked = self.max_stake * self.most_staked * self.most_hands
        shot = MOST_SHOT if self.kitty else 0
        return staked * max(Fraction(1), *self._odds) + shot

    @property
    def _most_rounds(self) -> int:
        """The longest trial whose sums are sure to stay exact."""
        a_round = self._most_won * self.scale * self.seats * (self.seats if self.bank_passes else self.spots)
        return ceil(_LARGEST_SUM / a_round) - 1

    @property
    def overtime(self) -> int:
        """The most rounds by which a sitting may run on, to leave the table as it began."""
        return min(MOST_OVERTIME, self._most_rounds - self.rounds)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.removed != "none" and not self.packs:
            raise ValueError("No card can be removed from an infinite shoe. Set decks to a number.")
        if self.removed != "none" and (min(self.shoe) < 0 or sum(self.shoe) < FEWEST_LEFT):
            raise ValueError(
                f"Those cards cannot be removed: the shoe must hold each of them, and {FEWEST_LEFT} cards"
                " besides."
            )
        if (self.rounds if self.in_sittings else 1) > self._most_rounds:
            stake = self.WORDS.stake
            raise ValueError(
                f"These {stake}s and payouts are too large or too fine to add up exactly."
                f" Use rounder payouts, a lower max-{stake} or a shorter sitting."
            )
        return self
