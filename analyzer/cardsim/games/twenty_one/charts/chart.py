"""What a chart is: a cell of moves for each hand, by the number of cards held and the banker's card."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from cardsim.games.twenty_one.vocabulary import Vocabulary

FORMAT = 1  # the version of our file
CARDS = (*range(2, 11), 1)  # card values in the order of a chart's columns; an ace is 1
HIDDEN = 0  # the banker's card, in a chart that does not see it
HARD, SOFT, PAIR = "hard", "soft", "pair"
DOUBLED_HARD, DOUBLED_SOFT = "doubled hard", "doubled soft"  # for a hand that may be rescued, or double again
KINDS = HARD, SOFT, PAIR, DOUBLED_HARD, DOUBLED_SOFT


class Move(Enum):
    """What a cell may name. The value is how Pontoon's files spell it."""

    STICK = "stick"
    TWIST = "twist"
    BUY = "buy"
    BUY_TWO = "buy2"
    SPLIT = "split"
    SURRENDER = "surrender"
    SPLIT_TO_BUY = "split if buying after it is allowed"

    def spelt(self, words: Vocabulary) -> str:
        """As a game's own files and messages have it."""
        return {Move.STICK: words.stick, Move.TWIST: words.twist, Move.BUY: words.buy}.get(self, self.value)


Cell = tuple[Move, ...]  # the first that is allowed is made


def card_label(card: int) -> str:
    """2 to 10, or A."""
    return "A" if card == 1 else str(card)


class Row(NamedTuple):
    """A hard or soft total, or a pair of one card."""

    kind: str
    number: int

    @property
    def label(self) -> str:
        """Such as 'soft 18' or 'pair A'."""
        return f"{self.kind} {card_label(self.number)}"

    def can_have(self, cards: int) -> bool:
        """Whether so many cards can make this hand and leave a decision."""
        if self.kind not in (HARD, SOFT):  # one row does for a doubled hand of any size
            return cards == 2
        return self.number >= (10 + cards if self.kind == SOFT else min(2 * cards, max(12, cards + 6)))


class Column(NamedTuple):
    """A number of cards held (0 for any), and the banker's card."""

    cards: int
    banker: int

    @property
    def label(self) -> str:
        """As its header has it."""
        return f"'{self.cards} cards'" if self.banker == HIDDEN else card_label(self.banker)


ROWS = (
    *(Row(HARD, total) for total in range(4, 21)),
    *(Row(SOFT, total) for total in range(12, 22)),
    *(Row(PAIR, card) for card in CARDS),
)
DOUBLED_ROWS = (
    *(Row(DOUBLED_HARD, total) for total in range(6, 21)),
    *(Row(DOUBLED_SOFT, total) for total in range(13, 21)),
)
PLAYED = frozenset((*ROWS, *DOUBLED_ROWS))


@dataclass(frozen=True)
class StrategyChart:
    """A whole chart. A pair whose cell is missing, or names nothing that is allowed, plays by its total."""

    cells: Mapping[tuple[Row, Column], Cell]
    most_cards: int  # its columns are for 2 cards up to this many, which stands for more too
    sees_banker: bool
    stakes: Mapping[int, int]  # by first card; 1 where it does not say
