"""The least stake, and a kitty that the banker chooses."""

import re

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.games.pontoon import Stake
from command import as_json

QUICK = {"rules": "simple", "bank": "rule"}


def row(*strategy, **options):
    return cardsim.simulate("pontoon", *strategy, **options).table.iloc[0]


@pytest.mark.parametrize("bank", ["rule", "watchful", pytest.param("equilibrium", marks=pytest.mark.slow)])
@pytest.mark.parametrize("first", ["no", "yes"])
def test_doubling_both_limits_doubles_the_profit_of_best_play(bank, first):
    options = {"rules": "simple", "bank": bank, "exact": True}
    keys = f"decks=infinite,split=none,stake-first={first}"
    small, large = (row(set=f"{keys},min-stake={n},max-stake={3 * n}", **options) for n in (1, 2))
    leeway = 2 * (large["value_high"] - large["value_low"]) if bank == "equilibrium" else 1e-12
    assert large["mean"] == pytest.approx(2 * small["mean"], abs=leeway)


@pytest.mark.parametrize("strategy", ["optimal", "flat", "hi-lo", "random"])
def test_no_strategy_stakes_less_than_the_least(strategy):
    options = {"set": "min-stake=3,max-stake=5,shuffle=75%", "n": 2000, "seed": 1}
    stakes = cardsim.decisions("pontoon", strategy, **QUICK, **options).query("decision == 'stake'")["move"]
    assert "3" in set(stakes) <= {"3", "4", "5"}


@pytest.mark.parametrize("units", [0, 2])
@pytest.mark.parametrize("first", ["no", "yes"])
def test_a_stake_below_the_least_is_refused(units, first):
    def mean(view: Stake) -> int:
        return units

    with pytest.raises(CardsimError, match="a whole number from 3 to 5"):
        row(mean, set=f"min-stake=3,max-stake=5,stake-first={first}", n=100, **QUICK)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("min-stake=2", "max-stake is 1"),
        ("kitty=5,max-kitty=9", "a bank that passes"),
        ("max-kitty=9", "a kitty"),
    ],
)
def test_limits_that_disagree_are_refused(keys, message):
    with pytest.raises(CardsimError, match=message):
        row(set=keys, **QUICK)


def test_each_banker_puts_up_what_he_chooses():
    asked = "pontoon --rules shoot --set max-kitty=30 --bank rule --strategy put-up:units=25 --seat 6"
    lines = as_json(f"{asked} -n 100 --show 1 --seed 1")["shown"][0]["lines"]
    firsts = [lines[0], *(lines[at + 1] for at, line in enumerate(lines[:-1]) if "takes the bank" in line)]
    kitties = {
        re.search(r"(\(you\) )?is the banker. The kitty holds (\d+)", each).groups()
        for each in firsts
        if "Round" in each
    }
    assert kitties == {("(you) ", "25"), (None, "10")}


def test_a_larger_kitty_costs_its_banker():
    options = {"rules": "shoot", "set": "max-kitty=30", "bank": "rule", "n": 50_000, "seed": 1}
    found = cardsim.simulate("pontoon", ["optimal", "put-up"], **options)
    assert (
        found.table["delta"][1] < -4 * found.table["delta_se"][1] and "Best for you: optimal" in found.text()
    )
