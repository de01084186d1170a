"""A round may be sat out only before any card is seen, and a stand-in then plays the cards."""

import io
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.playing.match import Match
from cardsim.games import blackjack
from cardsim.games.pontoon import Action, Hand, Stake
from command import succeeds
from games.pontoon.support import player_of, scenario, short_overtime
from games.pontoon.test_reference import BY_TABLE, COARSE, SEED, by_reference, move

SHOE = {"max-stake": 3, "shuffle": "75%", "sitting": 10}


def picky(view: Stake) -> int:
    return 0 if view.card in (5, 6) else 1


def picky_counter(view: Stake) -> int:
    return 0 if view.true_count < 0 and view.card != 1 else 1


def never(view: Stake) -> int:
    return 0


def counter(view: Stake, salt: int = 0, detail: int = 0) -> int:
    return min(max(view.true_count + 1, 0), view.max_stake)


@pytest.mark.parametrize(
    ("staker", "options"),
    [
        (picky, {"set": {"max-stake": 3}, "n": 100}),
        (picky, {"set": {"max-stake": 3}, "exact": True}),
        pytest.param(picky_counter, {"set": SHOE, "n": 100}, marks=pytest.mark.slow),
        pytest.param(never, {"set": SHOE, "n": 100}, marks=pytest.mark.slow),
    ],
)
def test_nobody_who_has_seen_a_card_may_stake_nothing(staker, options):
    with pytest.raises(CardsimError, match="Nobody who has seen a card may stake 0"):
        cardsim.simulate("pontoon", staker, **options)


@pytest.mark.parametrize("detail", [COARSE, BY_TABLE])
@pytest.mark.parametrize("stake_first", [False, True])
def test_a_counter_sits_out_before_he_looks_as_in_the_reference(detail, stake_first):
    player = player_of(move, counter, salt=3, detail=detail)
    played = scenario(player, seat=1, players=2, stake_first=stake_first, **SHOE)
    with short_overtime(played) as overtime:
        tally = Match(played).play(SEED, np.arange(6), compiled=False)
    totals = Counter()
    expected = [
        by_reference(played, trial, 1, totals, overtime, counters=(0, 1), charted=detail == COARSE)
        for trial in range(6)
    ]
    assert [Fraction(int(each), played.rules.scale) for each in tally.results] == expected


def test_a_strategy_is_not_asked_to_play_a_round_that_it_sits_out():
    stakes = []

    def watchful(hand: Hand, salt: int = 0, detail: int = 0) -> int:
        stakes.append(hand.first_stake)
        return Action.STICK if hand.can_stick else Action.TWIST

    match = Match(scenario(player_of(watchful, counter), **SHOE))
    match.play(1, np.arange(5), compiled=False)
    assert set(stakes) == {1, 2, 3}


@pytest.mark.slow
def test_a_stand_in_uses_the_cards_that_the_counter_would_have():
    """So that sitting out changes nothing but the money, and the results by count hold every round."""
    stays, leaves = (
        cardsim.simulate(blackjack.GAME, each, rules="2D 60%", players=2, n=300, seed=1).breakdowns.query(
            "breakdown == 'by_true_count'"
        )[["row", "how_often", "mean"]]
        for each in ("count:indices=best", "count:indices=best,leave=0")
    )
    assert stays.equals(leaves)


def test_a_person_who_sits_out_is_asked_nothing_until_the_next_bet(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("0\n" * 30))
    told = succeeds("play blackjack --set penetration=75% --seed 1")
    assert told.count("(you) sits out.") == 30
    assert "Stand, hit" not in told
    assert "insurance" not in told.partition("Round 1")[2]
