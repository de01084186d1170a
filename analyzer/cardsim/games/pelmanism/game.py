"""Pelmanism: the cards lie face down, and each player in turn looks for a pair. The most pairs win.

Cards count from 0, pack after pack. Two cards of one *kind* are a pair, and a *position* is where one lies.
"""

from collections.abc import Mapping
from math import ceil, lcm, sqrt
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from cardsim import Game, Measure, Rules, Table, key, narrator
from cardsim.cards import DIAMONDS, HEARTS, KING, LOW_ACE, card_name, cards_in, pack_of, rank_of, suit_of
from cardsim.games.pelmanism.sightings import (
    NOWHERE,
    TAKEN,
    Sightings,
    first_unseen,
    forget_all,
    known_pair,
    note_card,
    note_pair,
    partner,
    sightings_of,
)
from cardsim.scenes import Scene, Spread, glimpse, seat_label, set_scene

Ints = NDArray[np.int64]

PACK = cards_in(pack_of(range(LOW_ACE, KING + 1)))
MOST_CARDS = 162  # three packs, with their jokers

# Short for "turn the last turn's two cards again, and keep on for as long as everybody else does". When all
# have said so the stalemate is certain, and its thousands of turns are counted without being played.
STALL = 1000


class PelmanismRules(Rules):
    """The rules of Pelmanism."""

    players: int = key(2, "1–12", "How many play. One plays to clear the table in few turns.", ge=1, le=12)
    decks: int = key(1, "1–3", "How many packs are laid out.", ge=1, le=3)
    jokers: bool = key(True, "yes, no", "Whether each pack has two jokers, which pair with each other.")
    match: Literal["rank", "colour"] = key(
        "rank", "rank, colour", "What the cards of a pair share: their rank, or their rank and colour."
    )
    pairs: Annotated[int, Field(ge=1, le=MOST_CARDS // 2)] | Literal["none"] = key(
        "none",
        "1–81, none",
        "Lay out this many pairs of pictures. Then decks, jokers and match do not apply.",
    )
    stalemate: int = key(
        10_000, "1–1000000", "The game ends after this many turns in a row take no pair.", ge=1, le=10**6
    )


def kinds_of_cards(rules: PelmanismRules) -> list[int]:
    """Each card's kind. Kinds count from 0."""
    if rules.pairs != "none":
        return [picture for picture in range(rules.pairs) for _ in range(2)]
    kinds = [rank_of(card) - LOW_ACE for card in PACK]
    if rules.match == "colour":  # the red cards are 13 more kinds
        kinds = [
            kind + 13 if suit_of(card) in (DIAMONDS, HEARTS) else kind
            for card, kind in zip(PACK, kinds, strict=True)
        ]
    if rules.jokers:
        kinds += [max(kinds) + 1] * 2
    return kinds * rules.decks


def kind_sizes(rules: PelmanismRules) -> list[int]:
    """How many cards there are of each kind."""
    kinds = kinds_of_cards(rules)
    return [kinds.count(kind) for kind in range(max(kinds) + 1)]


class Layout(NamedTuple):
    """All that has been shown. How much of it to remember is up to the strategy. Answer with a position.

    Positions count from 0. Two cards of one *kind* are a pair, and kinds also count from 0.
    """

    first: int  # the position that is face up, or NOWHERE if this is the first card of the turn
    match: int  # a seen card that pairs with `first`, or before that with another seen card; or NOWHERE
    fresh: int  # the first position that has never been turned, or NOWHERE
    turn: int  # how many turns have been finished, by all players
    misses: int  # how many of the latest took no pair. After a miss, STALL may stand for a whole turn
    lead: int  # your pairs, less those of whoever else has most
    kinds: Ints  # by position: the kind that was seen there, or UNSEEN, or TAKEN
    when: Ints  # by position: how many cards had been turned before it last was, or UNSEEN
    unseen: Ints  # by kind: how many cards have never been turned


def is_face_down(layout: Layout, position: int) -> bool:
    """Any card that is still on the table may be turned, seen or not."""
    return 0 <= position < len(layout.kinds) and layout.kinds[position] != TAKEN and position != layout.first


def is_legal(layout: Layout, answer: int) -> bool:
    """A card that is face down, or to stall."""
    return layout.first == NOWHERE and layout.misses > 0 if answer == STALL else is_face_down(layout, answer)


def moves(layout: Layout) -> list[int]:
    """The positions that may be turned, and STALL if it is allowed."""
    return [each for each in [*range(len(layout.kinds)), STALL] if is_legal(layout, each)]


def has_rivals(rules: PelmanismRules) -> bool:
    """One who plays alone aims to need few turns."""
    return rules.players > 1


def result_measure(rules: PelmanismRules) -> Measure:
    """A win is kept in parts such that any number of winners can share it."""
    if has_rivals(rules):
        return Measure("win", "Games won", lcm(*range(1, rules.players + 1)), percent=True)
    return Measure("turns", "Turns")


def seat_numbers(rules: PelmanismRules) -> range:
    """The seats as players number them."""
    return range(1, rules.players + 1)


GAME = Game(
    "pelmanism",
    PelmanismRules,
    pack=0,  # its cards may be pictures, so it lays them out itself
    result=result_measure,
    higher_is_better=has_rivals,
    par=lambda rules: 1 / rules.players if has_rivals(rules) else None,
    unit="game",
    default_n=50_000,
    default_strategy="crafty:fight=yes",
    most_decisions=lambda rules: MOST_CARDS * rules.stalemate,  # two a turn, and so many turns for each pair
)
TURN = GAME.decision(
    "turn",
    Layout,
    question="Which card do you turn up?",
    moves=moves,
    legal=is_legal,
    names={"stall": STALL},
)

PAIRS = GAME.measure("pairs_taken")
STALEMATE = GAME.measure("stalemates", percent=True)
STARTER_LEAD = GAME.measure(
    "starter_lead",
    "Starter's lead in pairs",
    scale=lambda rules: rules.players - 1,
    signed=True,
    when=has_rivals,
)
TURNS = GAME.measure("game_turns", "Turns, with those of a stalemate", detail=True, when=has_rivals)
WIN_BY_SEAT = GAME.breakdown("win_by_seat", seat_numbers, rows_are="Seat", when=has_rivals)
PAIRS_BY_SEAT = GAME.breakdown("pairs_by_seat", seat_numbers, rows_are="Seat", of=PAIRS, when=has_rivals)


class Setup(NamedTuple):
    """The rules, and room for one game."""

    players: int
    stalemate: int
    pack_size: int  # or 0, for pictures
    kind_of: Ints  # by card
    cards: Ints  # by position
    pairs: Ints  # by seat
    seen: Sightings


@GAME.prepare
def prepare(rules: PelmanismRules) -> Setup:
    """What `play` is given in place of the rules."""
    kinds = kinds_of_cards(rules)
    return Setup(
        players=rules.players,
        stalemate=rules.stalemate,
        pack_size=len(kinds) // rules.decks if rules.pairs == "none" else 0,
        kind_of=np.array(kinds, np.int64),
        cards=np.zeros(len(kinds), np.int64),
        pairs=np.zeros(rules.players, np.int64),
        seen=sightings_of(kind_sizes(rules)),
    )


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Take turns until the table is clear, or nobody will clear it."""
    lay_out(setup, table)
    seen, left = setup.seen, len(setup.cards)
    seat = turn = lead = first = second = 0
    misses = stalls = 0  # in a row
    while left and misses < setup.stalemate and stalls < setup.players:
        answer = TURN.ask(table, seat, layout_of(seen, NOWHERE, known_pair(seen), turn, misses, lead))
        if answer == STALL:  # the last turn's two cards again
            stalls += 1
        else:
            first, stalls = answer, 0
        turn_up(setup, table, first, 2 * turn)
        if answer != STALL:
            second = TURN.ask(table, seat, layout_of(seen, first, partner(seen, first), turn, misses, lead))
        turn_up(setup, table, second, 2 * turn + 1)
        tell_turn(setup, table, seat, first, second, misses)

        turn += 1
        if seen.kinds[first] == seen.kinds[second]:  # a pair earns another turn
            note_pair(seen, first, second)
            setup.pairs[seat] += 1
            left, misses, lead = left - 2, 0, lead + 1
        else:
            seat = seat + 1 if seat + 1 < setup.players else 0
            misses, lead = misses + 1, lead_of(setup.pairs, seat)

    if left:
        turn += setup.stalemate - misses  # any turns that everybody has promised to waste
    tell_ending(setup, table, turn, left)
    settle(setup, table, turn, left)


def lay_out(setup: Setup, table: Table) -> None:
    """Shuffle the cards, and spread them face down."""
    for position, card in enumerate(table.shuffled(range(len(setup.cards)))):
        setup.cards[position] = card
    for seat in range(setup.players):
        setup.pairs[seat] = 0
    forget_all(setup.seen)
    tell_layout(setup, table)


def turn_up(setup: Setup, table: Table, position: int, turned_before: int) -> None:
    """Show a card to everybody."""
    card = setup.cards[position]
    table.show(card)
    note_card(setup.seen, position, setup.kind_of[card], turned_before)


def layout_of(seen: Sightings, first: int, match: int, turn: int, misses: int, lead: int) -> Layout:
    """What the player to move can see."""
    return Layout(first, match, first_unseen(seen), turn, misses, lead, seen.kinds, seen.when, seen.unseen)


def lead_of(pairs: Ints, seat: int) -> int:
    """This seat's pairs, less those of whoever else has most."""
    most = 0
    for other in range(len(pairs)):
        if other != seat:
            most = max(most, pairs[other])
    return int(pairs[seat] - most)


def share_of_win(pairs: Ints, seat: int) -> float:
    """The most pairs win, and those who tie share the win."""
    level = 0
    for other in range(len(pairs)):
        level += pairs[other] == pairs[seat]
    return 1 / level if lead_of(pairs, seat) >= 0 else 0.0


def settle(setup: Setup, table: Table, turns: int, left: int) -> None:
    """Score the game as it stands."""
    pairs, you = setup.pairs, table.you
    PAIRS.record(table, pairs[you])
    STALEMATE.record(table, left > 0)
    if setup.players == 1:
        table.score(0, turns)
        return
    for seat in range(setup.players):
        table.score(seat, share_of_win(pairs, seat))
    TURNS.record(table, turns)
    WIN_BY_SEAT.record(table, share_of_win(pairs, you), you)
    PAIRS_BY_SEAT.record(table, pairs[you], you)
    STARTER_LEAD.record(table, pairs[0] - (pairs.sum() - pairs[0]) / (setup.players - 1))


# What `--show` and `cardsim play` say. None of it is compiled.

MISSES_TOLD = 30  # in a row: a stalemate would otherwise fill the screen


def name_of(setup: Setup, card: int) -> str:
    """Such as 'Q♠', 'joker' or 'picture 7'."""
    if not setup.pack_size:
        return f"picture {setup.kind_of[card] + 1}"
    index = card % setup.pack_size
    return card_name(PACK[index]) if index < len(PACK) else "joker"


def spread(kinds: Ints, faces: Mapping[int, str]) -> Spread:
    """The cards in rows: a position where one is face down, and a gap where it has been taken."""
    cells = [faces.get(place, "·" if kind == TAKEN else str(place)) for place, kind in enumerate(kinds)]
    across = ceil(sqrt(1.5 * len(cells)))  # so a pack with jokers makes six rows of nine
    return Spread([cells[start : start + across] for start in range(0, len(cells), across)])


def scene_of(setup: Setup, you: int, *face_up: int) -> Scene:
    """The table, with these positions turned up."""
    faces = {
        each: name_of(setup, setup.cards[each]).replace("picture ", "#")
        for each in face_up
        if each != NOWHERE
    }
    pairs = (
        f"{seat_label(seat, seat == you and 'you').lower()} has {won}" for seat, won in enumerate(setup.pairs)
    )
    return [spread(setup.seen.kinds, faces), f"Pairs: {', '.join(pairs)}."]


@narrator
def tell_layout(setup: Setup, table: Table) -> None:
    """A person sees the table at each of their turns."""
    set_scene(lambda decision, layout: scene_of(setup, table.you, layout.first))


@narrator
def tell_turn(setup: Setup, table: Table, seat: int, first: int, second: int, misses: int) -> None:
    """The two cards, and whether they pair."""
    both = " and ".join(f"{name_of(setup, setup.cards[each])} at {each}" for each in (first, second))
    scene = scene_of(setup, table.you, first, second)
    if setup.seen.kinds[first] == setup.seen.kinds[second]:
        said = "{:Seat} turns {}: a pair, making {}."
        glimpse(scene, said, said, seat, both, setup.pairs[seat] + 1)
    elif misses < MISSES_TOLD:
        glimpse(scene, "{:Seat} turns two cards, and turns them back.", "{:Seat} turns {}.", seat, both)
    elif misses > MISSES_TOLD and seat == table.you:
        table.announce_in_play("{:Seat} turns {}.", seat, both)
    elif misses == MISSES_TOLD:
        table.announce("More turns go by without a pair.")


@narrator
def tell_ending(setup: Setup, table: Table, turns: int, left: int) -> None:
    """How the game ended."""
    ending = f"Stalemate, with {left} cards left," if left else "The table is clear"
    pairs = ", ".join(map(str, setup.pairs))
    table.announce("{} after {:,} turns. Pairs by seat: {}.", ending, turns, pairs)
