"""The cards that are left to be dealt. Each kind of pack is compiled apart, so one pack pays for no other.

All have the same methods. `choose` names a card and leaves it there, since advice may want another dealt.
It is told the card's place in a hand of some size, which matters only when every deal is gone through.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import IntEnum
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.bits import count, nth
from cardsim.compiler.primitives.faults import fault, is_checked
from cardsim.compiler.primitives.pointers import natural, of_same_kind
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.errors import CardsimError
from cardsim.inputs.values import spell
from cardsim.model.cards import ACE_LOW_PACK, JOKER, PACK, Card, card_name, cards_in, draw, holds, only

INFINITE = 0  # as a number of packs
MOST_CARDS = 10_000  # in a pack that is listed, before `decks` multiplies it
LARGEST_CARD = 2**31
PLACES = 62  # for the cards of a listed pack, in one word

Declared = int | tuple[int, ...]  # a set of cards, or every card in order

EMPTY = "a card is drawn, and the pack is empty. Use table.shuffle(), more decks, or less penetration"
NOT_OUT = "{} is put back, and no such card is out of the pack"
NO_SETS = "a set of {} cards needs one pack of playing cards, with that many left. Use table.hand"


def _total(sets: Ints) -> int:
    total = 0
    for cards in sets:
        total += count(cards)
    return total


def _locate(sets: Ints, place: int) -> tuple[int, int]:
    """Which of the sets has the member at this place among them all, and which member it is."""
    index = 0
    while place >= count(sets[index]):
        place, index = place - count(sets[index]), index + 1
    return index, nth(sets[index], place)


class OnePack(NamedTuple):
    """Playing cards, no two alike."""

    whole: int
    rest: Ints  # the set, and its size: counting that would make each card wait for the one before

    def hold(self, cards: int, size: int) -> None:
        self.rest[0], self.rest[1] = cards, size

    def fill(self, without: int) -> None:
        self.hold(self.whole & ~without, count(self.whole & ~without))

    def is_none(self) -> bool:
        return self.whole == 0

    def as_drawn(self, card: int) -> int:
        return int(card)

    def left(self) -> int:
        return int(self.rest[1])

    def copies(self, card: int) -> int:
        return int(holds(self.rest[0], card))

    def choose(self, chance: Rng, place: int, size: int) -> int:
        if is_checked() and not self.left():
            fault(EMPTY)
        return natural(nth(self.rest[0], chance.integers(self.left()) & 63))

    def take(self, card: int) -> int:
        self.hold(self.rest[0] ^ only(card), self.left() - 1)
        return card

    def choose_set(self, number: int, chance: Rng) -> int:
        if is_checked() and not 0 <= number <= self.left():
            fault(NO_SETS, number)
        return draw(self.rest[0], number, chance)

    def take_set(self, cards: int) -> None:
        self.hold(self.rest[0] ^ cards, self.left() - count(cards))

    def put_back(self, card: int) -> None:
        if not holds(self.whole & ~self.rest[0], card):
            fault(NOT_OUT, card)
        self.hold(self.rest[0] | only(card), self.left() + 1)

    def listed(self) -> list[int]:
        return cards_in(self.rest[0])


class SeveralPacks(NamedTuple):
    """Packs of playing cards shuffled together, or an endless supply of them."""

    whole: int
    rest: Ints  # [n]: the set of cards of which more than n copies are left
    is_endless: bool

    def fill(self, without: int) -> None:
        self.rest[:] = self.whole & ~without

    def is_none(self) -> bool:
        return self.whole == 0

    def as_drawn(self, card: int) -> int:
        return int(card)

    def left(self) -> int:
        return _total(self.rest)

    def copies(self, card: int) -> int:
        copies = 0
        while copies < len(self.rest) and holds(self.rest[copies], card):
            copies += 1
        return copies

    def choose(self, chance: Rng, place: int, size: int) -> int:
        if not self.rest[0]:
            fault(EMPTY)
        return _locate(self.rest, chance.integers(self.left()))[1]

    def take(self, card: int) -> int:
        if not self.is_endless:
            self.rest[self.copies(card) - 1] ^= only(card)
        return card

    def choose_set(self, number: int, chance: Rng) -> int:
        fault(NO_SETS, number)
        return 0

    def take_set(self, cards: int) -> None:
        pass

    def put_back(self, card: int) -> None:
        if not holds(self.whole, card) or not (self.is_endless or self.copies(card) < len(self.rest)):
            fault(NOT_OUT, card)
        if not self.is_endless:
            self.rest[self.copies(card)] |= only(card)

    def listed(self) -> list[int]:
        return [card for cards in self.rest for card in cards_in(cards)]


class ListedPack(NamedTuple):
    """Any cards at all. Each has a place, in order, and `rest` has a bit for each place that is filled."""

    cards: Ints  # by place
    whole: Ints
    rest: Ints
    is_endless: bool
    example: int  # a card of the class that they are drawn as

    def fill(self, without: int) -> None:
        for index in range(len(self.rest)):
            self.rest[index] = self.whole[index]

    def is_none(self) -> bool:
        return False

    def as_drawn(self, card: int) -> int:
        return of_same_kind(card, self.example)

    def left(self) -> int:
        return _total(self.rest)

    def has(self, place: int) -> bool:
        return holds(self.rest[place // PLACES], place % PLACES)

    def place_of(self, card: int, is_in: bool) -> int:
        """The first place for such a card that is filled, or that is not. -1 if there is none."""
        place, end = 0, len(self.cards)
        while place < end:
            middle = (place + end) // 2
            place, end = (middle + 1, end) if self.cards[middle] < card else (place, middle)
        while place < len(self.cards) and self.cards[place] == card:
            if self.has(place) == is_in:
                return place
            place += 1
        return -1

    def copies(self, card: int) -> int:
        place, copies = self.place_of(card, True), 0
        while 0 <= place < len(self.cards) and self.cards[place] == card:
            place, copies = place + 1, copies + self.has(place)
        return copies

    def choose(self, chance: Rng, place: int, size: int) -> int:
        left = self.left()
        if not left:
            fault(EMPTY)
        index, bit = _locate(self.rest, chance.integers(left))
        return int(self.cards[index * PLACES + bit])

    def take(self, card: int) -> int:
        place = self.place_of(card, True)
        if place >= 0 and not self.is_endless:
            self.rest[place // PLACES] ^= only(place % PLACES)
        return self.as_drawn(card)

    def choose_set(self, number: int, chance: Rng) -> int:
        fault(NO_SETS, number)
        return 0

    def take_set(self, cards: int) -> None:
        pass

    def put_back(self, card: int) -> None:
        place = self.place_of(card, self.is_endless)
        if place < 0:
            fault(NOT_OUT, card)
        self.rest[place // PLACES] |= only(place % PLACES)

    def listed(self) -> list[int]:
        return [int(self.cards[place]) for place in range(len(self.cards)) if self.has(place)]


Pack = OnePack | SeveralPacks | ListedPack


def new_pack(declared: Declared, packs: int) -> Pack:
    """So many packs of these cards, for one thread to deal from."""
    size, is_endless = max(packs, 1), packs == INFINITE
    if isinstance(declared, int):
        if packs == 1 or not declared:
            return OnePack(declared, np.zeros(2, np.int64))
        return SeveralPacks(declared, np.zeros(size, np.int64), is_endless)
    cards = np.repeat(np.array(declared, np.int64), size)
    whole = [only(min(len(cards) - start, PLACES)) - 1 for start in range(0, len(cards), PLACES)]
    rest, example = np.zeros(len(whole), np.int64), example_of(declared)
    return ListedPack(cards, np.array(whole, np.int64), rest, is_endless, example)


def example_of(declared: Declared) -> int:
    """A card of the class that they are drawn as."""
    cards = cards_of(declared)
    return cards[0] if len(set(map(type, cards))) == 1 and isinstance(cards[0], IntEnum) else 0


def without(declared: Declared, packs: int, removed: Sequence[int]) -> tuple[Declared, int]:
    """So many packs less these cards, as one."""
    if isinstance(declared, int) and packs == 1:
        return declared & ~sum(map(only, removed)), 1
    left = Counter(list(cards_of(declared)) * packs) - Counter(removed)
    return tuple(sorted(left.elements())), 1


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _copies_in(given: Any) -> list[tuple[Any, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    if isinstance(given, str) or not isinstance(given, Collection):
        raise CardsimError("it must be a set of cards, a list of them, or a mapping to their copies")
    if len(given) > MOST_CARDS:
        raise CardsimError(f"it has {len(given):,} cards, and may have 1 to {MOST_CARDS:,}")
    return [(card, 1) for card in given]


def read_pack(given: Any) -> Declared:
    """What `Game(pack=)` was given, in one form. An error's text is the end of a sentence."""
    if isinstance(given, int):
        if given & ~(PACK | ACE_LOW_PACK | only(JOKER)):
            raise CardsimError("it must be a set of cards, such as pack_of(range(7, 15)), or a list")
        return int(given)
    copies = _copies_in(given)
    for card, number in copies:
        if not (_is_whole(card) and abs(card) < LARGEST_CARD):
            raise CardsimError(
                f"a card is a whole number below 2**31 or an IntEnum's member, not {card!r:.40}"
            )
        if not (_is_whole(number) and number >= 0):
            raise CardsimError(f"it cannot have {number!r:.40} copies of {spell(card)}")
    if not 1 <= (size := sum(number for _, number in copies)) <= MOST_CARDS:
        raise CardsimError(f"it has {size:,} cards, and may have 1 to {MOST_CARDS:,}")
    cards = sorted(
        card if isinstance(card, int) else int(card) for card, number in copies for _ in range(number)
    )
    meanings = {(int(card), card.name if isinstance(card, IntEnum) else "") for card in cards}
    for number, times in Counter(number for number, _ in meanings).items():
        if times > 1:
            raise CardsimError(f"two different cards are both the number {number}")
    return tuple(cards)


def cards_of(declared: Declared) -> Sequence[int]:
    """Every card of one pack, in order."""
    return cards_in(declared) if isinstance(declared, int) else declared


def are_playing_cards(declared: Declared) -> bool:
    """Whether its plain numbers are: they say so, or are the same suits of each of some ranks."""
    if isinstance(declared, int) or any(isinstance(card, Card) for card in declared):
        return True
    numbers = {card for card in declared if not isinstance(card, IntEnum)}
    ranks, suits = {card >> 2 for card in numbers}, {card & 3 for card in numbers}
    return len(numbers) == len(ranks) * len(suits) > 2 and all(holds(PACK | ACE_LOW_PACK, n) for n in numbers)


def namer(declared: Declared) -> Callable[[int], str]:
    """What gives a card's name: its member's, a playing card's, or else its number."""
    members = {int(card): spell(card) for card in cards_of(declared) if isinstance(card, IntEnum)}
    plain: Callable[[int], str] = card_name if are_playing_cards(declared) else str
    return lambda card: members.get(int(card)) or plain(int(card))
