"""The compiled kernels against the slow reference, round for round, over generated rules and strategies."""

from collections import Counter
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cardsim.compiler.primitives.rng import stream_key
from cardsim.engine.playing.runner import Runner
from cardsim.games.pontoon import GAME, Bank, FirstShoot, FourthShoot, Hand, SplitShoot, Stake
from cardsim.model.measure import first_cells
from cardsim.model.tally import VALUE, WEIGHT
from games.pontoon.support import choosers, player_of, scenario, short_overtime
from reference import pontoon as reference

SEED = 5
COARSE, BY_SPLIT, BY_CARDS, BY_TABLE = range(4)  # how much of its view a strategy reads


def stir(number, salt):
    return (number % 1_000_003 * 2_654_435_761 + salt * 40_503) % 1_000_003


def move(hand: Hand, salt: int = 0, detail: int = 0) -> int:
    """Any legal move, as a function of every field that this level of detail reads."""
    number = stir(hand.total + 32 * hand.soft + 64 * hand.cards + 2048 * hand.stake, salt)
    number = stir(number + hand.pair + 16 * hand.banker + 256 * hand.max_price + 1024 * hand.packs, salt)
    if detail >= BY_SPLIT:
        number = stir(number + hand.split, salt)
    if detail >= BY_CARDS and hand.cards <= 3:
        number = stir(number + hand.held, salt)
    if detail >= BY_TABLE:
        number = stir(number + hand.seen % 1_000_003 + hand.held % 999_983 + hand.shot, salt)
        number = stir(number + hand.draws + 64 * hand.first_stake + 8192 * (40 + hand.true_count), salt)
    if hand.can_split and number % 8:
        return 4
    if hand.can_stick and (number % 23 < hand.total - 8 or hand.cards > 5):
        return 0
    return 1 + number % 3 * hand.can_buy


def stake(view: Stake, salt: int = 0, detail: int = 0) -> int:
    return 1 + stir(view.card + (view.seen if detail >= BY_TABLE else 0), salt) % view.max_stake


def first_shoot(view: FirstShoot, salt: int = 0, detail: int = 0) -> int:
    return stir(view.card + view.seen, salt) % (view.room + 1)


def split_shoot(view: SplitShoot, salt: int = 0, detail: int = 0) -> int:
    return stir(view.card + 16 * view.banker + view.seen, salt) % (view.room + 1)


def fourth_shoot(view: FourthShoot, salt: int = 0, detail: int = 0) -> int:
    hand = view.hand
    return stir(hand.total + 32 * view.buying + 64 * hand.stake + hand.shot + hand.seen, salt) % (
        view.room + 1
    )


def bank(view: Bank, salt: int = 0, detail: int = 0) -> int:
    number = stir(view.total + 32 * view.soft + 64 * view.cards + 1024 * view.packs, salt)
    if detail >= BY_SPLIT:
        number = stir(number + view.trick + 2 * view.stake + 16 * view.last_twist + 256 * view.shown, salt)
    if detail >= BY_CARDS and not view.split:
        number = stir(number + view.bought + 4 * view.first_stake + 64 * view.hands, salt)
    if detail >= BY_TABLE:
        number = stir(
            number + view.seen % 1_000_003 + view.held % 999_983 + view.draws + 64 * view.split, salt
        )
        number = stir(number + view.twisted + 32 * view.punter_cards, salt)
        for fact in view.all_hands:
            number = stir(number + int(fact), salt)
    return int(number % 11 > view.total - 12)


def splitmix(state, counter):
    """SplitMix64 (Steele, Lea and Flood), apart from the product's."""
    word = (state + counter * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def random_halves(trial, reserves):
    """The 32-bit numbers that deal a trial: two from each of five words if it reserves, then one a word."""
    first, counters = splitmix(stream_key(SEED, "deal"), trial), count(1)
    if reserves:
        for word in first, *(splitmix(first, next(counters)) for _ in range(4)):
            yield from divmod(word, 2**32)
    yield from (splitmix(first, counter) >> 32 for counter in counters)


def packed(draws):
    return sum((draw if draw > 0 else 10 - draw) << 4 * ago for ago, draw in enumerate(reversed(draws)))


def hi_lo_count(rules, *bags):
    """Floored, with the drift of a pack that lacks its tens taken off."""
    seen, pack = np.sum(bags, axis=0).tolist(), sum(rules.PACK)
    running = sum(seen[1:6]) - seen[0] - seen[9] - Fraction(52 - pack, pack) * sum(seen)
    count = pack * running // max(pack * rules.packs - sum(seen), 1)
    return min(max(count, -40), 40) if rules.carries_cards_over else 0


def view_of(kind, knows, rules):
    fields = dict(knows) | ({"packs": rules.packs} if "packs" in kind._fields else {})
    if "true_count" in kind._fields:
        fields["true_count"] = hi_lo_count(rules, *(fields[bag] for bag in {"held", "seen"} & set(fields)))
    for bag in {"held", "seen"} & set(fields):
        fields[bag] = sum(number << 6 * place for place, number in enumerate(fields[bag]))
    if "draws" in fields:
        fields["draws"] = packed(fields["draws"])
    if "all_hands" in fields:
        fields["all_hands"] = np.ravel([(*hand[:-1], packed(hand[-1])) for hand in fields["all_hands"]])
    return kind(**fields | ({"hand": view_of(Hand, fields["hand"], rules)} if "hand" in fields else {}))


def by_reference(played, trial, hero, totals, overtime, counters=(), charted=False):
    rules, decisions = played.rules, {each.name: each for each in GAME.decisions}
    halves, rows = random_halves(trial, not rules.in_sittings), {m.name: m.rows for m in GAME.measures(rules)}

    def decide(seat, name, legal, knows):
        answer = (played.player if seat in (hero, rules.seats) else played.against).answers[decisions[name]]
        chosen = answer.strategy.function(view_of(decisions[name].view, knows, rules), **answer.arguments)
        assert chosen in legal
        return chosen

    def record(seat, name, row, value, weight=1):
        if seat in (hero, None):
            place = rows[name].index(row) if isinstance(row, str) else row
            totals.update({(name, place, VALUE): value, (name, place, WEIGHT): weight})

    def choose(cards):
        return cards[next(halves) * len(cards) >> 32]

    sitting_out = reference.SittingOut(counters, decide if charted else None)
    banks = choosers(played, hero)
    return reference.play(rules.settings(), choose, decide, record, hero, overtime, banks, int, sitting_out)[
        hero
    ]


def check(keys, ours, theirs, seat, trials):
    players = [
        player_of(
            move, stake, first_shoot, split_shoot, fourth_shoot, *[bank] * (each["salt"] % 3 == 1), **each
        )
        for each in (ours, theirs or ours)
    ]
    seats = GAME.preset().changed(keys).seats
    played = scenario(players[0], None, players[1], None if seat is None else seat % seats, **keys)
    heroes = GAME.seatings(played)
    trials = max(trials // len(heroes) // played.rules.players, 2)
    with short_overtime(played) as overtime:
        tally, totals = Runner([played]).play(SEED, 0, trials, keep=True)[0], Counter()
    expected = [
        sum(by_reference(played, trial, hero, totals, overtime) for hero in heroes) for trial in range(trials)
    ]
    assert [Fraction(int(result), played.rules.scale) for result in tally.results] == expected
    measures = GAME.measures(played.rules)
    for measure, start in zip(measures, first_cells(measures), strict=False):
        for row in range(len(measure.rows) or 1):
            assert Fraction(tally.sums[start + row, VALUE], measure.scale) == totals[measure.name, row, VALUE]
            assert tally.sums[start + row, WEIGHT] == totals[measure.name, row, WEIGHT]


WINNER, ODDS = st.sampled_from(["banker", "push", "punter"]), st.sampled_from([0, 1, 2, 3, "3:2", "6:5"])
ROUND = {
    "decks": st.sampled_from([1, 1, 2, 3, 6, 8, "infinite"]),
    "players": st.sampled_from([1, 1, 1, 2, 3, 7]),
    "max-stake": st.sampled_from([1, 2, 5]),
    "min-stick": st.sampled_from([0, 12, 15, 16, 21]),
    "trick-cards": st.sampled_from([5, 6, 7, "none"]),
    "banker-sticks": st.integers(12, 21),
    "buys": st.integers(0, 3),
    "buy-max": st.integers(1, 2),
    "split": st.sampled_from(["value", "rank", "aces", "none"]),
    "max-hands": st.sampled_from([4, 3, 2, 1]),
    **dict.fromkeys(["ties", "pontoon-ties"], WINNER),
    **{key: ODDS for key in GAME.rules.declared() if key.endswith(("-pays", "-takes"))},
    "banker-bust-pays": st.sampled_from(["whole-stake", "first-stake"]),
    **{key: st.booleans() for key, value in GAME.preset().settings().items() if isinstance(value, bool)},
    "bank-passes": st.just(False),
}
TABLE = {
    "shuffle": st.sampled_from(["after-pontoon", "after-pontoon", "100%", "75%", "every-round"]),
    "bank-passes": st.booleans(),
    "kitty": st.sampled_from([0, 1, 10]),
    "sitting": st.integers(1, 20),
}
STRATEGY = st.fixed_dictionaries({"salt": st.integers(0, 999), "detail": st.integers(COARSE, BY_TABLE)})
SIDES = STRATEGY, st.none() | STRATEGY, st.none() | st.integers(0, 7)
CROWD = {"players": 7, "split": "value", "min-stick": 21, "trick-cards": "none", "banker-checks": False}
CURIOUS = {"salt": 1, "detail": BY_TABLE}


@settings(max_examples=40)
@given(st.fixed_dictionaries(ROUND), *SIDES)
@example(CROWD, CURIOUS, None, 6)
@example({"max-stake": 3, "banker-shows": True}, {"salt": 4, "detail": BY_CARDS}, None, 0)
@example({"trick-cards": "none", "players": 2}, {"salt": 7, "detail": COARSE}, None, 0)
@pytest.mark.slow
def test_single_rounds_agree(keys, ours, theirs, seat):
    check(keys, ours, theirs, seat, trials=400)


@settings(max_examples=30)
@given(st.fixed_dictionaries(ROUND | TABLE), *SIDES)
@example(
    CROWD | {"shuffle": "after-pontoon", "kitty": 3, "bank-passes": True, "sitting": 20}, CURIOUS, None, None
)
@example(CROWD | {"shuffle": "100%", "kitty": 3, "sitting": 20}, CURIOUS, None, 3)
def test_sittings_agree(keys, ours, theirs, seat):
    check(keys, ours, theirs, seat, trials=30)
