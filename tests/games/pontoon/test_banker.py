"""The banker who chooses: against outside figures, a plain recursion, and the simulator."""

import json
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

import cardsim
from cardsim import CardsimError, Rng
from cardsim.games.pontoon import Action, Bank, Hand, shown_hand
from cardsim_strategies.pontoon import rule
from command import succeeds

PLAIN = {"decks": "infinite", "split": "none"}
SAMPLE = Path(__file__).parents[2] / "samples/banker-chart-version-1.csv"
REACH = norm.isf(0.001 / 2 / 40)  # standard errors, for all the comparisons in this file together


def exact(strategy, bank, **keys):
    return cardsim.simulate("pontoon", strategy, bank=bank, set=keys, exact=True).table.iloc[0]


def wary(bank: Bank):
    needed = (
        16 + (bank.last_twist > 5) + (bank.stake > 2) + (bank.first_stake > 1) + bank.soft + (bank.shown == 1)
    )
    return Action.TWIST if bank.trick or bank.total < needed else Action.STICK


@pytest.mark.slow
def test_the_figures_of_a_linear_program_are_met():
    """For British rules with an infinite pack and no splits. A separate regret-matching solver agrees."""
    assert exact("optimal", "rule", **PLAIN)["mean"] == pytest.approx(0.06711274, abs=5e-9)
    assert exact("threshold:stick=16", "best-reply", **PLAIN)["mean"] == pytest.approx(-0.19538394, abs=5e-9)
    solved = cardsim.solve("pontoon", bank="equilibrium", set=PLAIN).table.iloc[0]
    assert solved["exploitability"] < 1e-5
    assert abs(solved["mean"] + 0.02417615) <= 2 * solved["exploitability"]


@pytest.mark.slow
def test_the_british_equilibrium_lies_between_the_two_best_replies():
    solved = json.loads(succeeds("solve pontoon --bank equilibrium --format json"))
    first, proof = solved["results"][0], solved["solutions"][0]
    assert 0 < first["exploitability"] < 5e-4
    assert exact("optimal", "equilibrium")["mean"] == pytest.approx(proof["value_high"])
    assert exact("equilibrium", "best-reply")["mean"] == pytest.approx(proof["value_low"])
    assert (
        proof["value_low"] <= first["mean"] == exact("optimal", "best-reply")["mean"] <= proof["value_high"]
    )


def one_card(hand: Hand):
    if hand.cards > 2 or hand.total > 14:
        return Action.STICK
    return Action.BUY_MAX if hand.total < 11 or hand.soft else Action.TWIST


def total(cards):
    return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)


@cache
def chance(cards):
    """Of these cards from one pack, in a given order."""
    left, found = {value: 16 if value == 10 else 4 for value in range(1, 11)}, 1.0
    for dealt, card in enumerate(cards):
        found, left[card] = found * max(left[card], 0) / (52 - dealt), left[card] - 1
    return found


def best_banker_by_recursion(first_stake_only):
    """What `one_card` makes under British rules without the check, against a banker who sees what he did."""
    by_signal, profit = defaultdict(list), 0.0
    for two in product(range(1, 11), repeat=2):
        if total(two) > 14:
            by_signal["pontoon" if total(two) == 21 else "stuck"].append((two, 1))
            continue
        stake = 3 if total(two) < 11 or 1 in two else 1
        for card in range(1, 11):
            if sum(two) + card > 21:
                profit -= stake * chance((*two, card))
            else:
                by_signal["bought" if stake > 1 else card].append(((*two, card), stake))

    def won(hand, stake, his):
        if len(his) == 2 and total(his) == 21:
            return -2 * stake
        if len(hand) == 2 and total(hand) == 21:
            return 2
        if total(his) > 21:
            return 1 if first_stake_only else stake
        return stake * (-2 if len(his) == 5 else 1 if total(hand) > total(his) else -1)

    @cache
    def paid(signal, his):
        hands = by_signal[signal]
        sticking = sum(chance(tuple(sorted(hand + his))) * won(hand, stake, his) for hand, stake in hands)
        if total(his) > 21 or len(his) == 5 or (len(his) == 2 and total(his) == 21):
            return sticking
        twisting = sum(paid(signal, tuple(sorted((*his, card)))) for card in range(1, 11))
        return twisting if len(his) < 2 else min(sticking, twisting)

    return profit + sum(paid(signal, ()) for signal in by_signal)


@pytest.mark.parametrize("pays", ["whole-stake", "first-stake"])
def test_the_best_reply_from_one_pack_is_that_of_a_plain_recursion(pays):
    keys = {"min-stick": 0, "banker-checks": False, "banker-bust-pays": pays}
    expected = best_banker_by_recursion(pays == "first-stake")
    assert exact(one_card, "best-reply", **keys)["mean"] == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize(
    ("strategy", "bank", "keys"),
    [
        ("optimal", wary, {"split": "none", "max-stake": 3, "banker-shows": True}),
        ("optimal", "watchful", {"banker-bust-pays": "first-stake", "split": "value"}),
        ("book", "best-reply", {"decks": 8, "buys": 1, "buy-after-twist": True}),
        ("book", "best-reply", {"trick-cards": "none", "banker-shows": True, "max-stake": 4}),
        ("equilibrium", "equilibrium", {"max-stake": 4, "buys": 1}),
        ("guarded+flat:units=2", "equilibrium", {"max-stake": 4, "buys": 1}),
        ("equilibrium", "rule", {}),
        ("book", str(SAMPLE), {}),
    ],
)
@pytest.mark.slow
def test_the_simulator_agrees_with_the_calculation(strategy, bank, keys):
    seen = cardsim.simulate("pontoon", strategy, bank=bank, set=keys, n=2e6, seed=1).table.iloc[0]
    calculated = exact(strategy, bank, **keys)
    for figure, error in ("mean", "se"), ("win", "win_se"), ("edge_per_wager", "edge_per_wager_se"):
        assert abs(seen[figure] - calculated[figure]) < REACH * seen[error], figure


def test_each_best_reply_is_at_least_as_good_as_any_other_answer():
    keys = {"split": "none", "max-stake": 2}
    punters = [exact(each, wary, **keys)["mean"] for each in ("optimal", "guarded", "book")]
    bankers = [
        exact("guarded+flat", each, **keys)["mean"] for each in ("best-reply", "watchful", "rule", wary)
    ]
    assert punters[0] > max(punters[1:])
    assert bankers[0] < min(bankers[1:])


def test_a_banker_who_is_asked_gives_the_digits_of_the_same_fixed_rule():
    def untabulated(bank: Bank, rng: Rng):
        return int(bank.total < 17)

    table = cardsim.simulate(
        "pontoon", "book", bank=["rule", untabulated, lambda bank: int(bank.total < 17)], n=20_000
    ).table
    assert table["mean"].nunique() == 1
    assert rule(Bank(17, True, *[0] * 16), [17, 18]) == Action.TWIST


def test_a_banker_is_shown_every_hand_that_he_must_beat():
    def heaviest(bank: Bank):
        hands = [shown_hand(bank.all_hands, index) for index in range(bank.hands)]
        is_right = max([hand.stake * hand.first_stake for hand in hands]) == bank.stake * bank.first_stake
        return int(bank.total < 17) if is_right else Action.SPLIT

    table = cardsim.simulate("pontoon", "book", bank=["rule", heaviest], players=4, n=2000).table
    assert table["delta"][1] == 0


@pytest.mark.slow
def test_weighing_the_table_beats_every_fixed_rule():
    table = {"players": 5, "decks": 2}
    ask = {"strategy": "guarded", "seat": 1, "n": 400_000, "seed": 1}
    weighed = cardsim.simulate("pontoon", bank="equilibrium", set=table, **ask).table.iloc[0]
    fixed = cardsim.simulate("pontoon", set=table | {"banker-sticks": "15..19"}, **ask).table
    assert (fixed["mean"] - weighed["mean"] > 3 * np.hypot(fixed["se"], weighed["se"])).all()
    assert "heuristic" in weighed["assumption"]


def test_where_the_bank_passes_each_player_banks_his_own_way():
    ask = {"rules": "british-table", "set": {"players": 1}, "against": "guarded", "n": 100_000, "seed": 1}
    table = cardsim.simulate("pontoon", "guarded", bank=["rule", "watchful"], **ask).table
    assert table["mean"][0] == 0 < table["mean"][1] - 3 * table["se"][1]


def test_the_bankers_side_is_worded_for_him_and_keeps_its_signs():
    ask = "pontoon --stick 16 --bank rule --bank best-reply --exact"
    assert "Best for you: bank=rule" in succeeds(ask)
    assert "Best for you: bank=best-reply" in (banker := succeeds(f"{ask} --role banker"))
    assert "as banker you win" in " ".join(banker.split())
    assert succeeds(f"{ask} --format csv") == succeeds(f"{ask} --format csv --role banker")


def test_tune_searches_the_bankers_rule_of_thumb():
    found = cardsim.tune(
        "pontoon", "guarded", bank="watchful:usual=15..19", start="usual=19", role="banker", exact=True
    )
    values = {usual: exact("guarded", f"watchful:usual={usual}")["mean"] for usual in range(15, 20)}
    assert found.parameters == {"usual": min(values, key=values.get)}


@pytest.mark.parametrize(("preset", "told"), [("british", True), ("family", True), ("casino", False)])
def test_a_fixed_banker_is_pointed_out_where_real_ones_choose(preset, told):
    for command in "pontoon --stick 16 -n 100", "solve pontoon --bank rule":
        assert ("--bank equilibrium" in " ".join(succeeds(f"{command} --rules {preset}").split())) == told


def test_a_bankers_chart_is_written_and_played(tmp_path):
    solved = cardsim.solve("pontoon", "guarded", role="banker")
    solved.save(tmp_path / "bank.csv")
    values = solved.table.set_index("label")["mean"]
    assert exact("guarded", str(tmp_path / "bank.csv"))["mean"] == pytest.approx(values["his chart"])
    assert values["best-reply"] < values["his chart"] < values["watchful"] < values["rule"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("trick,twist", "trick,maybe", "row 'trick', column 'hard 2 cards' is 'maybe'"),
        ("bought,", "stuck,", "more than one row 'stuck'"),
        ("twisted 3,", "twisted 33,", "twisted 33"),
        ("trick,twist,", "trick,", "has 6 cells"),
        ("version 1", "version 2", "version 1"),
    ],
)
def test_a_faulty_bankers_chart_is_refused(tmp_path, old, new, cause):
    (tmp_path / "bank.csv").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(CardsimError, match=cause):
        exact("book", str(tmp_path / "bank.csv"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bank": "book"}, "does not play the bank"),
        ({"bank": "equilibrium", "rules": "blackjack"}, "cards are hidden"),
        ({"bank": "best-reply", "strategy": "random"}, "needs a punter that can be calculated"),
        ({"bank": "random", "exact": True}, "cannot be calculated exactly"),
        ({"bank": "watchful", "players": 2, "exact": True}, "only against one punter"),
        ({"role": "banker", "rules": "british-table"}, "The bank passes"),
        ({"role": "dealer"}, "role"),
    ],
)
def test_what_cannot_be_answered_is_refused(options, cause):
    with pytest.raises(CardsimError, match=cause):
        cardsim.simulate("pontoon", **options)


@pytest.mark.slow
def test_a_banker_goes_to_a_cluster_and_into_a_checkpoint(tmp_path):
    (tmp_path / "low.py").write_text("def low(bank):\n    return int(bank.total < 15)\n")
    ask = {
        "strategy": "guarded",
        "bank": ["best-reply", f"{tmp_path / 'low.py'}:low", "random", str(SAMPLE)],
        "n": 20_000,
        "seed": 1,
    }
    here = cardsim.simulate("pontoon", checkpoint=tmp_path / "run.json", **ask).table
    assert here["mean"].equals(cardsim.simulate("pontoon", cluster="local", jobs=1, **ask).table["mean"])
    with pytest.raises(CardsimError, match="strategies"):
        cardsim.simulate(
            "pontoon", checkpoint=tmp_path / "run.json", **ask | {"bank": ["rule", *ask["bank"][1:]]}
        )
