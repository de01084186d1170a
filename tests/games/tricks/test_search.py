import numpy as np
import pytest

from cardsim.cards import card_names, highest, parse_cards
from cardsim.games.tricks import first_trick
from cardsim_strategies.tricks import SEARCH_MEMORY, distinct, list_moves, searcher
from trick_tables import estimate, scenario

CLEAR = 3  # standard errors


@pytest.mark.parametrize(
    ("game", "strategy", "trials", "margin"),
    [
        ("black-maria", "search", 500, 2),
        ("knock-out-whist", "search:playouts=300", 2000, 0),
        ("karnoeffel", "search", 1000, 0),
    ],
)
@pytest.mark.slow
def test_search_beats_the_best_heuristic(game, strategy, trials, margin):
    played = scenario(game, strategy, scenario(game).player.text)
    mean, error = estimate(played, trials)
    gain = (mean - played.game.par(played.rules)) * (1 if played.game.higher_is_better(played.rules) else -1)
    assert gain - CLEAR * error > margin


@pytest.mark.parametrize(
    ("favourite", "special", "kept"),
    [("2C", "", "K♠ 9♥ 7♥ 2♣"), ("4H", "", "K♠ 9♥ 4♥ 2♣"), ("2C", "QS", "K♠ Q♠ J♠ 9♥ 7♥ 2♣")],
)
def test_cards_that_play_alike_are_searched_once(favourite, special, kept):
    """The 5♥ has gone, but the 8♥ lies in this trick, and so still parts the 7 from the 9."""
    trick = first_trick(0b111, 0)._replace(cards=parse_cards("8H"), played=parse_cards("8H 5H"))
    cards = parse_cards("KS QS JS 9H 7H 6H 4H 2C")
    assert card_names(distinct(cards, highest(parse_cards(favourite)), trick, parse_cards(special))) == kept


@pytest.mark.parametrize(("head_start", "best"), [(0, 9), (10_000, 2)])
def test_halving_keeps_to_its_budget_and_finds_the_best_move(head_start, best):
    tried, memory = [], np.zeros(SEARCH_MEMORY, np.int64)
    search = searcher(lambda *_: None, lambda view, move, world: tried.append(move) or move, head_start)
    assert search.py_func(None, list_moves(0b1001101110, 2, memory), 180, None, memory) == best
    assert len(tried) == 180
    assert tried.count(9) == 10 + 20 + 30
