"""Which card beats which."""

import numpy as np

from cardsim.model.cards import CLUBS, JACK, KING, QUEEN, make_card, only, rank_of, suit_of

DEVIL = 7
NAMES = {
    JACK: "Karnoeffel",
    DEVIL: "Devil",
    6: "Pope",
    2: "Emperor",
    3: "Over-taker",
    4: "Under-taker",
    5: "Suit-taker",
}

# From the weakest card that can win to the strongest: a rank, and whether of the chosen suit or the suit led.
_LED, _CHOSEN, _CHOSEN_AND_LED = range(3)
_ORDER = (
    *((rank, _LED) for rank in range(2, 11)),
    (5, _CHOSEN),
    (JACK, _LED),
    (4, _CHOSEN),
    (QUEEN, _LED),
    (3, _CHOSEN),
    (KING, _LED),
    (2, _CHOSEN),
    (6, _CHOSEN),
    (DEVIL, _CHOSEN_AND_LED),
    (JACK, _CHOSEN),
)


def _places(kind: int) -> list[int]:
    """Each rank's place in the order, from 1, or 0 if it has none."""
    return [_ORDER.index((rank, kind)) + 1 if (rank, kind) in _ORDER else 0 for rank in range(16)]


def _above(kind: int) -> list[int]:
    """For each place, the clubs whose ranks stand above it."""
    places = range(len(_ORDER) + 1)
    return [
        sum(only(make_card(rank, CLUBS)) for rank, its in _ORDER[place:] if its == kind) for place in places
    ]


_PLAIN_PLACE, _TRUMP_PLACE = (np.array(_places(kind), np.int64) for kind in (_LED, _CHOSEN))
_PLAIN_ABOVE, _TRUMPS_ABOVE = (np.array(_above(kind), np.int64) for kind in (_LED, _CHOSEN))
_DEVIL_PLACE = _places(_CHOSEN_AND_LED)[DEVIL]
_TRUMP_CLUBS = _above(_CHOSEN)[0]


def trumps(chosen: int) -> int:
    """The six cards that can win a trick of another suit. The Devil is not one: it must be led."""
    return _TRUMP_CLUBS << chosen


def beaters(chosen: int, led: int, card: int) -> int:
    """The cards that would beat this one, played after it to a trick to which `led` was led."""
    rank, suit = rank_of(card) & 15, suit_of(card)
    place = max(
        _PLAIN_PLACE[rank] * (suit == suit_of(led)),
        _TRUMP_PLACE[rank] * (suit == chosen),
        _DEVIL_PLACE * ((card == led) & (card == make_card(DEVIL, chosen))),
    )
    return int(_PLAIN_ABOVE[place] << suit_of(led) | _TRUMPS_ABOVE[place] << chosen)
