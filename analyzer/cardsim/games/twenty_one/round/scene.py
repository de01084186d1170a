"""The table as `play` shows it: every hand, with only the cards that the person could see."""

from collections.abc import Collection, Iterator
from typing import Any

from cardsim.games.twenty_one.round.graph import STAKED
from cardsim.games.twenty_one.round.setup import (
    BANKERS_HAND,
    DRAWS,
    FACE_DOWN,
    FIRST_STAKE,
    HANDS,
    HOLDER,
    KITTY,
    MOST_HANDS,
    NODE,
    SEAT,
    SHOT,
    SIZE,
    Setup,
    at,
    rank_of,
)
from cardsim.games.twenty_one.views import draw_of
from cardsim.games.twenty_one.vocabulary import vocabulary
from cardsim.model import scene
from cardsim.model.blocks import Listing
from cardsim.model.cards import RANK_NAMES
from cardsim.model.decision import Decision


def _cards(setup: Setup, hand: int, is_ours: bool, shows_first: bool) -> str:
    hands, size = setup.hands, int(setup.hands[hand, SIZE])

    def is_seen(place: int) -> bool:
        was_twisted = place >= 2 and draw_of(int(hands[hand, DRAWS]), size - 1 - place) > 0
        return is_ours or not hands[hand, FACE_DOWN] or was_twisted or (shows_first and not place)

    names = (
        RANK_NAMES[rank_of(hands, hand, each)] if is_seen(each) else scene.FACE_DOWN for each in range(size)
    )
    return " ".join(names)


def _stake(setup: Setup, first: int, hand: int, is_over: bool, view: Any) -> str:
    """A hand in play has not yet been given its last node, but the view of it has its stake."""
    bought = at(setup.tables.nodes, setup.hands[hand, NODE], STAKED) if is_over else 1
    stakes = getattr(view, "stake", getattr(view, "bets", 1)) if view else bought
    shot = f", and shoots {setup.hands[hand, SHOT]}" if setup.law.kitty and setup.hands[hand, SHOT] else ""
    return f"{setup.hands[first, FIRST_STAKE] * max(stakes, 1)}{shot}"


def _rows(setup: Setup, ours: Collection[int], latest: int, is_dealt: bool, view: Any) -> Iterator[list[str]]:
    hands = setup.hands
    for first in range(0, setup.law.players * MOST_HANDS if is_dealt else latest + 1, MOST_HANDS):
        seat, is_split = int(hands[first, SEAT]), bool(hands[first, HANDS] > 1)
        for hand in range(first, first + hands[first, HANDS]):
            name = scene.seat_label(seat, seat in ours and "you", is_split and f"hand {hand - first + 1}")
            if first <= latest < hand:  # a split card that waits for its turn
                yield [name, RANK_NAMES[rank_of(hands, first, 0)], str(hands[first, FIRST_STAKE])]
                continue
            is_in_play = is_dealt and hand == latest and seat in ours
            is_over = is_dealt and hand <= latest and not is_in_play
            stake = _stake(setup, first, hand, is_over, getattr(view, "hand", view) if is_in_play else None)
            yield [name, _cards(setup, hand, seat in ours, is_split), stake]


def table_scene(
    setup: Setup, ours: Collection[int], latest: int, is_dealt: bool, decision: Decision, view: Any
) -> scene.Scene:
    """`latest` is the hand that last had a turn. Until the round `is_dealt`, later ones are stale."""
    law, words, holder = setup.law, vocabulary(setup.law.is_casino), int(setup.bank[HOLDER])
    rows = list(_rows(setup, ours, latest, is_dealt, view))
    if is_dealt:
        name = words.bank.capitalize() + " (you)" * (holder in ours)
        name = scene.seat_label(holder, holder in ours and "you", words.bank) if law.bank_passes else name
        rows.insert(0, [name, _cards(setup, BANKERS_HAND, holder in ours, law.banker_shows), ""])
    kitty = [f"The kitty holds {setup.bank[KITTY]}."] if law.kitty else []
    own = decision.picture(view) if decision.picture else []
    return [Listing(["", "Cards", words.stake.capitalize()], rows), *kitty, *own]
