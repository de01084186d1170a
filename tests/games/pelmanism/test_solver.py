from fractions import Fraction
from functools import cache

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.runner import Runner
from cardsim.engine.statistics.rows import simulated_rows
from cardsim.games.pelmanism import GAME
from cardsim.games.pelmanism.solver.states import start_of
from cardsim.games.pelmanism.solver.tactics import tactics
from cardsim.model.scenario import Question, Scenario

# Velleman and Warrington, "What to expect in a game of memory" (2013).
TURNS_ALONE = {2: "8/3", 3: "13/3", 4: "622/105", 5: "793/105"}
# Zwick and Paterson, "The memory game" (1993).
STARTERS_LEAD = {2: "-2/3", 3: "-1/5", 4: "-4/35", 5: "-1/35", 6: "2/1155", 7: "61/1155"}


def scenario(keys, player, against=None, seat=None):
    players = read_player(GAME, player), read_player(GAME, against or player)
    return Scenario(GAME, GAME.rules.of(keys), *players, seat)


def simulated(played, games):
    return simulated_rows([played], Runner([played]).play(1, 0, games))[0]


def assert_near(estimate, value):
    assert abs(estimate.mean - value) <= 4 * estimate.se + estimate.bound + 1e-9


@pytest.mark.parametrize(("pairs", "turns"), TURNS_ALONE.items())
def test_the_turns_needed_alone(pairs, turns):
    played = scenario({"pairs": pairs, "players": 1}, "perfect")
    assert GAME.solver.solve(played.rules, Question()).details["fraction"] == turns
    assert GAME.solver.exact(played).mean == float(Fraction(turns))
    assert_near(simulated(played, 200_000).result, Fraction(turns))


@pytest.mark.parametrize(("pairs", "lead"), STARTERS_LEAD.items())
def test_the_starters_lead(pairs, lead):
    played = scenario({"pairs": pairs}, "crafty", seat=0)
    assert GAME.solver.solve(played.rules, Question()).details["fraction"] == lead
    assert GAME.solver.exact(played).figures["starter_lead"] == pytest.approx(float(Fraction(lead)))
    assert_near(simulated(played, 300_000).figures["starter_lead"], Fraction(lead))


def lead_by_search(sizes, sacrifices):
    """The starter's lead by trying every turn on named kinds.

    A sacrifice leaves a known pair, or turns a known card and then an unseen one.
    """

    def turn_up(kinds, index):
        unseen, known = kinds[index]
        return (*kinds[:index], (unseen - 1, known + 1), *kinds[index + 1 :])

    def unseen_card(kinds, then):
        total = sum(unseen for unseen, _ in kinds)
        return sum(Fraction(n, total) * then(turn_up(kinds, i), i) for i, (n, _) in enumerate(kinds) if n)

    def finish(kinds, first, second):
        if first != second:
            return -lead(tuple(sorted(kinds)))
        left = [(unseen, known - 2 * (index == first)) for index, (unseen, known) in enumerate(kinds)]
        return 1 + lead(tuple(sorted(left)))

    def second_card(kinds, first, first_was_unseen=True):
        """Two known cards that do not pair are a wasted turn, which `lead` allows for."""
        if not sacrifices and kinds[first][1] > 1:
            return finish(kinds, first, first)
        seconds = [i for i, (_, known) in enumerate(kinds) if known > (i == first)]
        values = [finish(kinds, first, i) for i in seconds if first_was_unseen or i == first]
        if any(unseen for unseen, _ in kinds):
            values.append(unseen_card(kinds, lambda after, second: finish(after, first, second)))
        return max(values)

    @cache
    def lead(kinds):
        known = [index for index, (_, known) in enumerate(kinds) if known]
        firsts = [index for index in known if sacrifices or kinds[index][1] > 1]
        values = [second_card(kinds, first, first_was_unseen=False) for first in firsts]
        if values and not sacrifices:
            return max(values)
        if any(unseen for unseen, _ in kinds):
            values.append(unseen_card(kinds, second_card))
        return max(values + [0] * (len(known) > 1), default=0)

    return lead(tuple((size, 0) for size in sizes))


def solved_lead(sizes):
    return 2 * tactics(sizes, 2, Fraction).leads[start_of(sizes)][0]


@pytest.mark.parametrize("pairs", [4, 5, 6])
def test_with_plain_pairs_no_other_move_is_better(pairs):
    assert solved_lead((2,) * pairs) == lead_by_search((2,) * pairs, sacrifices=True)


@pytest.mark.parametrize("sizes", [(4, 4), (4, 4, 2), (4, 4, 4, 2)])
def test_with_four_of_a_kind_the_tactics_are_the_best_that_make_no_sacrifice(sizes):
    assert solved_lead(sizes) == lead_by_search(sizes, sacrifices=False)
    assert solved_lead(sizes) != lead_by_search(sizes, sacrifices=True)


def test_solve_does_not_call_them_best_play():
    assert "best play" not in GAME.solver.solve(GAME.preset(), Question()).blocks[0].text


@pytest.mark.parametrize(
    ("keys", "player", "against", "seat"),
    [
        ({"players": 1}, "crafty", None, None),
        ({}, "crafty", "perfect", None),
        ({}, "crafty:fight=yes", "crafty", 1),
        ({"pairs": 8, "stalemate": 20}, "crafty:fight=yes", None, 0),
    ],
)
def test_exact_results_agree_with_simulated_ones(keys, player, against, seat):
    played = scenario(keys, player, against, seat)
    exact, row = GAME.solver.exact(played), simulated(played, 40_000)
    assert_near(row.result, exact.mean)
    for name, value in exact.figures.items():
        assert_near(row.figures[name], value)
    for name, cells in exact.breakdowns.items():
        for (often, mean), cell in zip(cells, row.breakdowns[name], strict=True):
            if often:
                assert_near(cell.average, mean)


def test_the_leads_of_three_players_agree_with_simulation():
    played = scenario({"players": 3, "pairs": 6}, "crafty")
    leads = tactics((2,) * 6, 3).leads[start_of((2,) * 6)]
    for cell, lead in zip(simulated(played, 100_000).breakdowns["pairs_by_seat"], leads, strict=True):
        assert_near(cell.average, 2 + lead)


def test_solve_judges_a_strategy():
    def value(strategy, **keys):
        question = Question(player=read_player(GAME, strategy))
        return GAME.solver.solve(GAME.rules.of({"pairs": 5, **keys}), question).values[strategy]

    assert value("none").mean < value("perfect").mean < 0.5
    alone = value("none", players=1)
    assert abs(alone.mean - 5**2) < 4 * alone.se  # n pairs take 2n - 1 turns to find one


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"players": 3}, "1 or 2 players"),
        ({"set": {"decks": 2}}, "at most 4 cards of a kind"),
        ({"set": {"stalemate": 5}}, "Set it to 32 or more"),
        ({"strategy": "fading"}, "not fading"),
        ({"against": "crafty:rate=0.1"}, "not crafty:rate=0.1"),
    ],
)
def test_exact_refuses_what_it_cannot_calculate(options, complaint):
    with pytest.raises(CardsimError, match=complaint):
        cardsim.simulate("palmanism", exact=True, **options)
