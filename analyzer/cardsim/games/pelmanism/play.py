"""One whole game of Pelmanism."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.pelmanism.game import (
    GAME,
    PAIRS,
    PAIRS_BY_SEAT,
    STALEMATE,
    STARTER_LEAD,
    TURN,
    TURNS,
    WIN_BY_SEAT,
)
from cardsim.games.pelmanism.rules import PelmanismRules, cards_of, kind_sizes
from cardsim.games.pelmanism.sightings import (
    Sightings,
    first_unseen,
    forget_all,
    known_pair,
    partner,
    show,
    sightings_of,
    take,
)
from cardsim.games.pelmanism.views import NOWHERE, STALL, Layout
from cardsim.model.story import announce, announce_in_play
from cardsim.model.table import NOBODY, Table, dealt

MISSES_TOLD = 30  # in a row: a stalemate would otherwise fill the screen


class Setup(NamedTuple):
    """The rules, and working space."""

    players: int
    stalemate: int
    kind_of: Ints  # by card
    sizes: Ints  # by kind
    names: Ints  # [card, letter], for `--show`
    cards: Ints  # by position
    pairs: Ints  # by seat
    seen: Sightings


@GAME.prepare
def prepare(rules: PelmanismRules) -> Setup:
    """A new setup."""
    (names, kinds), sizes = zip(*cards_of(rules), strict=True), kind_sizes(rules)
    return Setup(
        players=rules.players,
        stalemate=rules.stalemate,
        kind_of=np.array(kinds, np.int64),
        sizes=np.array(sizes, np.int64),
        names=np.array(names, "U16").view(np.int64).reshape(len(names), -1),
        cards=np.zeros(len(kinds), np.int64),
        pairs=np.zeros(rules.players, np.int64),
        seen=sightings_of(sizes),
    )


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Take turns until the table is clear, or nobody will clear it."""
    lay_out(setup, table)
    seen, left = setup.seen, len(setup.cards)
    seat = turn = misses = stalls = lead = first = second = 0
    while left and misses < setup.stalemate and stalls < setup.players:
        answer = TURN.ask(table, seat, layout_of(seen, NOWHERE, known_pair(seen), turn, misses, lead))
        stalls = stalls + 1 if answer == STALL else 0
        first = natural(first if stalls else answer)
        show(seen, first, kind_at(setup, first), 2 * turn)
        if not stalls:
            tell_first(setup, table, seat, first)
            second = TURN.ask(table, seat, layout_of(seen, first, partner(seen, first), turn, misses, lead))
        show(seen, second, kind_at(setup, second), 2 * turn + 1)

        tell_turn(setup, seat, first, second, misses)
        turn += 1
        if seen.kinds[first] == seen.kinds[second]:
            take(seen, first, second)
            setup.pairs[seat] += 1
            left, misses, lead = left - 2, 0, lead + 1
        else:
            seat = seat + 1 if seat + 1 < setup.players else 0
            misses, lead = misses + 1, lead_of(setup.pairs, seat)

    if left:
        turn += setup.stalemate - misses  # any turns that everybody has promised to waste
    tell_ending(setup, turn, left)
    settle(setup, table, turn, left)


def kind_at(setup: Setup, position: int) -> int:
    """The kind of the card that lies there."""
    return int(setup.kind_of[natural(setup.cards[natural(position)])])


def layout_of(seen: Sightings, first: int, match: int, turn: int, misses: int, lead: int) -> Layout:
    """What the player to move can see."""
    return Layout(first, match, first_unseen(seen), turn, misses, lead, seen.kinds, seen.when, seen.unseen)


def lay_out(setup: Setup, table: Table) -> None:
    """Shuffle: each card in turn takes a place among those laid, and any card there moves to the end."""
    for card in range(len(setup.cards)):
        position = natural(table.chance.integers(card + 1))
        setup.cards[card] = setup.cards[position]
        setup.cards[position] = card
    for position in range(len(setup.cards) if table.is_watched else 0):
        setup.cards[position] = dealt(table, setup.cards[position], NOBODY)
    for seat in range(setup.players):
        setup.pairs[seat] = 0
    forget_all(setup.seen, setup.sizes)


def lead_of(pairs: Ints, seat: int) -> int:
    """This seat's pairs, less those of whoever else has most."""
    most = 0
    for other in range(len(pairs)):
        most = max(most, pairs[other] * (other != seat))
    return int(pairs[seat] - most)


def settle(setup: Setup, table: Table, turns: int, left: int) -> None:
    """Score the game as it stands."""
    pairs, ours = setup.pairs, setup.pairs[table.you]
    PAIRS.record(table, ours)
    STALEMATE.record(table, left > 0)
    if setup.players == 1:
        table.score(0, turns)
        return
    level = 0
    for seat in range(setup.players):
        level += pairs[seat] == ours
    share = (lead_of(pairs, table.you) >= 0) / level
    table.score(table.you, share)
    TURNS.record(table, turns)
    WIN_BY_SEAT.record(table, share, table.you)
    PAIRS_BY_SEAT.record(table, ours, table.you)
    others = (len(setup.cards) - left) // 2 - pairs[0]
    STARTER_LEAD.record(table, pairs[0] - others / (setup.players - 1))


@narrator
def tell_first(setup: Setup, table: Table, seat: int, first: int) -> None:
    """A person sees their first card before they choose the second."""
    if seat == table.you:
        announce_in_play("You turn {} at {}.", setup.names[setup.cards[first]].view("U16")[0], first)


@narrator
def tell_turn(setup: Setup, seat: int, first: int, second: int, misses: int) -> None:
    """The two cards, and whether they pair."""
    one, other = (f"{setup.names[setup.cards[at]].view('U16')[0]} at {at}" for at in (first, second))
    if setup.seen.kinds[first] == setup.seen.kinds[second]:
        announce("{:Seat} turns {} and {}: a pair, making {}.", seat, one, other, setup.pairs[seat] + 1)
    elif misses < MISSES_TOLD:
        announce("{:Seat} turns {} and {}.", seat, one, other)
    elif misses == MISSES_TOLD:
        announce("More turns go by without a pair.")


@narrator
def tell_ending(setup: Setup, turns: int, left: int) -> None:
    """How the game ended."""
    ending = f"Stalemate, with {left} cards left," if left else "The table is clear"
    announce("{} after {:,} turns. Pairs by seat: {}.", ending, turns, ", ".join(map(str, setup.pairs)))
