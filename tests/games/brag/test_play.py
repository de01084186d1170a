import math

import numpy as np
import pytest

import cardsim
from cardsim import Rng
from cardsim.cards import parse_cards
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import tell
from cardsim.engine.playing.runner import Runner
from cardsim.games.brag import GAME, RETIRE, SEE, Turn
from cardsim.model.advice import Position
from cardsim.model.scenario import Question, Scenario
from cardsim_strategies.brag import at_random
from conformance.replay import SEED, check_agreement
from reference import brag as reference


def scenario(player, against, seat=None, opening=None, move=RETIRE, **keys):
    players = read_player(GAME, player), read_player(GAME, against)
    return Scenario(GAME, GAME.preset().changed(keys), *players, seat, opening=opening, first_move=(0, move))


def story(*args, trial=0, **keys):
    return tell(Match(scenario(*args, **keys)), 1, trial)


def test_the_reference_agrees_where_the_pool_is_shared():
    # All stay in, so seat 1 pays 1 into a pool of 10. It makes +9 or -1 unless it shares.
    calling = "percentile:stay-above=0,raise-above=100"
    table = scenario(calling, calling, seat=0, players=8, braggers="AS AH AD AC")
    profits = Runner([table]).play(SEED, 0, 20_000, keep=True)[0].results / GAME.result(table.rules).scale
    shared = np.flatnonzero(profits == 10 / 2 - 1).tolist()
    assert len(shared) >= 5
    for trial in shared[:5]:
        check_agreement(reference.play, table, range(trial, trial + 1))
        assert "share the pool of 10" in tell(Match(table), SEED, trial)[-2]


def test_each_field_of_the_view_follows_from_the_bets():
    turns = []

    def watcher(turn: Turn, rng: Rng):
        turns.append(turn)
        return at_random(turn, rng)

    for trial in range(60):
        story(watcher, watcher, trial=trial, players=5, ante=2, circuits=3, max_stake=9, see_cost="double")
    assert {turn.circuit for turn in turns} == {0, 1, 2}
    for turn in turns:
        bets = turn.bets.tolist()
        assert (turn.players, turn.max_stake, turn.circuits) == (5, 9, 3)
        assert divmod(len(bets), 5) == (turn.circuit, turn.seat)
        assert turn.pool == 1 + 5 * 2 + sum(bets)
        assert turn.paid == 2 + (turn.seat == 4) + sum(bets[turn.seat :: 5])
        assert turn.still_in == sum(RETIRE not in bets[seat::5] for seat in range(5))
        assert (turn.stake, turn.see_cost) == (max([1, *bets]), 2 * max([1, *bets]))
        assert turn.may_see == (turn.circuit > 0 or turn.seat == 4)


def test_seeing_too_soon_is_refused_with_the_legal_answers():
    def hasty(turn: Turn):
        return SEE

    with pytest.raises(cardsim.CardsimError, match=r"(?s)answered SEE.*seat 1 of 4.*RETIRE, 1 to match, 2–5"):
        story(hasty, hasty)


@pytest.mark.parametrize(
    ("seat", "opening", "line"),
    [
        (1, "retire", "Seat 2 (you) retires."),
        (1, "match", "Seat 2 (you) matches 2."),
        (1, "raise by 2", "Seat 2 (you) raises to 4."),
        (2, "raise by 3", "Seat 3 (you) raises to 5."),
        (0, "raise to 5", "Seat 1 (you) raises to 5."),
        (3, "see as dealer, else match", "Seat 4 (you) pays 5 to see."),
        (2, "see as dealer, else match", "Seat 3 (you) matches 3."),
    ],
)
def test_a_given_first_move_is_fitted_to_the_betting(seat, opening, line):
    position, _, moves = GAME.advice.first_moves(GAME.preset(), Question(hand="KS KH 4D"))
    lines = story("threshold", "threshold:raise-with=high-card", seat, position, moves[opening])
    assert lines[seat].endswith("is dealt K♠ K♥ 4♦: pair.")
    assert lines[5 + seat] == line


def test_a_given_hand_is_best_as_often_as_counting_says():
    # Natural kings lose only to natural aces. With the A♦ wild, that is one hand of the 18,424 that are
    # left, and only one of the seven others can hold it.
    kings = scenario("threshold", "threshold", 0, Position(0, pinned=parse_cards("KS KH KD")), players=8)
    deals, beaten = 1_000_000, 7 / math.comb(49, 3)
    sums = Runner([kings]).play(1, 0, deals)[0].sums
    cell = 1 + [measure.name for measure in GAME.measures(kings.rules)].index("best_hand")
    assert 1 - sums[cell, 0] / deals == pytest.approx(beaten, abs=4 * math.sqrt(beaten / deals))


def test_a_dealer_who_always_chooses_one_stake_plays_as_if_the_rules_fixed_it():
    options = {"n": 5000, "seed": 1, "seat": 4}
    chosen = cardsim.simulate("brag", "open-with:stake=3", set="dealer-chooses=yes", **options)
    fixed = cardsim.simulate("brag", set="opening-stake=3", **options)
    assert chosen.table["mean"][0] == fixed.table["mean"][0]


def test_the_opening_stake_may_start_the_moves_so_far():
    def pool(moves):
        options = {"set": "dealer-chooses=yes", "against": "pot-odds", "n": 1000}
        return cardsim.solve("brag", hand="KS KH 4D", so_far=moves, **options).text()

    assert "The pool is 6" in pool("3 match") and "The pool is 2" in pool("match")
