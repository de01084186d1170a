from math import comb

import numpy as np
import pytest

from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import tell
from cardsim.engine.playing.runner import Runner
from cardsim.engine.statistics.rows import simulated_rows
from cardsim.games.chase_the_face import GAME, NO_CARD, Turn
from cardsim.model.scenario import Scenario
from cardsim_strategies.chase_the_face import by_seat, shrewd, threshold
from conformance.replay import check_agreement
from reference.chase_the_face import play


def turn(rank, suit=0, place=0, players=5, gave_up=NO_CARD, kings=0, swapped=0, lives=None):
    card = 4 * rank + suit
    safe = NO_CARD < gave_up < card
    return Turn(card, rank, gave_up, safe, place, players, kings, swapped, np.array(lives or [3] * players))


@pytest.mark.parametrize("cut_king", ["counts", "void", "loses"])
@pytest.mark.parametrize("ties", ["suit", "all", "first"])
def test_the_reference_agrees_on_ties_and_cut_kings(ties, cut_king):
    """They are too rare for the few games that the conformance suite plays."""
    player = read_player(GAME, "random")
    for players, lives in [(2, 1), (4, 1)]:
        rules = GAME.rules.of({"players": players, "lives": lives, "ties": ties, "cut-king": cut_king})
        check_agreement(play, Scenario(GAME, rules, player, player), range(80))


def test_a_round_that_would_leave_nobody_in_is_played_again():
    player = read_player(GAME, "threshold:swap-below=1")
    rules = GAME.rules.of({"players": 2, "lives": 1, "ties": "all"})
    match = Match(Scenario(GAME, rules, player, player))
    spared = [story for trial in range(100) if "no life is lost" in " ".join(story := tell(match, 1, trial))]
    assert spared
    assert all(story[-1].endswith("wins.") and sum("deals" in line for line in story) > 1 for story in spared)


def test_without_swaps_a_card_loses_when_all_the_others_are_higher():
    never = read_player(GAME, "threshold:swap-below=1")
    played = [Scenario(GAME, GAME.preset(), never, never)]
    cells = simulated_rows(played, Runner(played).play(1, 0, 20_000))[0].breakdowns["loss_by_card"]
    for rank, cell in enumerate(cells[:8]):
        expected = sum(comb(51 - 4 * rank - suit, 4) for suit in range(4)) / 4 / comb(51, 4)
        assert abs(cell.average.mean - expected) < 4 * cell.average.se


def test_threshold_looks_at_nothing_but_the_rank():
    assert threshold(turn(7, suit=3, place=1, gave_up=8, swapped=1), swap_below=8)
    assert not threshold(turn(8), swap_below=8)


def test_by_seat_swaps_more_with_fewer_players_and_nearer_the_dealer():
    def limit(**where):
        return sum(by_seat(turn(rank, suit, **where)) for rank in range(1, 13) for suit in range(4))

    assert limit(players=2) > limit(players=5) > limit(players=20) > 0
    assert limit(place=4) > limit(place=0)


def test_shrewd_reasons_from_what_it_has_seen():
    assert not shrewd(turn(2, place=1, gave_up=4, swapped=0b1))  # it gave up an ace
    assert shrewd(turn(2, place=1, gave_up=40, swapped=0b1))
    assert shrewd(turn(5, place=3)) and not shrewd(turn(5, place=3, swapped=0b1))
    assert shrewd(turn(12, place=2, players=3, kings=0b11))
    assert shrewd(turn(5, suit=3, lives=[1, 3, 3, 3, 3])) and not shrewd(turn(5, suit=3))
