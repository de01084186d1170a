"""A long chart, told as its boundaries."""

import itertools
from typing import NamedTuple

from cardsim import Game, Rules
from cardsim.engine.charts.outline import Spot, outline
from cardsim.model.blocks import Listing
from cardsim.results.crib import charts


class View(NamedTuple):
    high: int
    middle: int
    low: int


DECISION = Game("long", Rules).decision("play", View, moves=lambda view: (False, True))
VIEWS = list(itertools.product(range(20), repeat=3))


def told(rule):
    return list(
        charts({outline(DECISION): {Spot(view): {int(rule(*view)): 1.0} for view in VIEWS}}, Rules(), {})
    )


def test_one_boundary_is_a_sentence():
    said, order = (each.text for each in told(lambda *view: view >= (12, 6, 4)))
    assert said == "Play? Yes with high 12, middle 6, low 4 or higher. Otherwise no."
    assert order == "Views go in order of high, then middle, then low."


def test_the_field_that_decides_is_put_first():
    said, order = (each.text for each in told(lambda high, middle, low: (low, high) < (3, 9)))
    assert "No with low 3, high 9, middle 0 or higher. Otherwise yes." in said and "low, then high" in order


def test_one_move_is_always_made():
    assert [each.text for each in told(lambda *view: True)] == ["Play? Always yes."]


def test_a_few_runs_are_listed():
    listing, _ = told(lambda high, middle, low: 5 <= high <= 9)
    assert [row[::2] for row in listing.rows] == [
        [f"high {high}, middle 0, low 0", move] for high, move in ((0, "no"), (5, "yes"), (10, "no"))
    ]


def test_of_many_runs_the_longest_are_shown_and_the_rest_are_owned_to():
    listing, rest, _ = told(lambda high, middle, low: high < 10 or (high + middle + low) % 2)
    assert isinstance(listing, Listing) and listing.rows[0][0] == "high 0, middle 0, low 0"
    assert "of the 8,000 views. Save them all with -o FILE.csv." in rest.text
