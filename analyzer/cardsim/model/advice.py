"""A position in a game, and what is found of its moves."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from cardsim.model.estimate import Estimate, critical_value

CHAINS = 32  # independent runs of imagined deals, between which the error is measured
FEWEST_COMPARED = 5  # a coach judges move after move, so even two moves count as so many
LEAST_LOSS = 0.0005
OF_ROW = ": "  # joins a breakdown's name to a row's, to name how often that row comes


class Heard(Enum):
    """What the other players learn of a decision's answer. One that is not listed is made in secret."""

    PLAINLY = "it is public, or is a set of cards that only some see. Nothing is read into it"
    TELLINGLY = "it is public, and is a clue to the hand"


class Position(NamedTuple):
    """One way in which a game may have come to the turn that a question is about.

    An opening has no history, so no `stack` or `answers`: you are dealt `pinned`, and chance deals the rest.
    """

    seat: int | None  # an opening may suit every seat
    stack: Sequence[int] = ()  # the cards in the order that they are dealt
    answers: Sequence[int] = ()  # everybody's, in order
    known: Sequence[int] = ()  # for `Table.given`; or, in an opening, for `Table.turn_up`
    pinned: int = 0  # the cards whose places are known, beside those that the seat's views hold
    remarks: Sequence[str] = ()
    # The rest is for one that was read in any game.
    is_whole: bool = False  # every card that the seat was shown is the real one, and every move was told
    kinds: Sequence[int] = ()  # of the stack's events, as in a trace, if some are not cards
    pinned_places: Sequence[int] = ()  # in the stack
    unsaid: Collection[int] = ()  # the places of the answers that were not told, and are made up
    moves_are_cards: bool = False  # though the decision does not say so


FirstMoves = tuple[Position, int, Mapping[str, int]]  # an opening, its decision's number, and moves by label


class Valued(NamedTuple):
    """One move."""

    move: int
    name: str
    value: Estimate
    loss: Estimate  # beside the best move: 0 or more
    figures: Mapping[str, Estimate] = {}
    reason: str = ""  # why the best move is better


class Ranking(NamedTuple):
    """The moves of a position, best first."""

    moves: Sequence[Valued]
    assumptions: str
    deals: int = 0  # imagined for each move; 0 if the values are calculated
    question: Mapping[str, str] = {}  # the options of `solve` that ask it again, if it has its own
    reversals: Sequence[str] = ()  # of the other likely opponents, against whom another move is better

    def is_worse(self, move: Valued) -> bool:
        """Whether a move is clearly worse than the best, allowing for how many might have come first."""
        reach = critical_value(CHAINS, max(len(self.moves) - 1, FEWEST_COMPARED))
        return move.loss.mean > max(move.loss.margin, reach * move.loss.se, LEAST_LOSS)

    def of(self, move: int) -> Valued | None:
        """A move's entry, if it has one."""
        return next((each for each in self.moves if each.move == move), None)


class Reason(NamedTuple):
    """A measure that can explain why one move beats another."""

    phrase: str  # such as 'takes the Q♠'
    is_good: bool


class Point(NamedTuple):
    """Something that could be said for a move. It is said only if its `gap` shows that it favours it."""

    gap: float  # such as how much more often the move wins than the other does
    words: str


class Thumb(NamedTuple):
    """A rule of thumb, with a strategy that follows it and one that does not."""

    words: str
    strategy: str
    without: str
