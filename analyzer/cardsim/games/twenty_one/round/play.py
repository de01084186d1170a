"""The plain round: one round, under any rules and with any strategies."""

from cardsim.compiler.decorators import narrator
from cardsim.games.twenty_one.casino_views import Insurance
from cardsim.games.twenty_one.decisions import FIRST_SHOOT, FOURTH_SHOOT, INSURE, SPLIT_SHOOT
from cardsim.games.twenty_one.round import story
from cardsim.games.twenty_one.round.asking import (
    after_choosing,
    ask_stake,
    count_for,
    hand_view,
    known_of,
    place_of,
    side_of,
    start_of,
)
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.round.banking import play_banker
from cardsim.games.twenty_one.round.counts import MOST
from cardsim.games.twenty_one.round.graph import ASK, CHOSEN, MOVE, STAKED, STANDING, SUITS
from cardsim.games.twenty_one.round.holding import (
    add_card,
    draw_made,
    room_to_shoot,
    second_card,
    seen_from,
    shoot,
    start_hand,
    throw_in,
    turn_up,
    turn_up_all,
)
from cardsim.games.twenty_one.round.measures import OUTCOME, WAS_CHECKED, WAS_SPLIT, record_round
from cardsim.games.twenty_one.round.setup import (
    BANKERS_HAND,
    DRAWS,
    FIRST_STAKE,
    HANDS,
    HELD,
    HOLDER,
    INSURED,
    KITTY,
    MOST_HANDS,
    NODE,
    OPEN_SHOTS,
    SEAT,
    SHOT,
    SHOWN_CARD,
    SIZE,
    Setup,
    at,
    rank_of,
)
from cardsim.games.twenty_one.round.shoe import (
    ANYONE,
    BANKER,
    HERO,
    SEEN,
    draw,
    is_empty,
    reserve,
    shuffle,
    value_of,
)
from cardsim.games.twenty_one.round.signals import with_draw
from cardsim.games.twenty_one.standings import (
    BUST,
    MIXED_SUITS,
    ONE_SUIT,
    PONTOON,
    SEVENS,
    SIX_SEVEN_EIGHT,
    SPADES,
    SUPER,
    SURRENDERED,
)
from cardsim.games.twenty_one.views import SPLIT, STICK, TWIST, FirstShoot, FourthShoot, SplitShoot
from cardsim.model.log import THE_BANK
from cardsim.model.story import STORY
from cardsim.model.table import Table, add_result, dealt, record_parts


def _take_stakes(setup: Setup, table: Table) -> None:
    """A first card for each punter, from the banker's left, and his first stake."""
    law, tables, shoe, hands = setup.law, setup.tables, setup.shoe, setup.hands
    seat = setup.bank[HOLDER]
    for first in range(0, law.players * MOST_HANDS, MOST_HANDS):
        seat = 0 if seat == law.players else seat + 1
        start_hand(hands, first, draw(shoe, table.chance, HERO if seat == table.you else ANYONE), True)
        is_blind = law.stake_first or tables.stand_ins.may_sit_out[place_of(law, table, seat)] != 0
        card = 0 if is_blind else value_of(rank_of(hands, first, 0))
        stake = tables.stakes[side_of(law, table, seat), card]
        if stake == ASK:
            count = count_for(setup, table, seat, shoe.state[SEEN])
            stake = ask_stake(
                law, table, seat, card, shoe.packs, shoe.state[SEEN], count, setup.profits[seat]
            )
        hands[first, SEAT] = seat
        hands[first, HANDS] = 1
        hands[first, FIRST_STAKE] = stake
        hands[first, INSURED] = hands[first, SHOT] = 0
        story.stakes(setup, first, is_blind)


def _offer_first_shots(setup: Setup, table: Table) -> None:
    shoe, hands, bank = setup.shoe, setup.hands, setup.bank
    for first in range(0, setup.law.players * MOST_HANDS, MOST_HANDS):
        if room_to_shoot(bank):
            view = FirstShoot(
                value_of(rank_of(hands, first, 0)), room_to_shoot(bank), shoe.packs, shoe.state[SEEN]
            )
            shoot(hands, bank, first, FIRST_SHOOT.ask(table, hands[first, SEAT], view))


def _deal(setup: Setup, table: Table) -> None:
    """Two cards each, with the stakes and the first shoot bets in between."""
    law, tables, shoe, hands, bank = setup.law, setup.tables, setup.shoe, setup.hands, setup.bank
    _take_stakes(setup, table)
    if law.kitty:
        _offer_first_shots(setup, table)
    start_hand(hands, BANKERS_HAND, draw(shoe, table.chance, BANKER), True)
    bankers_card = value_of(rank_of(hands, BANKERS_HAND, 0))
    bank[SHOWN_CARD] = bankers_card if law.banker_shows else 0
    if law.banker_shows:
        turn_up_all(shoe, hands, BANKERS_HAND)
    story.banker_shows(setup)
    for first in range(0, law.players * MOST_HANDS, MOST_HANDS):
        ours = hands[first, SEAT] == table.you
        add_card(hands, first, draw(shoe, table.chance, HERO if ours else ANYONE))
        node = at(tables.nodes, start_of(setup, table, first, 0), value_of(rank_of(hands, first, 0)))
        hands[first, NODE] = at(tables.nodes, node, second_card(setup, first, first))
        if law.is_casino:  # a casino deals every card face up
            turn_up_all(shoe, hands, first)
    rank = draw(shoe, table.chance, BANKER)
    add_card(hands, BANKERS_HAND, rank)
    side = 1 if bank[HOLDER] == table.you or not law.bank_passes else 0
    start = tables.bankers_starts[side]
    hands[BANKERS_HAND, NODE] = at(tables.nodes, at(tables.nodes, start, bankers_card), value_of(rank))


def _offer_insurance(setup: Setup, table: Table, first: int) -> None:
    law, tables, shoe, hands = setup.law, setup.tables, setup.shoe, setup.hands
    seat, one, other = (
        hands[first, SEAT],
        value_of(rank_of(hands, first, 0)),
        value_of(rank_of(hands, first, 1)),
    )
    insures = tables.insures[side_of(law, table, seat), one, other]
    if insures == ASK or not hands[first, FIRST_STAKE]:
        total = one + other + 10 if min(one, other) == 1 else one + other
        seen = seen_from(shoe, hands, first, first)
        count = count_for(setup, table, seat, seen + hands[first, HELD])
        if hands[first, FIRST_STAKE]:
            insures = INSURE.ask(table, seat, Insurance(total, shoe.packs, hands[first, HELD], seen, count))
        else:
            insures = tables.stand_ins.insures[place_of(law, table, seat), MOST + count, one, other]
    hands[first, INSURED] = insures
    story.insures(hands, first)


def _offer_early_surrender(setup: Setup, table: Table, first: int) -> None:
    """The banker is about to show a pontoon, so no other move comes to anything."""
    node = after_choosing(setup, table, first, first, setup.hands[first, NODE])
    if at(setup.tables.nodes, node, STANDING) == SURRENDERED:
        setup.hands[first, NODE] = node


def _with_suits(setup: Setup, table: Table, node: int) -> int:
    """The node of a 6-7-8 or a 7-7-7, once chance has given it its suits."""
    nodes, standing = setup.tables.nodes, at(setup.tables.nodes, node, STANDING)
    spades = setup.tables.all_spades[standing - SIX_SEVEN_EIGHT, 0]
    ways = setup.tables.all_spades[standing - SIX_SEVEN_EIGHT, 1]
    way = table.chance.integers(ways)
    found = SPADES if way < spades else ONE_SUIT if way < 4 * spades else MIXED_SUITS
    if found != MIXED_SUITS and standing == SEVENS and setup.bank[SHOWN_CARD] == setup.law.super_against:
        found = SUPER
    return at(nodes, node, CHOSEN + found - MIXED_SUITS)


def _play_hand(setup: Setup, table: Table, first: int, hand: int, node: int) -> int:
    """Play from a node until the hand ends or splits, and give the node where it does."""
    law, tables, shoe, hands, bank = setup.law, setup.tables, setup.shoe, setup.hands, setup.bank
    seat = hands[first, SEAT]
    while True:
        if at(tables.nodes, node, MOVE) <= ASK:
            node = after_choosing(setup, table, first, hand, node)
        move = at(tables.nodes, node, MOVE)
        if move == SUITS:
            return _with_suits(setup, table, node)
        if move in (STICK, SPLIT) or is_empty(shoe):
            return node
        if room_to_shoot(bank) and hands[hand, SIZE] == 3:
            view = FourthShoot(
                hand_view(tables.nodes, node, known_of(setup, table, first, hand)),
                move != TWIST,
                room_to_shoot(bank),
            )
            shoot(hands, bank, hand, FOURTH_SHOOT.ask(table, seat, view))
        rank = draw(shoe, table.chance, HERO if seat == table.you else ANYONE)
        add_card(hands, hand, rank)
        story.draws(setup, hand, node)
        if law.is_casino:
            turn_up_all(shoe, hands, hand)
        if hands[hand, SIZE] == 2:
            node = at(tables.nodes, node, second_card(setup, first, hand))
        else:
            if move == TWIST and not law.is_casino:
                turn_up(shoe, hands, hand, bag_of(value_of(rank)))
            hands[hand, DRAWS] = with_draw(hands[hand, DRAWS], draw_made(tables.nodes, node, value_of(rank)))
            node = at(tables.nodes, node, value_of(rank))


def _end_hand(setup: Setup, hand: int, node: int) -> bool:
    """Declare a pontoon, or throw in a bust hand. Say whether the banker has a hand to beat."""
    tables, shoe, hands, bank = setup.tables, setup.shoe, setup.hands, setup.bank
    hands[hand, NODE], standing = node, at(tables.nodes, node, STANDING)
    story.ends(setup, hand)
    if standing == BUST:
        throw_in(shoe, hands, hand)
        bank[KITTY] += hands[hand, SHOT]
        bank[OPEN_SHOTS] -= hands[hand, SHOT]
        return False
    if standing == PONTOON:
        turn_up_all(shoe, hands, hand)
    return bool(tables.awaits_banker[standing])


def _play_punter(setup: Setup, table: Table, first: int) -> bool:
    """Play a punter's hand and all that it splits into. Say whether the banker has a hand to beat."""
    tables, shoe, hands, bank = setup.tables, setup.shoe, setup.hands, setup.bank
    seat, card = hands[first, SEAT], value_of(rank_of(hands, first, 0))
    hand, node, to_beat = first, hands[first, NODE], False
    waiting = 0  # the split cards whose turn has not come, four bits each, the next one lowest
    story.holds(setup, hand)
    while True:
        node = _play_hand(setup, table, first, hand, node)
        if at(tables.nodes, node, MOVE) == SPLIT:
            story.splits(hands, hand)
            turn_up_all(shoe, hands, hand)
            waiting = waiting << 4 | rank_of(hands, hand, 1)
            hands[first, HANDS] += 1
            start_hand(hands, hand, rank_of(hands, hand, 0), False)
        else:
            to_beat |= _end_hand(setup, hand, node)
            if not waiting:
                return to_beat
            hand += 1
            start_hand(hands, hand, waiting & 15, False)
            hands[hand, SHOT], waiting = 0, waiting >> 4
            if room_to_shoot(bank):
                seen = seen_from(shoe, hands, first, hand)
                view = SplitShoot(card, bank[SHOWN_CARD], room_to_shoot(bank), shoe.packs, seen)
                shoot(hands, bank, hand, SPLIT_SHOOT.ask(table, seat, view))
        node = start_of(setup, table, first, card)


def _log_cards(setup: Setup, table: Table) -> None:
    hands = setup.hands
    for first in range(0, setup.law.players * MOST_HANDS, MOST_HANDS):
        for hand in range(first, first + hands[first, HANDS]):
            for place in range(hands[hand, SIZE]):
                dealt(table, rank_of(hands, hand, place), hands[first, SEAT])
    for place in range(hands[BANKERS_HAND, SIZE]):
        dealt(table, rank_of(hands, BANKERS_HAND, place), THE_BANK)


def play_cards(setup: Setup, table: Table) -> int:
    """Deal a round and play it out. Give the banker's standing."""
    law, tables, hands = setup.law, setup.tables, setup.hands
    _deal(setup, table)
    node, to_beat = hands[BANKERS_HAND, NODE], False
    is_checked = law.banker_checks and at(tables.nodes, node, STANDING) == PONTOON
    if law.insurance_row and setup.bank[SHOWN_CARD] == 1:
        for first in range(0, law.players * MOST_HANDS, MOST_HANDS):
            _offer_insurance(setup, table, first)
    for first in range(0, law.players * MOST_HANDS, MOST_HANDS):
        if not is_checked:
            to_beat |= _play_punter(setup, table, first)
        elif law.surrenders_early:
            _offer_early_surrender(setup, table, first)
    if to_beat:
        node = play_banker(setup, table, node)
    story.banker_ends(setup, node, to_beat)
    if table.is_watched:
        _log_cards(setup, table)
    return at(tables.nodes, node, STANDING)


def settle(setup: Setup, table: Table, first: int, banker: int, measured: bool) -> tuple[int, int]:
    """What a punter's hands win, and what was staked on them, each for a unit of first stake."""
    tables, hands = setup.tables, setup.hands
    won, staked, has_paid = 0, 0, False
    measured = measured and hands[first, FIRST_STAKE] > 0
    for hand in range(first, first + hands[first, HANDS]):
        standing = at(tables.nodes, hands[hand, NODE], STANDING)
        stake = at(tables.nodes, hands[hand, NODE], STAKED)
        payout = tables.winnings[stake, standing, banker]
        if tables.outcomes[standing, banker] == setup.law.line_paid_once:
            payout, has_paid = 0 if has_paid else payout, True
        story.settles(setup, hand, banker, payout)
        if measured:
            record_parts(
                table, OUTCOME, tables.outcomes[standing, banker], payout * hands[first, FIRST_STAKE], 1
            )
        won, staked = won + payout, staked + stake
    if hands[first, INSURED]:
        payout = setup.law.scale if banker == PONTOON else -setup.law.scale // 2
        story.settles_insurance(setup, first, payout)
        if measured:
            record_parts(table, OUTCOME, setup.law.insurance_row, payout * hands[first, FIRST_STAKE], 1)
        won += payout
    return won, staked


def record_punter(setup: Setup, table: Table, first: int, banker: int, profit: int, wagered: int) -> None:
    """Record a punter's round, unless he sat it out. It is not yet scored."""
    tables, hands = setup.tables, setup.hands
    kind = WAS_SPLIT if hands[first, HANDS] > 1 else at(tables.nodes, hands[first, NODE], STANDING)
    row = tables.row_of_kind[WAS_CHECKED if setup.law.banker_checks and banker == PONTOON else kind]
    if hands[first, FIRST_STAKE]:
        record_round(table, hands[first, FIRST_STAKE], wagered, profit, row)


@narrator
def _settle_the_others(setup: Setup, table: Table, banker: int) -> None:
    """A person at the table sees every hand settled, though only the seats under study are scored."""
    if (told := STORY.get()) and not told.tells_all:
        for first in range(0, setup.law.players * MOST_HANDS, MOST_HANDS):
            if not side_of(setup.law, table, setup.hands[first, SEAT]):
                settle(setup, table, first, banker, False)


def play_round(setup: Setup, table: Table) -> None:
    """One round from a fresh shuffle."""
    shuffle(setup.shoe)
    reserve(setup.shoe, table.chance)
    setup.bank[HOLDER] = setup.law.players
    banker, profit = play_cards(setup, table), 0
    _settle_the_others(setup, table, banker)
    for spot in range(setup.law.spots):
        first = (table.you + spot) % setup.law.players * MOST_HANDS
        won, staked = settle(setup, table, first, banker, True)
        stake = setup.hands[first, FIRST_STAKE]
        record_punter(setup, table, first, banker, stake * won, stake * staked)
        profit += stake * won
    add_result(table, profit)
