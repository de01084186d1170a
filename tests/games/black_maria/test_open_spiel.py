"""The `hearts` preset against OpenSpiel's `hearts`, which shares nothing with it."""

import numpy as np
import pytest

from cardsim.cards import holds
from cardsim.engine.playing.match import Match
from cardsim.games.black_maria.game import after, final_penalty, take
from conformance.replay import SEED, KernelRun
from trick_tables import scenario

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this machine")

HOLD, LEFT, ACROSS, RIGHT = range(4)
FIRST_CARD = 8  # OpenSpiel numbers the cards in our order, from 0


def actions(cards):
    return [card - FIRST_CARD for card in range(FIRST_CARD, 60) if holds(cards, card)]


def replay(state, asks):
    """Make the moves of one of our deals in OpenSpiel, and give our scores for it."""
    dealt = [next(ask.view.hand for ask in asks if ask.seat == seat) for seat in range(4)]
    for action in np.transpose([*map(actions, dealt)]).flat:
        state.apply_action(action)
    for ask in asks:
        if ask.decision == "play":
            assert sum(1 << each for each in state.legal_actions()) << FIRST_CARD == ask.view.legal
        for action in actions(ask.answer if ask.decision == "pass" else 1 << ask.answer):
            assert state.current_player() == ask.seat
            state.apply_action_with_legality_check(action)
    deal = asks[-1].view.deal
    end = take(deal, after(deal, asks[-1].view.trick, asks[-1].answer))
    return [final_penalty(deal, end, seat) for seat in range(4)]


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
    compiled_results = match.play(SEED, np.arange(deals, dtype=np.int64)).results
    for trial, result in enumerate(compiled_results):
        state = theirs.new_initial_state()
        state.apply_action(directions[trial % len(directions)])
        scores = replay(state, KernelRun(match, trial).asks)
        assert scores == [26 - points for points in state.returns()]
        assert scores[0] == result
        moons += sum(scores) == 78 + keys.get("jack", 0)
    assert moons or deals < 1000
