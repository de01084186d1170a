"""The pack from which every deal is gone through. One deal stands for all those that must come to the same.

So a wheel has a place for each kind of card, and not for each copy. A hand comes only in rising order. And of
suits that the deal has so far treated alike, only the first is drawn, if the game is symmetric.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.faults import fault
from cardsim.compiler.primitives.pointers import natural, of_same_kind
from cardsim.compiler.primitives.rng import Ints, Rng, mix
from cardsim.engine.playing.odometer import CHOICE, DEPTH, IS_SAMPLING, IS_VOID, OUT_OF, WAYS, Odometer
from cardsim.model.cards import JOKER, only
from cardsim.model.packs import EMPTY, INFINITE, NO_SETS, NOT_OUT, Declared, cards_of, example_of

SUITS = 4
NO_SUIT = SUITS  # of every card, where suits are not to be swapped
UNCHANGED = (0, 1, 2, 3)
# The entries of `CountedPack.state`.
(
    LEFT,
    DRAWN,
    HAND,  # how many cards had been drawn when this one began
    LAST,  # the kind of its last card
    ALIKE,  # how many of those it has
    MARKS,  # from here on, for each suit: a digest of the hands that have had it, and with what ranks
) = range(6)
_MARK = (1 << 47) - 1  # few enough bits that a deal's can be added up


class CountedPack(NamedTuple):
    """It has the methods of any pack. But `choose` takes the card too, as nobody can ask for another."""

    odometer: Odometer
    cards: Ints  # by kind
    suits: Ints
    whole: Ints  # the copies of each kind
    rest: Ints
    state: Ints
    first_state: Ints
    given: Ints  # the kinds of the first cards, where a question has fixed them
    is_endless: bool
    has_sets: bool
    example: int

    @unchecked
    def fill(self, without: int) -> None:
        for kind in range(len(self.rest)):
            self.rest[kind] = self.whole[kind]
        self.state[LEFT] = self.first_state[LEFT]

    @unchecked
    def begin(self) -> None:
        """Make ready for a deal. What a shuffle in the middle of one leaves alone is cleared here."""
        for place in range(len(self.state)):
            self.state[place] = self.first_state[place]

    def is_none(self) -> bool:
        return len(self.cards) == 0

    def as_drawn(self, card: int) -> int:
        return of_same_kind(card, self.example)

    def left(self) -> int:
        return int(self.state[LEFT])

    @unchecked
    def kind_of(self, card: int) -> int:
        """-1 if the pack has no such card."""
        for kind in range(len(self.cards)):
            if self.cards[kind] == card:
                return kind
        return -1

    def copies(self, card: int) -> int:
        kind = self.kind_of(card)
        return int(self.rest[kind]) if kind >= 0 else 0

    @unchecked
    def suits_like(self, suit: int) -> int:
        """How many suits before this one the deal has treated just as it has this."""
        found = 0
        for other in range(suit if suit != NO_SUIT else 0):
            found += self.state[MARKS + other] == self.state[MARKS + suit]
        return found

    @unchecked
    def swaps(self) -> int:
        """In how many ways the suits can change places, and leave the deal so far as it is."""
        return (1 + self.suits_like(1)) * (1 + self.suits_like(2)) * (1 + self.suits_like(3))

    @unchecked
    def can_come(self, kind: int) -> bool:
        return bool(self.rest[kind] and not self.suits_like(self.suits[kind]))

    @unchecked
    def sample(self, first: int, limit: int, to_come: int) -> None:
        """Add a wheel at the lowest of so many random kinds, as a hand's next card is the lowest to come."""
        odometer, ways = self.odometer, 0
        for kind in range(first, limit):
            ways += self.can_come(kind)
        place = ways
        for _ in range(min(to_come, ways)):
            place = min(place, Rng(odometer.state).integers(ways))
        chance = (1 - place / ways) ** min(to_come, ways) - (1 - (place + 1) / ways) ** min(to_come, ways)
        while place or not self.can_come(first):
            place, first = place - self.can_come(first), first + 1
        odometer.add_wheel(first, limit, 1 / chance)

    @unchecked
    def add_wheel(self, first: int, to_come: int) -> None:
        """One for the kinds from `first` on that leave enough of the higher cards to fill the hand."""
        odometer, limit, higher = self.odometer, len(self.rest), 0
        while limit > first:
            higher += self.rest[limit - 1] * (to_come if self.is_endless else 1)
            if higher >= to_come and self.can_come(limit - 1):
                break
            limit -= 1
        if limit == first:
            odometer.place[IS_VOID] = 1
        elif odometer.place[IS_SAMPLING]:
            self.sample(first, limit, to_come)
        else:
            odometer.add_wheel(first, limit, 1.0)

    @unchecked
    def next_kind(self, first: int, to_come: int) -> int:
        odometer = self.odometer
        if odometer.is_at_new_wheel():
            if not odometer.place[IS_VOID]:
                self.add_wheel(first, to_come)
            if odometer.place[IS_VOID]:
                return int(self.rest.argmax())
        wheel = odometer.wheels[natural(odometer.place[DEPTH])]
        while not self.can_come(natural(wheel[CHOICE])):
            wheel[CHOICE] += 1
        odometer.place[DEPTH] += 1
        return int(wheel[CHOICE])

    @unchecked
    def choose(self, chance: Rng, place: int, size: int) -> int:
        """The card for one place in a hand of this size."""
        odometer, state = self.odometer, self.state
        if state[LEFT] < (1 if self.is_endless else size - place):
            fault(EMPTY)
        if state[DRAWN] < len(self.given):
            kind = natural(self.given[state[DRAWN]])
        else:
            kind = natural(self.next_kind(state[LAST] if place else 0, size - place))
            state[ALIKE] = state[ALIKE] + 1 if place and kind == state[LAST] else 1
            odometer.weigh(1.0 * self.rest[kind], 1.0 * state[LEFT])
            if place and self.is_endless:  # the hand's orders all count
                odometer.odds[WAYS] = odometer.odds[WAYS] * (place + 1) / state[ALIKE]
            elif place:  # both become binomial coefficients
                odometer.odds[WAYS] /= state[ALIKE]
                odometer.odds[OUT_OF] /= place + 1
        if not place:
            state[HAND] = state[DRAWN]
        if self.suits[kind] != NO_SUIT:
            state[MARKS + self.suits[kind]] += mix((1 + state[HAND]) * 16 + (self.cards[kind] >> 2)) & _MARK
        state[LAST], state[DRAWN] = kind, state[DRAWN] + 1
        if not self.is_endless:
            self.rest[kind] -= 1
            state[LEFT] -= 1
        return int(self.cards[kind])

    def take(self, card: int) -> int:
        return self.as_drawn(card)

    def choose_set(self, number: int, chance: Rng) -> int:
        if not (self.has_sets and 0 <= number <= self.left()):
            fault(NO_SETS, number)
        cards = 0
        for place in range(number):
            cards |= only(self.choose(chance, place, number))
        return cards

    def take_set(self, cards: int) -> None:
        pass

    def put_back(self, card: int) -> None:
        kind = self.kind_of(card)
        if kind < 0 or (self.rest[kind] == self.whole[kind] and not self.is_endless):
            fault(NOT_OUT, card)
        if not self.is_endless:
            self.rest[kind] += 1
            self.state[LEFT] += 1


def _in_suit(card: int, suits: Sequence[int]) -> int:
    """A playing card, if each suit became the one at its place in `suits`."""
    return card if card == JOKER else card & ~3 | suits[card & 3]


def counted_pack(
    odometer: Odometer,
    declared: Declared,
    packs: int,
    is_symmetric: bool = False,
    suits: Sequence[int] = UNCHANGED,
    given: Sequence[int] = (),
) -> CountedPack:
    """So many packs of these cards. With other `suits`, the same wheels deal each card in its new suit."""
    copies = Counter(map(int, cards_of(declared)))
    cards, whole = list(copies), [number * max(packs, 1) for number in copies.values()]
    holdings = [
        [(card >> 2, n) for card, n in copies.items() if card & 3 == suit and card != JOKER]
        for suit in UNCHANGED
    ]
    state = [sum(whole), 0, 0, 0, 0, *map(holdings.index, holdings)]
    return CountedPack(
        odometer,
        cards=np.array(cards if suits == UNCHANGED else [_in_suit(card, suits) for card in cards], np.int64),
        suits=np.array([card & 3 if is_symmetric and card != JOKER else NO_SUIT for card in cards], np.int64),
        whole=np.array(whole, np.int64),
        rest=np.array(whole, np.int64),
        state=np.array(state, np.int64),
        first_state=np.array(state, np.int64),
        given=np.array([cards.index(card) for card in given], np.int64),
        is_endless=packs == INFINITE,
        has_sets=isinstance(declared, int) and packs == 1,
        example=example_of(declared),
    )
