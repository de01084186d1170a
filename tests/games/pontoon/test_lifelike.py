"""Which banker is met when the user names none, and how his figures are given."""

import io
import json
import shutil
from pathlib import Path

import pytest

import cardsim
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import read_scenarios
from cardsim.games.pontoon import GAME
from cardsim.games.twenty_one.solver import equilibrium
from cardsim.model.estimate import Estimate
from command import as_json, succeeds
from command import cardsim as run

SAMPLES = Path(__file__).parents[2] / "samples"
# A linear program and a separate regret-matching solver agree on the equilibrium of these rules.
PLAIN = "--set decks=infinite,split=none"
PLAIN_EQUILIBRIUM, PLAIN_AGAINST_THE_RULE = -0.02417615, 0.06711274


def words(line):
    return " ".join(succeeds(line).split())


def seated(**options):
    scenarios = read_scenarios(GAME, Options.read(GAME, options))
    return [(each.player.text, each.player.bank) for each in scenarios]


BOTH_SIDES, FIXED, WATCHFUL = ("equilibrium", "equilibrium"), ("optimal", "rule"), ("optimal", "watchful")


@pytest.mark.parametrize(
    ("options", "players"),
    [
        *(({"rules": each}, [BOTH_SIDES]) for each in ("british", "family", "british-table", "shoot")),
        *(({"rules": each}, [FIXED]) for each in ("simple", "casino", "blackjack")),
        ({"rules": ["british", "ties=push", "casino"]}, [BOTH_SIDES, BOTH_SIDES, FIXED]),
        ({"set": "players=1..6"}, [BOTH_SIDES] * 6),  # they share one solution
        ({"bank": "rule"}, [FIXED]),
        ({"strategy": "optimal"}, [FIXED]),
        ({"stick": 16}, [("threshold:stick=16", "rule")]),
        # Where the equilibrium is out of reach, or would take minutes, every row meets the same stand-in.
        ({"set": "banker-shows=no,yes"}, [WATCHFUL] * 2),
        ({"set": "decks=1..5"}, [WATCHFUL] * 5),
        # A key of the fixed rule asks about the fixed banker, even at the preset's own value.
        ({"set": "banker-sticks=17"}, [FIXED]),
        ({"set": {"banker_twists_soft": True}}, [FIXED]),
        ({"rules": [{"preset": "family", "banker-sticks": 17}]}, [FIXED]),
        ({"rules": ["british", "banker-sticks=16"]}, [FIXED] * 2),
    ],
)
def test_who_is_seated(options, players):
    assert seated(**options) == players


def test_a_rules_file_that_gives_the_bankers_rule_keeps_him_to_it(tmp_path):
    (tmp_path / "club.toml").write_text("banker-sticks = 17")
    assert seated(rules=tmp_path / "club.toml") == [FIXED]


def test_where_the_bank_passes_the_others_think_too():
    (scenario,) = read_scenarios(GAME, Options.read(GAME, {"rules": "british-table", "against": "guarded"}))
    assert (scenario.against.text, scenario.against.bank) == ("guarded", "equilibrium")


@pytest.mark.parametrize(
    ("ends", "text"),
    [
        ((0.037678, 0.038274), "3.8%"),
        ((0.024174, 0.024178), "2.4174% to 2.4178%"),
        ((0.024172, 0.024174), "2.417%"),
        ((0.0344, 0.0346), "3.44% to 3.46%"),
    ],
)
def test_only_the_digits_that_both_bounds_share_are_printed(ends, text):
    assert Estimate(ends[1], proved=ends).text(percent=True) == text


def test_a_strategy_that_loses_names_the_fixed_banker_and_solves_nothing(monkeypatch):
    monkeypatch.delattr(equilibrium, "equilibrium")
    said = words("pontoon --stick 16 --exact")
    assert "House edge 16.5576% against a banker who sticks on 17 (exact; you lose about 16.6" in said


def test_bank_rule_gives_the_fixed_bankers_figure_and_solves_nothing(monkeypatch):
    monkeypatch.delattr(equilibrium, "equilibrium")
    (row,) = as_json(f"pontoon {PLAIN} --bank rule --exact")["results"]
    assert row["mean"] == pytest.approx(PLAIN_AGAINST_THE_RULE, abs=5e-9)


def test_a_win_is_not_called_one_if_the_second_figure_is_interrupted(monkeypatch):
    def interrupted(rules):
        raise KeyboardInterrupt

    results = cardsim.simulate("pontoon", "guarded", exact=True)
    monkeypatch.setattr(equilibrium, "equilibrium", interrupted)
    assert results.table["mean"][0] > 0
    assert "you win" not in results.text()


@pytest.mark.parametrize("command", ["pontoon --exact", "solve pontoon"])
def test_the_stand_in_is_named_in_the_text_and_in_the_data(command):
    line = f"{command} --set banker-shows=yes,decks=infinite"
    assert "The banker plays watchful" in words(line)
    first = as_json(line)["results"][0]
    assert first["bank"] == "watchful"
    assert "not solved where his card shows" in first["assumption"]


def test_an_old_checkpoint_with_no_strategy_is_refused_with_the_upgrade_step(tmp_path):
    path = Path(shutil.copy(SAMPLES / "release-0.2/checkpoints/no-strategy.json", tmp_path))
    before = path.read_bytes()
    status, _, err = run(f"pontoon -n 4000 --checkpoint {path}")
    assert (status, "add --bank rule" in " ".join(err.split()), path.read_bytes()) == (2, True, before)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["pontoon --exact", "pontoon -n 1000", "solve pontoon"])
def test_best_play_meets_the_equilibrium_and_the_data_has_its_bounds(command):
    found = as_json(f"{command} {PLAIN}")
    first, second = [*found["results"], *found.get("second_bank", [])][:2]
    assert first["value_low"] < PLAIN_EQUILIBRIUM < first["value_high"] < first["value_low"] + 1e-5
    assert (first["bank"], second["bank"]) == ("equilibrium", "rule")
    assert second["mean"] == pytest.approx(PLAIN_AGAINST_THE_RULE, abs=5e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", ["pontoon --exact", "solve pontoon", "report pontoon --only edge -n 1000 --seed 1"]
)
def test_british_pontoon_loses_first_and_wins_second(line):
    said = words(line)
    assert said.index("you lose about 3.8 ") < said.index("-2.4437%")
    assert "3.77% to 3.83%" in said
    assert "3.82" not in said and "0.0382" not in said


@pytest.mark.slow
def test_saved_results_keep_to_the_proved_digits(tmp_path):
    succeeds(f"pontoon --exact -o {tmp_path}/best.json")
    said = words(f"show {tmp_path}/best.json")
    assert " 3.8% " in said and "3.82" not in said and "sticks on 17" not in said


@pytest.mark.slow
@pytest.mark.parametrize("strategies", ["--strategy guarded", "--stick 16 --strategy guarded"])
def test_a_strategy_that_wins_has_the_thinking_bankers_figure_beside_it(strategies):
    said = words(f"pontoon {strategies} --exact")
    edge = cardsim.simulate("pontoon", "guarded", bank="equilibrium", exact=True).table["house_edge"][0]
    assert edge > 0
    assert said.index("you win") < said.index(f"thinks (--bank equilibrium), the house edge is {edge:.4%}")


@pytest.mark.slow
def test_a_report_keeps_to_the_banker_that_it_leads_with(monkeypatch):
    variations = {"ties": ["push"], "banker-sticks": [16]}
    monkeypatch.setattr(GAME, "bank", GAME.bank._replace(variations=lambda rules: variations))
    report = cardsim.report("pontoon", n=2000, seed=1, rounds=5)
    banks = report.table.groupby("section")["bank"].agg(set).to_dict()
    assert banks == {
        "edge": {"equilibrium"},
        "banker": {"rule"},
        "rules": {"watchful"},
        "strategies": {"equilibrium"},
    }
    assert "banker-sticks=16" not in set(report.table["label"])
    said = " ".join(report.text().split())
    assert "in this section he plays watchful" in said and "Punter: where to vary your play" in said


@pytest.mark.slow
def test_advice_does_not_split_to_exploit_the_solvers_approximation():
    against_the_rule, best = (cardsim.solve("pontoon", hand="8,8", bank=bank) for bank in ("rule", None))
    assert (against_the_rule.table["label"][0], best.table["label"][0]) == ("split", "stick")


@pytest.mark.slow
def test_a_strategys_mistakes_are_found_against_the_equilibrium():
    found = json.loads(cardsim.solve("pontoon", "book").text("json"))
    rows, (solution,) = {row["label"]: row for row in found["results"]}, found["solutions"]
    costs = sum(each["cost"] for each in solution["mistakes"])
    assert costs == pytest.approx(solution["value_high"] - rows["book"]["mean"])


@pytest.mark.slow
def test_the_coach_solves_one_equilibrium_for_a_whole_sitting(monkeypatch):
    equilibrium.equilibrium(GAME.preset("british"))
    monkeypatch.delattr(equilibrium, "stored")
    page, moves = io.StringIO(), ["stick", "twist"] * 50
    played = cardsim.play("pontoon", set="shuffle=75%", moves=moves, n=4, seed=1, file=page)
    assert played.judged and "the banker plays equilibrium" in played.title()


def test_rules_of_thumb_are_left_out_where_they_would_lose_much():
    """To buy high pays only if a bust bank pays on the whole stake."""
    assert "Punter (guarded)" in words(f"solve pontoon {PLAIN}")
    assert "Punter (guarded)" not in words(f"solve pontoon {PLAIN},banker-bust-pays=first-stake")
