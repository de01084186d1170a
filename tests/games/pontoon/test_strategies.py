"""The built-in strategies, and how any strategy becomes a table."""

import random
from itertools import count

import numpy as np
import pytest

from cardsim import CardsimError, ForbiddenError, Rng
from cardsim.engine.planning.players import check_player
from cardsim.engine.playing.runner import Runner
from cardsim.games.pontoon import GAME, HI_LO, Action, Hand, Stake, how_many
from cardsim.games.twenty_one.fast.tabulated import Planned
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim_strategies.pontoon import book, hi_lo, random_play, threshold
from games.pontoon.support import scenario


def hand(total, cards=2, soft=False, pair=0, price=1, least=15):
    return Hand(total, soft, cards, pair, 1, 0, total >= least, price > 0, pair > 0, price, 8, 0, 0, 0, 0)


def letters(function, totals, **fields):
    return "".join("STB?P"[function(hand(total, **fields))] for total in totals)


def test_book_is_the_published_chart():
    hard, soft = range(8, 21), range(17, 22)
    assert letters(book, hard, cards=2) == "TTBBTTTSSSSSS"
    assert letters(book, hard, cards=3) == "TBBBTTTSSSSSS"
    assert letters(book, hard, cards=4) == "BBBBBBBBBTSSS"
    assert [letters(book, soft, cards=cards, soft=True) for cards in (2, 3, 4)] == ["TTSSS", "TTBBB", "BBBBB"]
    assert [pair for pair in range(1, 11) if book(hand(12, pair=pair)) == Action.SPLIT] == [1, 8]


def test_book_falls_back_to_a_legal_move():
    assert letters(book, range(10, 18), price=0, least=17) == "TTTTTTTS"
    assert letters(book, range(18, 21), cards=3, soft=True, price=0) == "TSS"


def test_threshold_sets_soft_totals_apart():
    assert letters(lambda view: threshold(view, 16, 19), range(15, 20), soft=True) == "TTTTS"
    assert letters(lambda view: threshold(view, 16, 19), range(15, 20)) == "TSSSS"


@pytest.mark.parametrize(
    ("keys", "same"),
    [
        ({}, "stick=17"),
        ({"banker_twists_soft": True}, "stick=17,soft-stick=18"),
        ({"banker_sticks": 13}, "stick=15"),
        ({"banker_sticks": 21, "banker_twists_soft": True}, "stick=21"),
    ],
)
def test_mimic_plays_as_the_banker_does(keys, same):
    pair = [scenario("mimic", **keys), scenario(f"threshold:{same}", **keys)]
    assert Runner(pair).play(1, 0, 100_000)[1].differing == 0


@pytest.mark.parametrize("view", [hand(16, pair=8, price=2), hand(16), hand(4, pair=2, price=0)])
def test_random_picks_evenly_among_the_distinct_moves(view):
    rng, draws = Rng(np.zeros(1, np.int64)), 3000
    found = np.bincount([random_play(view, rng) for _ in range(draws)], minlength=5)
    legal = np.array([view.can_stick, True, view.can_buy, view.max_price == 2, view.can_split])
    expected = draws * legal / legal.sum()
    assert (abs(found - expected) <= 4 * expected**0.5).all()


def test_hi_lo_ramps_with_the_true_count():
    neutral = 4 * (bag_of(7) + bag_of(8) + bag_of(9)) + 7 * (bag_of(2) + bag_of(10))  # 26 cards of 104
    seen = [neutral + min(lows, 6) * bag_of(5) + max(lows - 6, 0) * bag_of(6) for lows in (0, 2, 3, 5, 12)]
    assert [hi_lo(Stake(7, 10, 2, each), 2, 2, HI_LO) for each in seen] == [1, 1, 3, 5, 10]


@pytest.mark.parametrize("text", ["threshold:stick=14", "threshold:soft-stick=14", "flat:units=3"])
def test_what_the_rules_forbid_is_refused(text):
    played = scenario(text, max_stake=2)
    with pytest.raises(ForbiddenError, match="--set"):
        check_player(GAME, played.player, played.rules)


def plan_of(function, **keys):
    return Planned(scenario(function, **keys)).ours.play


def test_a_function_that_cannot_be_compiled_is_never_compiled(caplog):
    def from_a_dict(view: Hand):
        return Action[
            {True: "STICK"}.get(view.total >= 17 and not view.pair, "SPLIT" if view.pair else "TWIST")
        ]

    crowd = scenario(from_a_dict, against="random", players=2)
    assert Runner([scenario(from_a_dict), crowd]).play(1, 0, 1000)[1].trials == 1000
    assert "cannot be compiled" not in caplog.text


def test_only_a_strategy_that_needs_the_table_is_left_untabulated():
    def by_cards(view):
        return Action.STICK if view.total >= 16 + how_many(view.held, 10) else Action.TWIST

    def by_count(view):
        try:
            return Action.STICK if view.total >= 16 + how_many(view.seen, 10) else Action.TWIST
        except BaseException:
            return Action.TWIST

    def by_position(view):
        *_, seen, _ = view
        return Action.STICK if view.total >= 16 + (seen > 0) else Action.TWIST

    assert [plan_of(each) is None for each in (by_cards, by_count, by_position)] == [False, True, True]


def test_a_strategy_is_asked_only_about_hands_that_it_can_reach():
    asked = set()

    def watched(view):
        asked.add((view.total, view.cards, view.stake, view.pair, how_many(view.held, 1)))
        return Action.STICK if view.can_stick else Action.TWIST

    plan_of(watched, trick_cards="none")
    totals, _, stakes, _, aces = zip(*asked, strict=True)
    assert (max(totals), max(stakes), max(aces)) == (21, 1, 4)
    assert (4, 2, 1, 0, 0) not in asked  # two twos are always a pair


def test_a_strategy_that_tosses_its_own_coin_is_refused():
    calls = count()

    def by_module(view):
        return Action.STICK if view.total >= 15 + random.random() else Action.TWIST

    def by_turns(view):
        return Action.STICK if view.total >= 15 + next(calls) % 2 else Action.TWIST

    for function in by_module, by_turns:
        with pytest.raises(CardsimError, match="argument named rng"):
            plan_of(function)


def test_an_illegal_answer_is_refused_before_any_round_is_played():
    with pytest.raises(CardsimError, match=r"(?s)Action\.STICK.*soft 12 in 2 cards.*Action\.TWIST"):
        plan_of(lambda view: Action.STICK)
