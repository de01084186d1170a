import math
from itertools import combinations

import numpy as np
import pytest

import cardsim
from cardsim import Rng, strategy
from cardsim.engine.planning.players import read_player
from cardsim.games.brag import GAME, RETIRE, SEE, Turn
from cardsim.games.brag.game import Terms
from cardsim.games.brag.solve import solved
from cardsim.games.brag.solver.equilibrium import bucket_starts, find_equilibrium, hands_of
from cardsim.games.brag.solver.judge import Judge
from cardsim.games.brag.solver.response import Response
from cardsim.games.brag.solver.showdown import field_of, showdown
from cardsim.games.brag.solver.tree import OVER, ROOT, betting_tree, children, grow, tree_size
from reference import brag as reference

SMALL = {"players": 2, "max-stake": 2, "circuits": 2}


def quietly(done):
    pass


def rules_of(preset=None, **keys):
    return GAME.preset(preset).changed(SMALL).changed(keys)


def lines(tree, node=ROOT, moves=()):
    """Each node, with the moves that lead to it."""
    yield node, moves
    for child in children(tree, node):
        yield from lines(tree, child, (*moves, int(tree.move[child])))


def test_kuhn_poker_is_worth_minus_an_eighteenth():
    """Kuhn, A simplified two-person poker (1950)."""
    check, bet = 1, 2

    def costs(moves):
        if moves in [(), (check,)]:
            return {check: 0, bet: 1}
        return {RETIRE: 0, SEE: 1} if moves[-1] == bet else {}

    tree, hands = grow((1, 1), costs), field_of(np.array([1, 2, 4]), np.arange(3))
    found = find_equilibrium(tree, hands, np.arange(3), quietly)
    _, (first, second) = found.responses(quietly)
    assert -second <= -1 / 18 <= first
    assert first + second < 0.002
    nodes = {moves: node for node, moves in lines(tree)}
    # The second player's strategy is unique: bluff a third of jacks, and call with a third of queens.
    assert found.chances[nodes[check, bet]] == pytest.approx([1 / 3, 0, 1], abs=0.01)
    assert found.chances[nodes[bet, SEE]] == pytest.approx([0, 1 / 3, 1], abs=0.01)


@pytest.mark.parametrize("keys", [{}, {"max_stake": 1, "circuits": 1}, {"max_stake": 4, "ante": 3}], ids=str)
@pytest.mark.parametrize("preset", ["braggers", "modern"])
def test_the_tree_has_the_reference_s_moves_and_payments(preset, keys):
    rules = rules_of(preset, **keys)
    tree = betting_tree(Terms.of(rules))
    assert len(tree.end) == tree_size(rules.max_stake, rules.circuits)
    nodes = {moves: node for node, moves in lines(tree)}
    for moves in (moves for moves, node in nodes.items() if tree.actor[node] == OVER):

        def decide(seat, decision, legal, knows, moves=moves):
            node = nodes[moves[: len(knows[2:])]]
            assert (seat, sorted(legal)) == (tree.actor[node], sorted(tree.move[list(children(tree, node))]))
            return moves[len(knows[2:])]

        still_in, paid, *_ = reference.bet(rules.settings(), [[], []], decide, rules.opening_stake)
        for better, sign in ((0, 1), (1, -1)):
            wins = (better if len(still_in) == 2 else still_in[0]) == 0
            assert tree.gain[nodes[moves]] + sign * tree.swing[nodes[moves]] == sum(paid) * wins - paid[0]


def test_a_showdown_counts_as_comparing_every_pair_of_hands_does():
    hands, weights = hands_of(rules_of()), np.random.default_rng(1).random(22100)
    meets, leads = showdown(hands, weights)
    for hand in [*range(0, 22100, 37), 22099]:
        met = weights * (hands.cards & hands.cards[hand] == 0)
        assert meets[hand] == pytest.approx(met.sum())
        assert leads[hand] == pytest.approx(met @ np.sign(hands.strengths[hand] - hands.strengths), abs=1e-6)


@pytest.mark.parametrize("seat", range(2))
def test_the_best_response_is_that_of_a_plain_search_on_a_short_pack(seat):
    chance, tree = np.random.default_rng(seat), betting_tree(Terms.of(rules_of()))
    cards = np.array([sum(1 << card for card in hand) for hand in combinations(range(8), 3)])
    hands = field_of(cards, chance.integers(12, size=len(cards)))
    policy, reach = np.ones((2, len(tree.end), len(cards)))
    nodes = {moves: node for node, moves in lines(tree)}
    for moves, node in nodes.items():
        if after := list(children(tree, node)):
            policy[after] = chance.dirichlet([0.3] * len(after), len(cards)).T
        reach[node] = policy[node] * reach[nodes[moves[:-2]]]

    def best(node, hand, met):
        if tree.actor[node] == OVER:
            lead = np.sign(hands.strengths[hand] - hands.strengths)
            return met @ (tree.gain[node] * (-1) ** seat + tree.swing[node] * lead)
        if tree.actor[node] == seat:
            return max(best(child, hand, met) for child in children(tree, node))
        return sum(best(child, hand, met * policy[child]) for child in children(tree, node))

    others = hands.cards[:, None] & hands.cards == 0
    expected = np.mean([best(ROOT, hand, met / met.sum()) for hand, met in enumerate(others)])
    assert Response(tree, hands, seat).profit(reach.__getitem__, quietly) == pytest.approx(expected)


@pytest.mark.parametrize("preset", ["braggers", "modern"])
def test_no_bucket_parts_equal_hands_or_joins_classes(preset):
    hands = hands_of(rules_of(preset))
    starts = bucket_starts(hands)
    assert set(starts) <= set(hands.starts)
    assert set(np.flatnonzero(np.diff(hands.strengths % 16)) + 1) <= set(starts)


@pytest.mark.parametrize("preset", ["braggers", "modern"])
def test_the_small_game_is_solved_and_optimal_makes_its_value(preset):
    game = solved(rules_of(preset), quietly)
    assert 0 < game.exploitability < 0.01
    settings = {"strategy": "optimal", "against": "optimal", "seat": 1, "n": 2e6, "seed": 1}
    row = cardsim.simulate("brag", rules=preset, set=SMALL, **settings).table.iloc[0]
    assert row["mean"] == pytest.approx(game.value(0), abs=4 * row["se"] + game.exploitability)


def verdict(player, seat, **keys):
    rules = rules_of(**keys)
    judge = Judge(rules, read_player(GAME, player), betting_tree(Terms.of(rules)), hands_of(rules))
    return judge.verdict(seat, quietly)


def test_a_player_who_always_retires_loses_only_the_antes():
    timid = "percentile:stay-above=100"
    assert [verdict(timid, seat, ante=2).taken.mean for seat in range(2)] == pytest.approx([2, 3])


def margins_of_hands():
    """For each hand, its chance of beating another less its chance of losing."""
    hands = hands_of(rules_of())
    return showdown(hands, np.ones(22100))[1] / math.comb(49, 3)


def test_a_dealer_who_always_sees_loses_what_can_be_worked_out():
    # Opening for s, against a dealer who pays 1 + s + 1, makes 1 + (s + 1) × margin. Retiring makes 0.
    margin = margins_of_hands()
    expected = np.max([0 * margin, 1 + 2 * margin, 1 + 3 * margin], axis=0).mean()
    taken, ceiling = verdict("percentile:stay-above=0,raise-above=100", 1)
    assert (taken.mean, taken.se, ceiling) == pytest.approx((expected, 0, expected))


@strategy(memory=1)
def moody(turn: Turn, rng: Rng, memory):
    """Decides once whether to see it through. If not, it retires on its second turn."""
    if turn.circuit == 0:
        memory[0] = rng.random() < 0.7
        return turn.stake
    keen, memory[0] = memory[0], 0  # which must not reach any other line of betting
    return SEE if keen else RETIRE


def test_chance_and_memory_are_judged_as_they_are_played():
    # It opens for 1. The dealer may retire, see for 2, or pay s: and then it retires, or sees for s + 1.
    margin = margins_of_hands()
    paying = [0.3 * 1 + 0.7 * (0.5 + (stake + 1.5) * margin) for stake in (1, 2)]
    expected = np.max([-1 + 0 * margin, -1 + 2 * margin, *paying], axis=0).mean()
    taken, ceiling = verdict(moody, 0)
    assert 0 < taken.se < 0.001
    assert taken.mean == pytest.approx(expected, abs=4 * taken.se)
    assert ceiling == pytest.approx(expected, abs=4 * taken.se)


def test_an_illegal_answer_on_a_rare_line_is_explained():
    def greedy(turn: Turn):
        return turn.stake + (turn.circuit == 1)

    with pytest.raises(cardsim.CardsimError, match=r"(?s)'greedy'.* answered a stake of 3.*a stake of 2"):
        verdict(greedy, 0)
