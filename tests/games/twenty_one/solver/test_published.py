"""Values that were not made by cardsim."""

import numpy as np
import pytest

from cardsim.engine.planning.players import read_player
from cardsim.games.pontoon import GAME
from cardsim.games.twenty_one.charts.chart import CARDS, HARD, HIDDEN, PAIR, ROWS, SOFT, Column, Move, Row
from cardsim.games.twenty_one.solver.chances import Endings, Problem, fixed_banking, holdings_of
from cardsim.games.twenty_one.solver.charting import best_chart
from cardsim.games.twenty_one.solver.hands import shoe_of
from cardsim.model.scenario import Scenario


def exact(preset, strategy="optimal", **keys):
    player = read_player(GAME, strategy)
    return GAME.solver.exact(Scenario(GAME, GAME.preset(preset).changed(keys), player, player))


@pytest.mark.parametrize(
    ("preset", "strategy", "keys", "profit"),
    [
        # From a separate exact enumeration of the rules.
        ("british", "threshold:stick=16", {}, -0.16557579),
        ("british", "threshold:stick=18", {}, -0.17472569),
        ("british", "optimal", {"decks": "infinite"}, 0.06779492),
        ("casino", "optimal", {"decks": "infinite"}, -0.00293744),
        # Wizard of Odds' infinite-deck analysis, limited to four hands.
        ("blackjack", "optimal", {"decks": "infinite"}, -0.00511734),
    ],
)
def test_exact_values_are_met_to_their_last_digit(preset, strategy, keys, profit):
    assert exact(preset, strategy, **keys).mean == pytest.approx(profit, abs=0.5e-8)


def test_the_standard_deviation_of_sticking_on_16():
    assert exact("british", "threshold:stick=16").sd == pytest.approx(1.150233, abs=0.5e-6)


@pytest.mark.parametrize(("buy_after_split", "profit"), [(True, 0.001839), (False, 0.000423)])
def test_one_pack_of_blackjack_is_met_to_the_fifth_decimal(buy_after_split, profit):
    # Wizard of Odds, blackjack appendix 9. Analyses differ in the fifth decimal, by their resplits.
    assert exact("blackjack", decks=1, buy_after_split=buy_after_split).mean == pytest.approx(
        profit, abs=1e-5
    )


@pytest.mark.parametrize(("decks", "profit"), [(8, -0.0043), (6, -0.0047), (2, -0.0084), (1, -0.0142)])
def test_casino_pontoon_by_packs(decks, profit):
    # From a separate calculation, to four places.
    assert exact("casino", decks=decks).mean == pytest.approx(profit, abs=0.5e-4)


def test_the_standard_table_of_the_bankers_hands():
    rules = GAME.preset("blackjack").changed({"decks": "infinite"})
    endings = Endings(holdings_of(rules), fixed_banking(rules), shoe_of(rules))
    bust, *totals, trick, pontoon = endings.chances(np.zeros((1, 10), int), np.zeros(1, int))[0].sum(axis=0)
    table = [0.145126, 0.139497, 0.133464, 0.180252, 0.072731, 0.047337, 0.281593]
    assert [*totals, pontoon, bust] == pytest.approx(table, abs=0.5e-6)
    assert trick == 0


def published_casino_move(row, cards):
    """Wizard of Odds' chart for casino Pontoon."""
    total, soft = row.number, row.kind == SOFT
    if cards == 4:
        return Move.BUY if soft or total <= 16 else Move.TWIST if total == 17 else Move.STICK
    if (cards == 3 and total >= 19) if soft else 12 - cards <= total <= 11:
        return Move.BUY
    return Move.STICK if total >= (19 if soft else 15) else Move.TWIST


def test_the_casino_chart_is_the_published_one():
    cells = best_chart(Problem(GAME.preset("casino")))[0].cells
    places = [(row, cards) for row in ROWS for cards in (2, 3, 4) if row.kind != PAIR and row.can_have(cards)]
    ours = {(row, cards): cells[row, Column(cards, HIDDEN)][0] for row, cards in places}
    assert ours == {place: published_casino_move(*place) for place in places}
    assert [card for card in CARDS if cells[Row(PAIR, card), Column(2, HIDDEN)] == (Move.SPLIT,)] == [8, 1]


def test_the_best_known_cells_of_blackjack_basic_strategy():
    cells = best_chart(Problem(GAME.preset("blackjack")))[0].cells

    def row(kind, number):
        return "".join(cells[Row(kind, number), Column(2, card)][0].value[:2] + " " for card in CARDS).split()

    assert row(HARD, 12) == ["tw", "tw", "st", "st", "st", "tw", "tw", "tw", "tw", "tw"]
    assert row(HARD, 16) == ["st", "st", "st", "st", "st", "tw", "tw", "tw", "tw", "tw"]
    assert row(SOFT, 18) == ["st", "bu", "bu", "bu", "bu", "st", "st", "tw", "tw", "tw"]
    assert row(PAIR, 9) == ["sp", "sp", "sp", "sp", "sp", "st", "sp", "sp", "st", "st"]
