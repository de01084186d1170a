"""One deal of Black Maria, or a match of them."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.black_maria import game
from cardsim.games.black_maria.game import BAND, GAME, PASS, PLAY, deal_of
from cardsim.games.black_maria.law import after, exchange, final_penalty, opening, take, turn_of
from cardsim.games.black_maria.rules import MOST_DEALS, BlackMariaRules
from cardsim.games.black_maria.views import (
    ACE_OF_SPADES,
    KING_OF_SPADES,
    QUEEN_OF_SPADES,
    Deal,
    Passing,
    penalty,
    receiver,
)
from cardsim.games.tricks.hands import HAND, PASSED, RECEIVED, WORLD
from cardsim.games.tricks.trick import Trick, score_of
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import SPADES, Cards, holds, of_suit
from cardsim.model.story import announce, announce_in_play, tell, whisper
from cardsim.model.table import TRIAL, Table

fill_trick = asker(PLAY, turn_of, after)


# The facts that a question about the middle of a game may give. Each seat's score follows them.
DEALS_BEFORE, HAS_PASSED, YOU_PASSED, YOU_RECEIVED, SCORES = range(5)


class Setup(NamedTuple):
    """The rules, and working space."""

    deal: Deal
    pass_cards: int
    pass_steps: Ints
    world: Ints
    history: Ints
    scores: Ints  # by seat


@GAME.prepare
def prepare(rules: BlackMariaRules) -> Setup:
    """A new setup."""
    world, history, scores = (np.zeros(size, np.int64) for size in (WORLD, 52, 6))
    return Setup(
        deal_of(rules), rules.pass_cards, np.array(rules.pass_steps, np.int64), world, history, scores
    )


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """One deal, or deal after deal until somebody reaches the score that ends a match."""
    match_to, deals = setup.deal.match_to, 0
    number = table.given(DEALS_BEFORE, 0 if match_to else table.state[TRIAL])  # single deals rotate too
    for seat in range(table.seats):
        setup.scores[seat] = table.given(SCORES + seat, 0)
    while True:
        play_deal(setup, table, next_deal(setup, number + deals), deals == 0)
        deals += 1
        if match_to == 0 or is_reached(setup, table) or deals == MOST_DEALS:
            break
        table.shuffle()
    if match_to:
        settle_match(setup, table, deals)
    else:
        settle_deal(setup, table)


def is_reached(setup: Setup, table: Table) -> bool:
    """Whether somebody has the score that ends a match."""
    found = False
    for seat in range(table.seats):
        found |= setup.scores[seat] >= setup.deal.match_to
    return found


def next_deal(setup: Setup, number: int) -> Deal:
    """The rules of the deal that has so many before it."""
    first, scores = setup.deal, setup.scores
    return Deal(
        first.players,
        first.pack,
        first.penalties,
        first.queen,
        first.king,
        first.ace,
        setup.pass_steps[number % len(setup.pass_steps)],
        first.lowest_club_opens,
        first.clean_first_trick,
        first.break_hearts,
        first.moon,
        first.jack,
        first.no_tricks,
        first.match_to,
        number % first.players if first.match_to else 0,
        (scores[0], scores[1], scores[2], scores[3], scores[4], scores[5]),
    )


def play_deal(setup: Setup, table: Table, deal: Deal, is_first: bool) -> None:
    """Deal, pass, play, and add to the scores."""
    size = count(deal.pack) // table.seats
    for seat in range(table.seats):
        hand = setup.world[HAND + seat] = table.deal_set(seat, size)
        setup.world[PASSED + seat] = setup.world[RECEIVED + seat] = 0
        whisper(seat, "{:Seat} is dealt {:cards}.", seat, hand)
    if is_first and table.given(HAS_PASSED, 0):
        setup.world[PASSED + table.you] = table.given(YOU_PASSED, 0)
        setup.world[RECEIVED + table.you] = table.given(YOU_RECEIVED, 0)
    elif setup.pass_cards and deal.pass_step:
        pass_cards(setup, table, deal)
    trick, takers = opening(deal, setup.world), 0  # each spade's taker: a seat, shifted to the card's bit
    while trick.played != deal.pack:
        trick = fill_trick(setup, table, deal, trick)
        tell_trick(trick, setup.history, penalty(deal, trick.cards))
        takers += of_suit(trick.cards, SPADES) * trick.winner
        trick = take(deal, trick)
    for seat in range(table.seats):
        points = final_penalty(deal, trick, seat)
        setup.scores[seat] += points
        announce("{:Seat} takes {} in penalties and scores {}.", seat, score_of(trick, seat), points)
    tell_scores(deal, setup.scores)
    record_deal(deal, table, trick)
    record_spades(deal, table, takers, final_penalty(deal, trick, table.you))


def pass_cards(setup: Setup, table: Table, deal: Deal) -> None:
    """Everybody chooses before anybody receives."""
    for seat in range(table.seats):
        passing = Passing(Cards(setup.world[HAND + seat]), setup.pass_cards, seat, deal)
        cards = setup.world[PASSED + seat] = PASS.ask(table, seat, passing)
        tell("{:Seat} passes {:cards} to {:seat}.", seat, cards, receiver(deal, seat))
    exchange(deal, setup.world)
    announce_in_play("You are passed {:cards}.", setup.world[RECEIVED + table.you])


@narrator
def tell_scores(deal: Deal, scores: Ints) -> None:
    """How a match stands."""
    if deal.match_to:
        announce("The scores, by seat: {}.", ", ".join(map(str, scores[: deal.players])))


def share_of_win(scores: Ints, table: Table) -> float:
    """The fewest points win, and those who tie share the win."""
    better = equal = 0
    for seat in range(table.seats):
        better, equal = (
            better + (scores[seat] < scores[table.you]),
            equal + (scores[seat] == scores[table.you]),
        )
    return (better == 0) / equal


def settle_deal(setup: Setup, table: Table) -> None:
    """The Result of a single deal is your penalty."""
    result, share = setup.scores[table.you], share_of_win(setup.scores, table)
    table.score(table.you, result)
    game.WIN.record(table, share)
    game.BY_SEAT.record(table, result, table.you)
    game.SPREAD.record(table, share, (max(result, 0) + BAND - 1) // BAND)


def settle_match(setup: Setup, table: Table, deals: int) -> None:
    """The Result of a match is your share of the win."""
    share = share_of_win(setup.scores, table)
    table.score(table.you, share)
    game.BY_SEAT.record(table, share, table.you)
    game.DEALS.record(table, deals)
    game.CUT_SHORT.record(table, not is_reached(setup, table))


def record_deal(deal: Deal, table: Table, trick: Trick) -> None:
    """Record how a deal went for you."""
    game.PENALTY.record(table, final_penalty(deal, trick, table.you))
    game.MOON.record(table, score_of(trick, table.you) == penalty(deal, deal.pack))
    game.TAKES_JACK.record(table, holds(trick.prized, table.you))
    game.NO_TRICK.record(table, not holds(trick.takers, table.you))


def record_spades(deal: Deal, table: Table, takers: int, result: int) -> None:
    """Record who took each spade that has a penalty."""
    game.TAKES_QUEEN.record(table, takers >> QUEEN_OF_SPADES & 7 == table.you)
    game.TAKES_KING.record(table, takers >> KING_OF_SPADES & 7 == table.you)
    game.TAKES_ACE.record(table, takers >> ACE_OF_SPADES & 7 == table.you)
    first_row = 0
    for spade in (QUEEN_OF_SPADES, KING_OF_SPADES, ACE_OF_SPADES):
        if holds(deal.penalties, spade):
            taker = takers >> spade & 7
            to_the_left = taker - table.you + table.seats * (taker < table.you)
            game.TAKERS.record(table, result, first_row + to_the_left)
            first_row += table.seats
