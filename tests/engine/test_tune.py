import math
from copy import copy
from typing import Annotated, Literal

import numpy as np
import pytest

import cardsim
import command
import toy
from cardsim import Between, CardsimError, ForbiddenError, strategy
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import assemble, read_parts
from cardsim.engine.tuning import tuner as tuner_module
from cardsim.engine.tuning.search import Heat, evolve, race
from cardsim.engine.tuning.space import Space
from cardsim.engine.tuning.tuner import Tuner
from cardsim.games.pontoon import Action, Hand
from cardsim.inputs.values import split_settings


def many(
    holding: toy.Holding,
    whole: Annotated[int, Between(1, 5)] = 2,
    real: Annotated[float, Between(-1, 1)] = 0.123,
    flag: bool = False,
    mood: Literal["calm", "wild"] = "wild",
    pair: Annotated[tuple, Between(0, 2)] = (1.0, 2.0),
    free: int = 7,
):
    return False


def space(ranges="", start=""):
    settings = (split_settings(text) if text else {} for text in (start, ranges))
    return Space(read_parts(toy.GAME, many), *settings, toy.GAME.decisions)


def spans(space):
    return [(axis.name, axis.values[0], axis.values[-1], len(axis.values)) for axis in space.axes]


def test_declared_ranges_make_the_space(caplog):
    assert spans(space()) == [
        ("whole", "1", "5", 5),
        ("real", "-1", "1", 201),
        ("flag", "no", "yes", 2),
        ("mood", "calm", "wild", 2),
        ("pair", "0", "2", 201),
        ("pair", "0", "2", 201),
    ]
    assert "free declares no range, so it stays at 7" in caplog.text


@pytest.mark.parametrize(
    ("ranges", "expected"),
    [
        ("free=3..6", [("free", "3", "6", 4)]),
        ("free=0..1000000", [("free", "0", "1000000", 1001)]),
        ("real=0..1", [("real", "0", "1", 201)]),
        ("real=0..1..0.25,whole=4,2", [("whole", "4", "2", 2), ("real", "0", "1", 5)]),
        ("whole=3..9", [("whole", "3", "5", 3)]),
        ("whole=3,real=0,pair=0/0,mood=calm", [("flag", "no", "yes", 2)]),
    ],
)
def test_given_ranges_replace_them_and_single_values_are_held(ranges, expected):
    assert spans(space(ranges)) == expected


def test_points_and_the_start_become_arguments():
    tuned = space("free=9", start="whole=4")

    def arguments(point):
        return dict(*(each.arguments for each in assemble(toy.GAME, tuned.parts(point)).answers.values()))

    start = {"whole": 4, "real": 0.123, "flag": False, "mood": "wild", "pair": (1, 2), "free": 9}
    assert arguments(None) == start
    assert arguments(tuned.home) == start | {"real": 0.12}
    moved = {"whole": 1, "real": -0.99, "flag": True, "mood": "calm", "pair": (0.5, 0), "free": 9}
    assert arguments((0, 1, 1, 0, 50, 0)) == moved


@pytest.mark.parametrize(
    ("ranges", "start", "message"),
    [
        ("whloe=1..3", "", "Did you mean 'whole'"),
        ("whole=7..9", "", "from 1 to 5"),
        ("whole=1..2.5", "", "takes a whole number"),
        ("real=nan..1", "", "real cannot be 'nan'"),
        ("whole=1..3", "real=0", "Unknown parameter to start from"),
        ("whole=3,real=0,pair=0/0,mood=calm,flag=no", "", "no parameter left to tune"),
    ],
)
def test_a_bad_space_is_refused(ranges, start, message):
    with pytest.raises(CardsimError, match=message):
        space(ranges, start)


class NoisyJudge:
    """Scores a known function, with an error that shrinks as a mean's does."""

    def __init__(self, value, sd):
        self.value, self.sd, self.plays, self.fields = value, sd, 0, []
        self.chance = np.random.default_rng(1)

    def __call__(self, points, plays):
        self.plays += plays
        self.fields.append(points)
        se = self.sd / math.sqrt(plays / len(points))
        scores = {p: self.chance.normal(self.value(p), se) for p in points if self.value(p) is not None}
        close = {point for point in scores if max(scores.values()) - scores[point] <= 6 * se}
        return Heat(scores, close, int(plays / len(points)))


def test_a_race_drops_clear_losers_at_once_and_keeps_to_its_budget():
    judge = NoisyJudge(lambda point: -((point[0] - 70) ** 2), sd=1000)
    *_, winner = race([(place,) for place in range(100)], 1e9, judge)
    assert winner == (70,)
    assert len(judge.fields[1]) < 10
    assert judge.plays <= 1e9


def test_a_tie_goes_to_the_first():
    assert list(race([(3,), (1,), (2,)], 100, NoisyJudge(lambda point: 0, sd=0)))[-1] == (3,)


def test_evolution_finds_a_peak_beside_forbidden_points():
    peak, sizes = (4, 30, 1, 0, 150, 60), (4, 200, 1, 1, 200, 200)

    def value(point):
        return (
            None
            if point[1] < 20
            else -sum(((a - b) / c) ** 2 for a, b, c in zip(point, peak, sizes, strict=True))
        )

    judge = NoisyJudge(value, sd=0.1)
    *_, winner = evolve(space(), 1e7, judge, seed=1)
    assert value(winner) > -3 * 0.1 / math.sqrt(1e7 / sum(map(len, judge.fields)))  # within its noise
    assert judge.plays <= 1e7 * (1 + 1e-9)


MISERE = copy(toy.GAME)
MISERE.higher_is_better = lambda rules: False


# Against a player who keeps, a swap pays with a 2 to 7, is level with an 8, and costs with more.
@pytest.mark.parametrize(("game", "best"), [(toy.GAME, {8, 9}), (MISERE, {3})])
def test_the_winner_is_the_known_best(game, best):
    options = Options(
        strategy=(toy.threshold,), against=toy.threshold, set={"players": "2"}, seed=1, n=50_000
    )
    tuner = Tuner(game, options, None, {"below": "5"}, {"below": "3..12"})
    outcome = tuner.run()
    assert int(tuner.search.space.values(tuner.search.winner)[0]) in best
    assert outcome.rows[1].delta.is_clear


def test_the_winner_is_scored_on_fresh_deals_that_its_text_repeats(monkeypatch):
    seeds, execute = [], tuner_module.execute
    monkeypatch.setattr(
        tuner_module, "execute", lambda study, *rest: seeds.append(study.seed) or execute(study, *rest)
    )
    found = command.as_json("tune chase-the-face --strategy threshold --start swap-below=2 -n 2000 --seed 5")
    assert seeds[-1] == 5
    assert len(set(seeds)) == len(seeds) > 1
    start, tuned = found["results"]
    assert (start["strategy"], tuned["strategy"]) == ("threshold:swap-below=2", found["tuned"])
    assert tuned["delta"] > 4 * tuned["delta_se"]
    again = cardsim.simulate("chase-the-face", found["tuned"], n=2000, seed=5)
    assert again.table["mean"][0] == tuned["mean"]


def test_threads_do_not_change_a_tuning():
    one, two = (cardsim.tune("chase-the-face", "threshold", n=500, seed=2, jobs=jobs) for jobs in (1, 2))
    assert one.text("json") == two.text("json")
    assert one.parameters == {"swap_below": int(one.strategy.partition("=")[2])}


@pytest.mark.slow
def test_a_user_s_function_is_evolved_around_what_its_check_forbids():
    def check(rules, hard):
        if hard < rules.min_stick:
            raise ForbiddenError("Too low to stick on.")

    @strategy(check=check)
    def mine(
        hand: Hand, hard: Annotated[float, Between(12, 21)] = 21, soft: Annotated[int, Between(15, 21)] = 21
    ):
        return Action.STICK if hand.total >= (soft if hand.soft else hard) else Action.TWIST

    found = cardsim.tune("pontoon", mine, rules="simple", n=1e5, seed=1)
    assert "CMA-ES" in found.text("markdown")
    assert "The winner beats the starting values" in found.text()
    assert 15 <= found.parameters["hard"] <= 17


def test_a_result_that_is_level_by_symmetry_is_tuned_by_the_house_edge():
    found = cardsim.tune(
        "pontoon", "threshold:stick=16,21", start="stick=21", rules="british-table", n=2000, seed=1
    )
    assert found.parameters == {"stick": 16}
    assert "for you in every 100 first staked" in found.text()


def test_ctrl_c_names_the_leader_so_far(monkeypatch):
    execute = tuner_module.execute

    def interrupted(study, *rest):
        if study.seed == 1:
            raise KeyboardInterrupt
        return execute(study, *rest)

    monkeypatch.setattr(tuner_module, "execute", interrupted)
    ended = command.cardsim("tune chase-the-face --strategy threshold:swap-below=1,7 -n 500 --seed 1")
    assert ended.status == 130
    assert "not yet scored: --strategy threshold:swap-below=7" in ended.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategy": "random"}, "'random' has no parameter to tune"),
        ({"strategy": ["threshold", "random"]}, "one strategy and one set of rules"),
        ({"players": "2..4"}, "one strategy and one set of rules"),
        ({"game": "pontoon", "strategy": "book+odds"}, "no parameter left to tune under these rules"),
        ({"budget": "lots"}, "--budget cannot be"),
        ({"checkpoint": "tune.json"}, "keeps no checkpoint"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(CardsimError, match=message):
        cardsim.tune(**{"game": "chase-the-face", "strategy": "threshold"} | options)
