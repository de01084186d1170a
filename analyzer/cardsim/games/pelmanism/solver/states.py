"""The states of a game between perfect memories, and the ways that a turn can go.

Known pairs are taken at once, so a kind with an odd number of unseen cards has one known card on the table,
and any other has none. A state need only say how many kinds have one, two, three and four cards unseen.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

MOST_UNSEEN = 4  # of one kind: with more there are millions of states

State = tuple[int, ...]  # how many kinds have 1, 2, 3 and 4 cards unseen
CLEAR: State = (0, 0, 0, 0)


class Second(Enum):
    """What comes of an unseen second card, after a first that matched nothing known."""

    PAIR = auto()
    GIFT = auto()  # it pairs with an earlier card, so the next player takes that pair
    MISS = auto()


def unseen_cards(state: State) -> int:
    """How many cards have never been turned."""
    return sum(unseen * kinds for unseen, kinds in enumerate(state, 1))


def known_cards(state: State) -> int:
    """How many seen cards are on the table."""
    return state[0] + state[2]


def start_of(sizes: Sequence[int]) -> State:
    """The state before any turn."""
    return tuple(sizes.count(unseen) for unseen in range(1, MOST_UNSEEN + 1))


def extent(sizes: Sequence[int]) -> tuple[int, ...]:
    """One more than the most kinds that can have at least 1, 2, 3 and 4 cards unseen."""
    return tuple(1 + sum(size >= unseen for size in sizes) for unseen in range(1, MOST_UNSEEN + 1))


def states_of(sizes: Sequence[int]) -> list[State]:
    """Every state, those nearest the end first."""
    states: list[State] = [()]
    for limit in reversed(extent(sizes)):
        states = [(kinds, *state) for state in states for kinds in range(limit - sum(state))]
    return sorted(states, key=unseen_cards)


def _after(state: State, unseen: int) -> State:
    after = [0, *state]
    after[unseen] -= 1
    after[unseen - 1] += 1
    return tuple(after[1:])


def first_cards(state: State) -> Iterator[tuple[int, int, State]]:
    """What an unseen card can be: how many are like it, how many of its kind are left unseen, and the state.

    It pairs with a known card if an even number are left.
    """
    for unseen, kinds in enumerate(state, 1):
        if kinds:
            yield unseen * kinds, unseen - 1, _after(state, unseen)


def second_cards(state: State, partners: int) -> Iterator[tuple[int, Second, State]]:
    """The same for a second unseen card, when so many unseen cards would pair with the first."""
    yield partners, Second.PAIR, _after(state, partners)
    for unseen, kinds in enumerate(state, 1):
        if others := kinds - (unseen == partners):
            yield unseen * others, Second.GIFT if unseen % 2 else Second.MISS, _after(state, unseen)
