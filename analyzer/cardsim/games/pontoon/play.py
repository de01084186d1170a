"""The general kernel: one round, under any rules and with any strategies."""

from cardsim.core.rng import Ints
from cardsim.core.table import Table, ask, record
from cardsim.games.pontoon import story
from cardsim.games.pontoon.bags import bag_of
from cardsim.games.pontoon.graph import (
    ASK,
    CAN_STICK,
    CARDS,
    CHOSEN,
    MAX_PRICE,
    MOVE,
    PAIR,
    PAIRED,
    SOFT,
    STAKED,
    STANDING,
    TOTAL,
)
from cardsim.games.pontoon.hands import BUST, PONTOON
from cardsim.games.pontoon.measures import OUTCOME, WAS_CHECKED, WAS_SPLIT, record_round
from cardsim.games.pontoon.rules import MOST_SHOT
from cardsim.games.pontoon.setup import (
    BANKERS_HAND,
    FACE_DOWN,
    FIRST_STAKE,
    HANDS,
    HELD,
    HOLDER,
    KITTY,
    MOST_HANDS,
    NODE,
    OPEN_SHOTS,
    RANKS,
    SEAT,
    SHOT,
    SHOWN_CARD,
    SIZE,
    Setup,
    Tables,
)
from cardsim.games.pontoon.shoe import (
    ANYONE,
    BANKER,
    HERO,
    SEEN,
    Shoe,
    draw,
    is_empty,
    put_under,
    reserve,
    show,
    shuffle,
    value_of,
)
from cardsim.games.pontoon.views import (
    FIRST_SHOOT,
    FOURTH_SHOOT,
    PLAY,
    SPLIT,
    SPLIT_SHOOT,
    STAKE,
    STICK,
    TWIST,
    FirstShoot,
    FourthShoot,
    Hand,
    SplitShoot,
    Stake,
)


def _add_card(hands: Ints, hand: int, rank: int) -> None:
    """A card goes to a hand, face down."""
    hands[hand, RANKS + hands[hand, SIZE]] = rank
    hands[hand, SIZE] += 1
    hands[hand, HELD] += bag_of(value_of(rank))
    hands[hand, FACE_DOWN] += bag_of(value_of(rank))


def _start_hand(hands: Ints, hand: int, rank: int, face_down: bool) -> None:
    hands[hand, RANKS], hands[hand, SIZE], hands[hand, HELD] = rank, 1, bag_of(value_of(rank))
    hands[hand, FACE_DOWN] = hands[hand, HELD] * face_down


def turn_up(shoe: Shoe, hands: Ints, hand: int, cards: int) -> None:
    """Show some of a hand's face-down cards."""
    show(shoe, cards)
    hands[hand, FACE_DOWN] -= cards


def throw_in(shoe: Shoe, hands: Ints, hand: int) -> None:
    """Show a hand, and put it under the pack in the order that it was dealt."""
    turn_up(shoe, hands, hand, hands[hand, FACE_DOWN])
    if shoe.may_run_out:
        for card in range(hands[hand, SIZE]):
            put_under(shoe, hands[hand, RANKS + card])


def _seen_from(shoe: Shoe, hands: Ints, first: int, hand: int) -> int:
    """The cards outside a hand that its punter has seen: the shown ones, and those of his earlier hands."""
    seen = shoe.state[SEEN] - hands[hand, HELD]
    for own in range(first, hand + 1):
        seen += hands[own, FACE_DOWN]
    return int(seen)


def hand_view(
    nodes: Ints, node: int, banker: int, packs: int, split: int, held: int, seen: int, shot: int
) -> Hand:
    """What a punter knows of the hand at a node."""
    total, soft, cards, stake = (
        nodes[node, TOTAL],
        nodes[node, SOFT] != 0,
        nodes[node, CARDS],
        nodes[node, STAKED],
    )
    pair, price, can_stick = nodes[node, PAIR], nodes[node, MAX_PRICE], nodes[node, CAN_STICK] != 0
    return Hand(
        total,
        soft,
        cards,
        pair,
        stake,
        banker,
        can_stick,
        price != 0,
        pair != 0,
        price,
        packs,
        split,
        held,
        seen,
        shot,
    )


def _view(setup: Setup, first: int, hand: int, node: int) -> Hand:
    _, tables, shoe, hands, bank = setup
    split, seen = (
        value_of(hands[hand, RANKS]) * (hands[first, HANDS] > 1),
        _seen_from(shoe, hands, first, hand),
    )
    return hand_view(
        tables.nodes, node, bank[SHOWN_CARD], shoe.packs, split, hands[hand, HELD], seen, hands[hand, SHOT]
    )


def _room(bank: Ints) -> int:
    return int(min(bank[KITTY] - bank[OPEN_SHOTS], MOST_SHOT))


def _shoot(hands: Ints, bank: Ints, hand: int, units: int) -> None:
    story.shoots(hands, hand, units)
    hands[hand, SHOT] += units
    bank[OPEN_SHOTS] += units


def is_pair(tables: Tables, rank: int, other: int) -> bool:
    """Whether the rules let these two cards be split."""
    return bool((tables.pair_classes[rank] == tables.pair_classes[other]) & (tables.pair_classes[rank] != 0))


def _second_card(setup: Setup, first: int, hand: int) -> int:
    """The column that a hand's second card leads on by."""
    rank, other = setup.hands[hand, RANKS], setup.hands[hand, RANKS + 1]
    has_room = setup.hands[first, HANDS] < setup.law.most_hands
    return PAIRED if is_pair(setup.tables, rank, other) & has_room else value_of(other)


def _deal(setup: Setup, table: Table) -> None:
    """Two cards each, with the stakes and the first shoot bets in between."""
    law, tables, shoe, hands, bank = setup
    seat, end = bank[HOLDER], law.players * MOST_HANDS
    for first in range(0, end, MOST_HANDS):
        seat = 0 if seat == law.players else seat + 1
        _start_hand(hands, first, draw(shoe, table.deal, HERO if seat == table.hero else ANYONE), True)
        card = value_of(hands[first, RANKS])
        stake = tables.stakes[int(seat == table.hero), card]
        if not stake:
            stake = ask(table, seat, STAKE, Stake(card, law.max_stake, shoe.packs, shoe.state[SEEN]))
        hands[first, SEAT], hands[first, HANDS], hands[first, FIRST_STAKE], hands[first, SHOT] = (
            seat,
            1,
            stake,
            0,
        )
        story.stakes(hands, first)
    for first in range(0, end * (law.kitty > 0), MOST_HANDS):
        if _room(bank):
            view = FirstShoot(value_of(hands[first, RANKS]), _room(bank), shoe.packs, shoe.state[SEEN])
            _shoot(hands, bank, first, ask(table, hands[first, SEAT], FIRST_SHOOT, view))
    _start_hand(hands, BANKERS_HAND, draw(shoe, table.deal, BANKER), True)
    bankers_card = value_of(hands[BANKERS_HAND, RANKS])
    bank[SHOWN_CARD] = bankers_card * law.banker_shows
    turn_up(shoe, hands, BANKERS_HAND, hands[BANKERS_HAND, HELD] * law.banker_shows)
    story.banker_shows(hands, law.banker_shows)
    for first in range(0, end, MOST_HANDS):
        ours = hands[first, SEAT] == table.hero
        _add_card(hands, first, draw(shoe, table.deal, HERO if ours else ANYONE))
        node = tables.nodes[tables.starts[int(ours), bank[SHOWN_CARD], 0], value_of(hands[first, RANKS])]
        hands[first, NODE] = tables.nodes[node, _second_card(setup, first, first)]
    rank = draw(shoe, table.deal, BANKER)
    _add_card(hands, BANKERS_HAND, rank)
    hands[BANKERS_HAND, NODE] = tables.nodes[tables.nodes[tables.bankers_start, bankers_card], value_of(rank)]


def _play_hand(setup: Setup, table: Table, first: int, hand: int, node: int) -> int:
    """Play from a node until the hand ends or splits, and give the node where it does."""
    _, tables, shoe, hands, bank = setup
    seat = hands[first, SEAT]
    while True:
        move = tables.nodes[node, MOVE]
        if move == ASK:
            move = ask(table, seat, PLAY, _view(setup, first, hand, node))
            node = tables.nodes[node, CHOSEN + move]
        if move in (STICK, SPLIT) or is_empty(shoe):
            return node
        if _room(bank) and hands[hand, SIZE] == 3:
            view = FourthShoot(_view(setup, first, hand, node), move != TWIST, _room(bank))
            _shoot(hands, bank, hand, ask(table, seat, FOURTH_SHOOT, view))
        rank = draw(shoe, table.deal, HERO if seat == table.hero else ANYONE)
        _add_card(hands, hand, rank)
        story.draws(setup, hand, node)
        if hands[hand, SIZE] == 2:
            node = tables.nodes[node, _second_card(setup, first, hand)]
        else:
            turn_up(shoe, hands, hand, bag_of(value_of(rank)) * (move == TWIST))
            node = tables.nodes[node, value_of(rank)]


def _end_hand(setup: Setup, hand: int, node: int) -> bool:
    """Declare a pontoon, or throw in a bust hand. Say whether the banker has a hand to beat."""
    _, tables, shoe, hands, bank = setup
    hands[hand, NODE], standing = node, tables.nodes[node, STANDING]
    story.ends(setup, hand)
    if standing == BUST:
        throw_in(shoe, hands, hand)
        bank[KITTY] += hands[hand, SHOT]
        bank[OPEN_SHOTS] -= hands[hand, SHOT]
        return False
    turn_up(shoe, hands, hand, hands[hand, FACE_DOWN] * (standing == PONTOON))
    return bool(standing != PONTOON)


def _play_punter(setup: Setup, table: Table, first: int) -> bool:
    """Play a punter's hand and all that it splits into. Say whether the banker has a hand to beat."""
    _, tables, shoe, hands, bank = setup
    seat, card = hands[first, SEAT], value_of(hands[first, RANKS])
    hand, node, to_beat = first, hands[first, NODE], False
    waiting = 0  # the split cards whose turn has not come, four bits each, the next one lowest
    story.holds(setup, hand)
    while True:
        node = _play_hand(setup, table, first, hand, node)
        if tables.nodes[node, MOVE] == SPLIT:
            story.splits(hands, hand)
            turn_up(shoe, hands, hand, hands[hand, FACE_DOWN])
            waiting = waiting << 4 | hands[hand, RANKS + 1]
            hands[first, HANDS] += 1
            _start_hand(hands, hand, hands[hand, RANKS], False)
        else:
            to_beat |= _end_hand(setup, hand, node)
            if not waiting:
                return to_beat
            hand += 1
            _start_hand(hands, hand, waiting & 15, False)
            hands[hand, SHOT], waiting = 0, waiting >> 4
            if _room(bank):
                seen = _seen_from(shoe, hands, first, hand)
                view = SplitShoot(card, bank[SHOWN_CARD], _room(bank), shoe.packs, seen)
                _shoot(hands, bank, hand, ask(table, seat, SPLIT_SHOOT, view))
        node = tables.starts[int(seat == table.hero), bank[SHOWN_CARD], card]


def play_cards(setup: Setup, table: Table) -> int:
    """Deal a round and play it out. Give the banker's standing."""
    law, tables, shoe, hands, _ = setup
    _deal(setup, table)
    node, to_beat = hands[BANKERS_HAND, NODE], False
    if not (law.banker_checks and tables.nodes[node, STANDING] == PONTOON):
        for first in range(0, law.players * MOST_HANDS, MOST_HANDS):
            to_beat |= _play_punter(setup, table, first)
    while to_beat and tables.nodes[node, MOVE] == TWIST and not is_empty(shoe):
        rank = draw(shoe, table.deal, BANKER)
        _add_card(hands, BANKERS_HAND, rank)
        node = tables.nodes[node, value_of(rank)]
    story.banker_ends(setup, node, to_beat)
    return int(tables.nodes[node, STANDING])


def settle(setup: Setup, table: Table, first: int, banker: int, measured: bool) -> tuple[int, int]:
    """What a punter's hands win, and what was staked on them, each for a unit of first stake."""
    tables, hands = setup.tables, setup.hands
    won = staked = 0
    for hand in range(first, first + hands[first, HANDS]):
        standing, stake = tables.nodes[hands[hand, NODE], STANDING], tables.nodes[hands[hand, NODE], STAKED]
        payout = stake * tables.settlement[standing, banker]
        story.settles(setup, hand, banker)
        if measured:
            record(table, OUTCOME, tables.outcomes[standing, banker], payout * hands[first, FIRST_STAKE])
        won, staked = won + payout, staked + stake
    return won, staked


def record_punter(setup: Setup, table: Table, first: int, banker: int, profit: int, wagered: int) -> None:
    """Score a punter's round."""
    tables, hands = setup.tables, setup.hands
    kind = WAS_SPLIT if hands[first, HANDS] > 1 else tables.nodes[hands[first, NODE], STANDING]
    row = tables.row_of_kind[WAS_CHECKED if setup.law.banker_checks and banker == PONTOON else kind]
    record_round(table, hands[first, FIRST_STAKE], wagered, profit, row)


def play_round(setup: Setup, table: Table) -> None:
    """One round from a fresh shuffle."""
    shuffle(setup.shoe)
    reserve(setup.shoe, table.deal)
    setup.bank[HOLDER] = setup.law.players
    banker, first = play_cards(setup, table), table.hero * MOST_HANDS
    won, staked = settle(setup, table, first, banker, True)
    stake = setup.hands[first, FIRST_STAKE]
    record_punter(setup, table, first, banker, stake * won, stake * staked)
