"""The `hearts` preset against OpenSpiel's `hearts`, which shares nothing with it."""

import numpy as np
import pytest

from cardsim.cards import holds
from cardsim.engine.playing.match import Match
from cardsim.games.black_maria import law
from cardsim.games.black_maria.play import next_deal, prepare
from cardsim.games.tricks import card_at, seat_at
from cardsim.games.tricks.hands import HAND, PASSED, RECEIVED
from trick_tables import scenario

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this machine")

HOLD, LEFT, ACROSS, RIGHT = range(4)
FIRST_CARD = 8  # OpenSpiel numbers the cards in our order, from 0


def actions(cards):
    return [card - FIRST_CARD for card in range(FIRST_CARD, 60) if holds(cards, card)]


def replay(state, setup, trial):
    world, deal = setup.world.tolist(), next_deal(setup, trial)
    dealt = [world[HAND + seat] ^ world[PASSED + seat] ^ world[RECEIVED + seat] for seat in range(4)]
    for action in np.transpose([*map(actions, dealt)]).flat:
        state.apply_action(action)
    for seat in range(4):
        for action in actions(world[PASSED + seat]):
            assert state.current_player() == seat
            state.apply_action_with_legality_check(action)
    trick = law.opening(deal, world)
    for index in range(52):
        assert state.current_player() == seat_at(setup.history, index)
        assert (
            sum(1 << each for each in state.legal_actions()) << FIRST_CARD
            == law.turn_of(deal, trick, world, ()).legal
        )
        state.apply_action_with_legality_check(card_at(setup.history, index) - FIRST_CARD)
        trick = law.after(deal, trick, card_at(setup.history, index))
        trick = trick if trick.waiting else law.take(deal, trick)
    return [law.final_penalty(deal, trick, seat) for seat in range(4)]


@pytest.mark.parametrize(
    ("keys", "directions", "deals"),
    [
        ({}, [LEFT], 2000),
        ({"pass-to": "right"}, [RIGHT], 100),
        ({"pass-cards": 0}, [HOLD], 100),
        ({"pass-to": "rotate", "jack": -10}, [LEFT, RIGHT, ACROSS, HOLD], 1000),
    ],
)
def test_legal_moves_and_scores_agree_move_for_move(keys, directions, deals):
    theirs, moons = pyspiel.load_game("hearts", {"jd_bonus": "jack" in keys}), 0
    match = Match(scenario("black-maria", "random", keys={"preset": "hearts", **keys}, seat=0))
    setup = prepare(match.scenario.rules)  # the compiled game leaves its hands and history here
    for trial in range(deals):
        (result,) = match.play(1, np.array([trial], np.int64), setup=setup).results
        state = theirs.new_initial_state()
        state.apply_action(directions[trial % len(directions)])
        scores = replay(state, setup, trial)
        assert scores == [26 - points for points in state.returns()]
        assert scores[0] == result
        moons += sum(scores) == 78 + keys.get("jack", 0)
    assert moons or deals < 1000
