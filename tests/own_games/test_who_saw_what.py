"""The coach knows what the table has shown to its seat, and nothing else."""

from typing import NamedTuple

import pytest

import cardsim

EVERYBODY, NOBODY = 2, 3


class PeekRules(cardsim.Rules):
    players: int = 2
    shown_to: int = EVERYBODY
    is_dealt: bool = False


class Guess(NamedTuple):
    nothing: int


PEEK = cardsim.Game("peek", PeekRules, pack=[0, 1, 2, 3])
GUESS = PEEK.decision("guess", Guess, moves=lambda view: range(4))


@PEEK.play
def play(rules, table):
    other = table.draw()
    card = table.hand(1, rules.shown_to)[0] if rules.is_dealt else table.draw()
    if rules.shown_to == EVERYBODY:
        table.show(other, card)
    elif rules.shown_to != NOBODY and not rules.is_dealt:
        table.show(card, to=rules.shown_to)
    table.score(0, GUESS.ask(table, 0, Guess(0)) == card)
    table.score(1, 0)


def chances(**keys):
    table = cardsim.solve(PEEK, seed=1, seat=1, deal=1, set=keys).table
    return table["mean"], table["se"]


@pytest.mark.parametrize(("shown_to", "is_dealt"), [(EVERYBODY, False), (0, False), (0, True)])
def test_a_card_that_you_saw_is_known_though_no_view_holds_it(shown_to, is_dealt):
    assert list(chances(shown_to=shown_to, is_dealt=is_dealt)[0]) == [1, 0, 0, 0]


@pytest.mark.parametrize(("shown_to", "is_dealt"), [(NOBODY, False), (1, False), (1, True)])
def test_a_card_that_you_did_not_see_may_be_any(shown_to, is_dealt):
    means, errors = chances(shown_to=shown_to, is_dealt=is_dealt)
    assert (abs(means - 1 / 4) < 4 * errors).all()
    assert (errors < 0.01).all()
