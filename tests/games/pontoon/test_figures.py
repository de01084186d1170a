"""Values that this product did not make."""

from unittest.mock import patch

import numpy as np
import pytest

from cardsim.engine.playing.match import Match
from cardsim.games.twenty_one.fast.tabulated import Planned
from cardsim.games.twenty_one.standings import BUST, PONTOON
from games.pontoon.support import rows, scenario

ERRORS = 4


def test_the_thresholds_meet_their_enumerated_values():
    """From an exact enumeration of the British rules, made apart from this product."""
    sixteen, eighteen = rows(scenario("threshold:stick=16"), scenario("threshold:stick=18"), trials=10**8)
    assert abs(sixteen.result.mean + 0.16557579) < ERRORS * sixteen.result.se
    assert abs(eighteen.result.mean + 0.17472569) < ERRORS * eighteen.result.se
    assert abs(eighteen.delta.mean + 0.17472569 - 0.16557579) < ERRORS * eighteen.delta.se
    # A square is 1 or 4, so its standard deviation is under 1.5; that of the root is under 1.5 / (2 × 1.15).
    assert sixteen.sd == pytest.approx(1.150233, abs=ERRORS * 0.66 / 10**4)


def test_the_banker_ends_as_the_standard_blackjack_table_says():
    table = {17: 0.145126, 18: 0.139497, 19: 0.133464, 20: 0.180252, 21: 0.072731}
    table |= {PONTOON: 0.047337, BUST: 0.281593}
    planned, trials = Planned(scenario("mimic", "blackjack", decks="infinite")), 4_000_000
    with patch.object(Match, "play", autospec=True, side_effect=Match.play) as play:
        planned.play(1, np.arange(trials))
    found = play.call_args.kwargs["setup"].counts.sum(axis=(0, 1)) / trials
    assert set(np.flatnonzero(found)) == set(table)
    for standing, chance in table.items():
        assert abs(found[standing] - chance) < ERRORS * (chance * (1 - chance) / trials) ** 0.5


@pytest.mark.parametrize(
    ("preset", "decks", "profit"),
    [
        ("british", "infinite", 0.06779492),  # by enumeration
        ("casino", "infinite", -0.00293744),  # likewise
        ("blackjack", "infinite", -0.00511734),  # Wizard of Odds' infinite-deck analysis, to four hands
        ("blackjack", 1, 0.001839),  # Wizard of Odds, blackjack appendix 9
    ],
)
def test_best_play_earns_its_published_value(preset, decks, profit):
    (row,) = rows(scenario("optimal", preset, decks=decks), trials=4 * 10**7)
    assert abs(row.result.mean - profit) < ERRORS * row.result.se
