"""Pontoon at the table: a run of rounds in which the pack, the bank and the kitty carry over."""

from cardsim.games.twenty_one.decisions import PUT_UP
from cardsim.games.twenty_one.round import story
from cardsim.games.twenty_one.round.asking import place_of, side_of
from cardsim.games.twenty_one.round.bags import true_count
from cardsim.games.twenty_one.round.counts import MOST, count_of, note_count
from cardsim.games.twenty_one.round.graph import STANDING
from cardsim.games.twenty_one.round.holding import throw_in
from cardsim.games.twenty_one.round.measures import (
    AS_BANKER,
    AS_PUNTER,
    BY_HAND,
    FAIR_PRICE,
    MOST_COUNT,
    OUTCOME,
    PASSES,
    WAS_BANKING,
)
from cardsim.games.twenty_one.round.play import play_cards, record_punter, settle
from cardsim.games.twenty_one.round.setup import (
    ALL_ROUNDS,
    BANKERS_HAND,
    FIRST_STAKE,
    HANDS,
    HOLDER,
    KITTY,
    LAST_ROUND,
    MOST_HANDS,
    NODE,
    OPEN_SHOTS,
    ROUNDS_KEPT,
    SEAT,
    SHOT,
    Setup,
    Sitting,
    at,
)
from cardsim.games.twenty_one.round.shoe import DEALT, SEEN, shuffle
from cardsim.games.twenty_one.standings import BUST, PONTOON
from cardsim.games.twenty_one.views import Kitty
from cardsim.model.measure import RESULT
from cardsim.model.story import announce
from cardsim.model.table import Table, add_result, end_round, record_parts
from cardsim.model.tally import VALUE

NOBODY = -1


def _standing(setup: Setup, hand: int) -> int:
    return at(setup.tables.nodes, setup.hands[hand, NODE], STANDING)


def _settle_shots(setup: Setup, first: int, banker: int) -> tuple[int, int]:
    """The units that a punter's shoot bets win, and that they came to. A bust hand has paid already."""
    won = shot = 0
    for hand in range(first, first + setup.hands[first, HANDS]):
        standing, units = _standing(setup, hand), setup.hands[hand, SHOT]
        gain = units if standing > banker else -units
        if standing != BUST:
            setup.bank[KITTY] -= gain
        story.settles_shot(setup.hands, hand, gain)
        won, shot = won + gain, shot + units
    return won, shot


def _score(sitting: Sitting, table: Table, profit: int) -> None:
    add_result(table, profit)
    kept = sitting.setup.bank[ROUNDS_KEPT]
    if kept < len(sitting.history):
        sitting.history[kept] = profit
        sitting.setup.bank[ROUNDS_KEPT] += 1


def _settle_punter(sitting: Sitting, table: Table, first: int, banker: int, count_row: int) -> int:
    """A punter's profit, recorded if it is wanted."""
    setup, places = sitting.setup, sitting.places
    stake, scale = setup.hands[first, FIRST_STAKE], setup.law.scale
    seat = setup.hands[first, SEAT]
    measured = sitting.scores_everyone or side_of(setup.law, table, seat) == 1
    won, staked = settle(setup, table, first, banker, measured)
    shots_won, shot = _settle_shots(setup, first, banker) if setup.law.kitty else (0, 0)
    profit = int(stake * won + scale * shots_won)
    setup.profits[seat, LAST_ROUND] = profit
    setup.profits[seat, ALL_ROUNDS] += profit
    if measured:
        record_punter(setup, table, first, banker, profit, stake * staked + shot)
        if setup.law.spots == 1:
            _score(sitting, table, profit)
        if places.bank:
            record_parts(table, places.bank + AS_PUNTER, 0, profit, 1)
        is_own_play = stake > 0 or setup.tables.stand_ins.plays_alike[place_of(setup.law, table, seat)] != 0
        if places.true_count and is_own_play:
            record_parts(table, places.true_count, count_row, won, 1)
        if shot:
            record_parts(table, places.shoot, 0, shots_won, shot)
            record_parts(table, OUTCOME, places.shoot_row, scale * shots_won, 1)
    return profit


def _score_spots(sitting: Sitting, table: Table) -> None:
    """All of one player's seats make one result."""
    law, profit = sitting.setup.law, 0
    for spot in range(law.spots):
        profit += sitting.setup.profits[(table.you + spot) % law.players, LAST_ROUND]
    _score(sitting, table, profit)


def _record_banker(sitting: Sitting, table: Table, profit: int, passes: bool) -> None:
    places = sitting.places
    _score(sitting, table, profit)
    record_parts(table, places.bank + AS_BANKER, 0, profit, 1)
    record_parts(table, places.bank + PASSES, 0, passes, 1)
    record_parts(table, BY_HAND, sitting.setup.tables.row_of_kind[WAS_BANKING], profit, 1)
    record_parts(table, OUTCOME, places.banking_row, profit, 1)


def _next_banker(setup: Setup, banker: int) -> int:
    """The first punter on the banker's left whose pontoon won and did not come from a split."""
    if setup.law.bank_passes and (banker != PONTOON or setup.law.wins_pontoon_ties):
        for first in range(0, setup.law.players * MOST_HANDS, MOST_HANDS):
            if _standing(setup, first) == PONTOON and setup.hands[first, HANDS] == 1:
                return int(setup.hands[first, SEAT])
    return NOBODY


def _anybody_has_pontoon(setup: Setup, banker: int) -> bool:
    found = banker == PONTOON
    for first in range(0, setup.law.players * MOST_HANDS, MOST_HANDS):
        for hand in range(first, first + setup.hands[first, HANDS]):
            found |= _standing(setup, hand) == PONTOON
    return found


def _clear_table(setup: Setup, banker: int) -> None:
    """Shuffle if that is due. If not, put the hands under the pack in order of play, the banker's last."""
    law, shoe, hands = setup.law, setup.shoe, setup.hands
    if shoe.state[DEALT] >= law.cut or (shoe.keeps_order and _anybody_has_pontoon(setup, banker)):
        announce("The cards are shuffled.")
        shuffle(shoe)
        return
    for first in range(0, law.players * MOST_HANDS, MOST_HANDS):
        for hand in range(first, first + hands[first, HANDS]):
            if _standing(setup, hand) != BUST:
                throw_in(shoe, hands, hand)
    throw_in(shoe, hands, BANKERS_HAND)


def _count_row(sitting: Sitting) -> int:
    shoe = sitting.setup.shoe
    if sitting.has_own_rows:
        count = count_of(sitting.setup.tables.counters[1], shoe.state[SEEN])
    else:
        count = int(true_count(shoe.state[SEEN], shoe.packs, sitting.tags, sitting.tens))
    return min(max(count, -MOST_COUNT), MOST_COUNT) + MOST_COUNT


def _new_kitty(setup: Setup, table: Table) -> int:
    """What the banker puts up when the kitty is empty."""
    law = setup.law
    if law.most_kitty > law.kitty:
        return PUT_UP.ask(table, setup.bank[HOLDER], Kitty(law.kitty, law.most_kitty, law.players))
    return law.kitty


def _is_as_it_began(setup: Setup) -> bool:
    """Whether the pack is newly shuffled, the first banker has the bank, and the kitty is as it opens."""
    law, shoe, bank = setup.law, setup.shoe, setup.bank
    is_opening_kitty = bank[KITTY] == 0 or bank[KITTY] == law.kitty == law.most_kitty
    return bool(shoe.state[DEALT] == 0 and bank[HOLDER] == law.players and is_opening_kitty)


def play_sitting(sitting: Sitting, table: Table) -> None:
    """A sitting from a fresh shuffle. The last seat banks first.

    It ends only when the table is as it began. Cut off sooner, it would have too many early rounds.
    """
    setup = sitting.setup
    law, bank = setup.law, setup.bank
    shuffle(setup.shoe)
    bank[HOLDER], bank[KITTY] = law.players, 0
    setup.profits[:] = 0
    banked = passes = 0
    for number in range(law.rounds + sitting.overtime):
        if number >= law.rounds and _is_as_it_began(setup):
            break
        if number:
            story.round_ends()
        if not bank[KITTY]:
            bank[KITTY] = _new_kitty(setup, table)
        bank[OPEN_SHOTS] = 0
        story.round_begins(setup, number)
        if number:
            end_round(table)
        count_row = _count_row(sitting) if sitting.places.true_count else 0
        seen, before = setup.shoe.state[SEEN], table.cells[RESULT, VALUE]
        banker, profit = play_cards(setup, table), 0
        for first in range(0, law.players * MOST_HANDS, MOST_HANDS):
            profit -= _settle_punter(sitting, table, first, banker, count_row)
        if law.spots > 1:
            _score_spots(sitting, table)
        if len(sitting.by_count):
            note_count(
                sitting.by_count,
                MOST + count_of(setup.tables.counters[1], seen),
                table.cells[RESULT, VALUE] - before,
            )
        taker = _next_banker(setup, banker)
        if law.bank_passes and (sitting.scores_everyone or bank[HOLDER] == table.you):
            _record_banker(sitting, table, profit, taker != NOBODY)
        _clear_table(setup, banker)
        banked += profit
        if taker != NOBODY:
            announce("{:Seat} takes the bank.", taker)
            bank[HOLDER], bank[KITTY] = taker, 0
            passes += 1
    if law.bank_passes:
        # The average punter loses a share of what the banker wins, so the lead over him is (1 + 1 / punters)
        # times those winnings. The measure's scale does the dividing.
        seatings = law.players + 1 if sitting.scores_everyone else 1
        lead = banked * (law.players + 1)
        record_parts(table, sitting.places.bank + FAIR_PRICE, 0, seatings * lead, seatings * passes)
