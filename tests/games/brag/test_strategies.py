import math
from collections import Counter

import numpy as np
import pytest

import cardsim
from cardsim import Rng
from cardsim.games.brag import RETIRE, SEE, HandClass, Turn
from cardsim_strategies.brag import at_random, bluffer, percentile, pot_odds, slow_play, threshold

DRAWS = 6000


def turn_after(*bets, players=4, hand_class=HandClass.HIGH_CARD, beats=10.0):
    (circuit, seat), stake = divmod(len(bets), players), max((1, *bets))
    still_in = sum(RETIRE not in bets[each::players] for each in range(players))
    paid, may_see = sum(bets[seat::players]) + (seat == players - 1), len(bets) >= players - 1
    return Turn(
        *(0, hand_class, beats, seat, players, still_in, 1 + sum(bets), paid, stake, 5, may_see, stake + 1),
        *(circuit, 4, np.array(bets, np.int64)),
    )


def assert_mixes(strategy, turn, expected, **parameters):
    rng = Rng(np.array([1]))
    moves = Counter(strategy(turn, rng, **parameters) for _ in range(DRAWS))
    assert set(moves) == set(expected)
    for move, chance in expected.items():
        assert moves[move] / DRAWS == pytest.approx(chance, abs=4 * math.sqrt(chance * (1 - chance) / DRAWS))


@pytest.mark.parametrize(
    ("hand_class", "bets", "move"),
    [
        (HandClass.HIGH_CARD, (), RETIRE),
        (HandClass.WILD_PAIR, (2,), 2),
        (HandClass.WILD_PAIR, (2, 2, 2), SEE),
        (HandClass.PAIR, (2, 2, 2), 3),
        (HandClass.THREE, (), 2),
        (HandClass.THREE, (2, 5, 5), 5),
    ],
)
def test_threshold_does_exactly_what_it_says(hand_class, bets, move):
    turn = turn_after(*bets, hand_class=hand_class)
    assert threshold(turn, raise_with=HandClass.PAIR, stay_with=HandClass.WILD_PAIR) == move


@pytest.mark.parametrize(
    ("rules", "strategy", "message"),
    [
        ("braggers", "threshold:raise-with=flush", "no such class. Choose from: high-card, wild-pair, pair,"),
        ("modern", "threshold:stay-with=wild-pair", "stay-with cannot be 'wild-pair'"),
        ("modern", "threshold:raise-with=three", "running-flush, prial"),
        ("braggers", "optimal", "two players, not 4"),
    ],
)
def test_what_the_rules_lack_is_refused(rules, strategy, message):
    with pytest.raises(cardsim.CardsimError, match=message):
        cardsim.simulate("brag", rules=rules, strategy=strategy, n=10)


def test_random_counts_each_stake_as_a_move():
    assert_mixes(at_random, turn_after(), dict.fromkeys([RETIRE, 1, 2, 3, 4, 5], 1 / 6))
    assert_mixes(at_random, turn_after(1, 4, 4), dict.fromkeys([RETIRE, SEE, 4, 5], 1 / 4))


def test_percentile_has_three_bands():
    moves = [percentile(turn_after(1, 1, 1, beats=beats), 90, 60, step=3) for beats in (59.9, 60, 89.9, 90)]
    assert moves == [RETIRE, SEE, SEE, 4]


def test_the_bluffer_bluffs_at_its_rate_and_then_gives_up():
    assert_mixes(bluffer, turn_after(1), {2: 0.25, RETIRE: 0.75}, rate=0.25)
    assert_mixes(bluffer, turn_after(2), {RETIRE: 1}, rate=0.25)
    assert_mixes(bluffer, turn_after(2, 2, 0, 0), {RETIRE: 1}, turns=1)
    assert_mixes(bluffer, turn_after(2, 2, 0, 0), {3: 1}, turns=2)


def test_the_slow_player_waits_and_then_raises_to_the_limit():
    assert [slow_play(turn_after(*[1] * taken, beats=99), wait=2) for taken in (0, 4, 8)] == [1, 1, 5]


def least_to_stay(*bets, players, **parameters):
    turns = (turn_after(*bets, players=players, beats=beats) for beats in range(101))
    return next(turn.percentile for turn in turns if pot_odds(turn, **parameters) != RETIRE)


def test_pot_odds_needs_more_against_more_players():
    assert least_to_stay(players=2) < least_to_stay(players=4) < least_to_stay(players=8)
    assert least_to_stay(0, 0, players=4) < least_to_stay(1, 1, players=4)


def test_pot_odds_respects_raises_as_far_as_it_believes_them():
    raised = (1, 1, 1, 2, 2, 3)
    assert least_to_stay(*raised, players=2, doubt=0) > least_to_stay(1, 1, players=2, doubt=0)
    # Against any hand at all, paying 4 for a pool of 15 needs a chance of 26.7%.
    assert least_to_stay(*raised, players=2, doubt=1) == 27
