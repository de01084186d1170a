import math
import re

import numpy as np
import pytest

import cardsim
from cardsim import CardsimError
from cardsim.cards import parse_cards
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.runner import Runner
from cardsim.games.brag import GAME, check_solvable
from cardsim.games.brag.advice import against_one
from cardsim.model.blocks import Chart, Listing, Shares
from cardsim.model.scenario import Question, Scenario
from command import as_json, succeeds

SMALL = {"players": 2, "max-stake": 2, "circuits": 2}
SMALL_OPTIONS = "--set max-stake=2 --set circuits=2"


def solve(keys=SMALL, **question):
    return GAME.solver.solve(GAME.preset().changed(keys), Question(**question))


@pytest.mark.slow
def test_plain_solve_is_for_two_and_nearly_perfect():
    found = as_json("solve brag")
    first, dealer = found["results"]
    assert first["rules"]["players"] == 2
    assert first["mean"] == -dealer["mean"] > 0
    assert 0 < found["solutions"][0]["exploitability"] < 0.003


@pytest.mark.parametrize(
    "keys", [{}, {"max-stake": 1, "circuits": 1}, {"ante": 100, "braggers": "none"}], ids=str
)
def test_the_charts_and_plots_are_whole(keys):
    done = []
    blocks = solve(SMALL | keys, progress=done.append).blocks
    assert done == sorted(done) and done[0] >= 0 and 0.9 < done[-1] <= 1
    first, *others = (block for block in blocks if isinstance(block, Chart))
    assert first.title == "As first player: your first turn" and "As dealer" in others[-1].title
    assert "retire" not in first.cells[0][0] and not any("see" in row[0] for row in first.cells)
    assert all(row[0].startswith(("retire", "match", "raise to", "see")) for c in others for row in c.cells)
    plots = [block for block in blocks if isinstance(block, Shares)]
    assert len(plots) >= 2
    for plot in plots:
        assert (plot.x[0], plot.x[-1]) == pytest.approx((0, 100))
        assert np.sum([series.values for series in plot.series], axis=0) == pytest.approx(1)


def test_nobody_bluffs_when_the_hands_are_about_to_be_shown():
    (listing,) = (block for block in solve().blocks if isinstance(block, Listing))
    bluffs = {row[1]: row[listing.columns.index("Bluff")] for row in listing.rows}
    assert bluffs["1-1-2"] == "0%" != bluffs["1-1"]


def test_the_crib_is_one_page(tmp_path):
    succeeds(f"solve brag {SMALL_OPTIONS} -o {tmp_path / 'crib.pdf'}")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "crib.pdf").read_bytes())) == 1


def test_sampling_optimal_finds_its_exploitability():
    solution = solve(player=read_player(GAME, "optimal"))
    judged = solution.values["optimal"]
    assert judged.se > 0
    assert -judged.mean == pytest.approx(solution.details["exploitability"], abs=4 * judged.se)


@pytest.mark.parametrize("keys", [{"max-stake": 100}, {"circuits": 20}, {"max-stake": 100, "circuits": 20}])
def test_a_tree_too_big_is_refused_with_keys_that_fit(keys):
    rules = GAME.preset().changed({"players": 2} | keys)
    with pytest.raises(CardsimError, match="positions") as refusal:
        GAME.solver.solve(rules, Question())
    advice = re.findall(r"--set ([\w-]+)=(\d+)", str(refusal.value))
    assert [name for name, _ in advice] == ["max-stake", "circuits"]
    for name, value in advice:
        check_solvable(rules.changed({name: value}))
        with pytest.raises(CardsimError):
            check_solvable(rules.changed({name: int(value) + 1}))


def test_more_players_have_no_equilibrium_and_are_left_to_the_best_reply():
    assert solve({"players": 4}) is None
    with pytest.raises(CardsimError, match="two players, not 4"):
        cardsim.simulate("brag", "optimal", players=4)


def test_the_chance_against_one_hand_is_exact():
    # Three aces lose to the four prials of 3s. A-2-3 of spades loses to 43 prials, and has 3 equals.
    modern, others = GAME.preset("modern"), math.comb(49, 3)
    assert against_one(modern, parse_cards("AS AH AD")) == pytest.approx((1 - 4 / others, 0))
    assert against_one(modern, parse_cards("AS 2S 3S")) == pytest.approx((1 - 46 / others, 3 / others))


@pytest.mark.parametrize("hand", ["KS KH 4D", "AD 5S 3C", "7S 4H 2C"])
def test_the_calculated_first_moves_are_what_playing_them_makes(hand):
    # With one circuit the first player has no later choice, so the simulation is of the same play.
    keys, deals = SMALL | {"circuits": 1}, 400_000
    rules, optimal, values = (
        GAME.preset().changed(keys),
        read_player(GAME, "optimal"),
        solve(keys, hand=hand).values,
    )
    opening, decision, moves = GAME.advice.first_moves(rules, Question(hand=hand, seat=0))
    for name, move in moves.items():
        scenario = Scenario(GAME, rules, optimal, optimal, 0, opening=opening, first_move=(decision, move))
        played = Runner([scenario]).play(1, 0, deals, True)
        profits = played[0].results / GAME.result(rules).scale
        tolerance = 4 * profits.std() / math.sqrt(deals) + 1e-4  # for a reply too rare to have come up
        assert values[f"first player: {name}"].mean == pytest.approx(profits.mean(), abs=tolerance)


def test_a_hand_at_a_fuller_table_is_simulated():
    said = succeeds('solve brag --hand "KS KH 4D" --seat 4 --against pot-odds -n 2000 --seed 1')
    assert "(pair K-K-4) beats 97.16% of other hands" in said
    assert "Among 4 players it is the best hand" in said


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("hand", ["", "KS KH", "KS KH 4D 5D"])
def test_a_hand_must_be_three_cards(hand, players):
    with pytest.raises(CardsimError, match="three cards"):
        solve({"players": players}, hand=hand)
