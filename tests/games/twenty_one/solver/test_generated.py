"""What must hold under any rules."""

import random

import numpy as np
import pytest
from scipy.stats import norm

import cardsim
from cardsim.engine.planning.players import read_player
from cardsim.games.pontoon import GAME, Action, Hand, Stake, best_move, best_play
from cardsim.games.twenty_one.charts.write import chart_csv
from cardsim.games.twenty_one.findings import caveats
from cardsim.games.twenty_one.solved import lookup
from cardsim.games.twenty_one.solver.advice import mistakes
from cardsim.games.twenty_one.solver.chances import FIXED_BANKER, Problem
from cardsim.games.twenty_one.solver.charting import best_chart
from cardsim.games.twenty_one.solver.exact import value_of
from cardsim.games.twenty_one.solver.hands import handfuls
from cardsim.games.twenty_one.solver.play import best_of, punter_by
from cardsim.games.twenty_one.solver.players import play_of
from cardsim.model.scenario import Scenario
from games.twenty_one.solver.bounds import gain_from_other_hands, splitter

WINNERS = ("banker", "push", "punter")
CHOICES = (
    {
        "decks": (1, 1, 2, 5, 8, "infinite"),
        "players": (1, 1, 1, 3),
        "max-stake": (1, 7, 100),
        "min-stick": (0, 12, 15, 17, 21),
        "trick-cards": (5, 5, 6, 7, "none"),
        "ties": WINNERS,
        "pontoon-ties": WINNERS,
        "pontoon-pays": (1, "3:2", 3),
        "trick-pays": (1, 2, "7:2"),
        "twenty-one-pays": (1, 2),
        "banker-pontoon-takes": (1, 2),
        "banker-trick-takes": (1, 3),
        "banker-sticks": (12, 15, 17, 18, 21),
        "buys": (0, 1, 2, 3),
        "buy-max": (1, 2),
        "split": ("none", "aces", "rank", "rank", "value", "value"),
        "max-hands": (1, 2, 3, 3, 4, 4),
    }
    | dict.fromkeys(
        (
            *("banker-twists-soft", "banker-shows", "banker-checks", "buy-shrinks", "buy-after-twist"),
            *("twist-after-buy", "buy-after-split", "split-pontoon", "split-aces-play", "stake-first"),
        ),
        (False, True),
    )
    | {"banker-bust-pays": ("whole-stake", "first-stake"), "min-stake": (1, 1, 3)}
)
RULE_SETS = 10
SLACK = 1e-9  # best play makes one move for a split hand's cards, whichever of them came second


@pytest.fixture(params=range(RULE_SETS), scope="module")
def rules(request):
    chance = random.Random(request.param)
    keys = {key: chance.choice(values) for key, values in CHOICES.items()}
    return GAME.rules.of(keys | {"min-stake": min(keys["min-stake"], keys["max-stake"])})


def exact(rules, strategy):
    player = read_player(GAME, strategy)
    return GAME.solver.exact(Scenario(GAME, rules, player, player))


@cardsim.strategy(prepare=best_play)
def looked_up(hand: Hand, table):
    return best_move(table, hand)


def erratic(hand: Hand):
    """Splits again against some of the banker's cards, and buys at either price."""
    whim = hand.total + hand.cards + hand.banker
    if hand.can_split and (not hand.split or (hand.banker + hand.pair) % 2):
        return Action.SPLIT
    if hand.can_stick and hand.total + whim % 3 > 16:
        return Action.STICK
    return (Action.TWIST, Action.BUY, Action.BUY_MAX)[whim % 3] if hand.can_buy else Action.TWIST


def test_every_single_round_key_is_generated():
    assert set(GAME.rules.declared()) - set(CHOICES) == {
        "shuffle",
        "bank-passes",
        "kitty",
        "max-kitty",
        "sitting",
        "removed",
    }


def test_the_simulator_agrees_with_the_solver(rules):
    ask = {"strategy": ["optimal", erratic], "set": rules.settings()}
    seen = cardsim.simulate("pontoon", n=400_000, seed=1, seat=rules.players, **ask).table
    calculated = cardsim.simulate("pontoon", exact=True, **ask).table
    figures = {"mean": "se", "house_edge": "house_edge_se", "edge_per_wager": "edge_per_wager_se"}
    reach = norm.isf(0.001 / (2 * 2 * len(figures) * RULE_SETS))
    for figure, error in figures.items():
        assert (abs(seen[figure] - calculated[figure]) < reach * seen[error]).all(), figure


def test_a_strategy_that_looks_up_best_play_has_its_value(rules):
    assert exact(rules, looked_up).mean == pytest.approx(
        best_of(Problem(rules)).first_cards @ best_of(Problem(rules)).play.stakes
    )


@pytest.mark.parametrize("strategy", ["book+flat", erratic, splitter])
def test_no_strategy_is_better_and_its_mistakes_add_up_to_the_gap(rules, strategy):
    play = play_of(Problem(rules), read_player(GAME, strategy))
    gap = exact(rules, "optimal").mean - value_of(rules, punter_by(Problem(rules), play), FIXED_BANKER).mean
    assert gap > -SLACK * rules.max_stake
    assert sum(each.cost for each in mistakes(Problem(rules), play)) == pytest.approx(
        gap, abs=1e-8 * rules.max_stake
    )


def test_the_breakdowns_share_out_the_profit(rules):
    value = exact(rules, erratic)
    assert sum(often for often, _ in value.breakdowns["by_hand"]) == pytest.approx(1)
    assert sum(value.figures[name] for name in ("win", "push", "loss")) == pytest.approx(1)
    for rows in value.breakdowns.values():
        assert sum(often * mean for often, mean in rows) == pytest.approx(value.mean)


def test_a_chart_that_is_written_and_read_back_has_the_same_value(rules, tmp_path):
    chart, play = best_chart(Problem(rules))
    (tmp_path / "best.csv").write_text(chart_csv(chart, rules.WORDS))
    value = value_of(rules, punter_by(Problem(rules), play), FIXED_BANKER).mean
    assert exact(rules, str(tmp_path / "best.csv")).mean == pytest.approx(value, abs=1e-12)
    assert value < exact(rules, "optimal").mean + SLACK * rules.max_stake


def test_stakes_are_weighed_by_first_card():
    def on_aces(view: Stake):
        return 9 if view.card == 1 else 1

    rules = GAME.preset("british").changed({"max-stake": 9})
    ace = cardsim.solve("pontoon", hand="A", bank="rule").table["mean"][0]
    flat, raised = exact(GAME.preset("british"), "optimal"), exact(rules, on_aces)
    assert raised.mean == pytest.approx(flat.mean + 8 * ace / 13)
    assert raised.figures["house_edge"] == pytest.approx(-raised.mean / (1 + 8 / 13))


def test_no_two_handfuls_share_a_key():
    bags = handfuls(GAME.preset("simple").changed({"decks": "infinite"})).bags
    keys = lookup.hand_key(bags, 11, 10, 7, 2, True)
    assert len(np.unique(keys.astype(float))) == len(bags) > 3000
    assert keys.max() < 2**53


@pytest.mark.parametrize(("preset", "decks"), [("casino", 8), ("blackjack", 6), ("british", 1)])
def test_seeing_other_split_hands_would_gain_less_than_the_output_says(preset, decks):
    rules = GAME.preset(preset).changed({"decks": decks})
    gain, error = gain_from_other_hands(rules, samples=6)
    assert -1e-12 < gain < caveats.most_gain(rules) - 2 * error
    assert preset == "british" or caveats.most_gain(rules) <= 0.0001
