"""Slips with cards that would play nonsense are refused, with their line and the remedy."""

import pytest

from command import cardsim

IMPORTS = "from cardsim.cards import *\nfrom cardsim.games.tricks import NO_CARD\nHIGH = (ACE, KING)\n"


@pytest.fixture
def played(tmp_path):
    def play(game, *lines):
        body = "".join(f"    {line}\n" for line in lines)
        (tmp_path / "trap.py").write_text(f"{IMPORTS}def trap(turn):\n{body}")
        return cardsim(f"{game} --strategy {tmp_path}/trap.py:trap -n 100 --seed 1")

    return play


@pytest.mark.parametrize(
    ("game", "source", "remedy"),
    [
        ("black-maria", "min(turn.legal) + 0 * rank_of(turn.hand)", "Take one first"),
        ("black-maria", "min(turn.legal) + 0 * suit_of(of_suit(turn.hand, 1))", "Take one first"),
        ("black-maria", "max(turn.legal) if min(turn.legal).rank == 'K' else min(turn.legal)", "KING"),
        ("black-maria", "max(turn.legal) if turn.trick.led.suit in ('S', 'H') else 0", "SPADES"),
        ("chase-the-face", "turn.rank == 'A'", "never equals text"),
        ("chase-the-face", "turn.rank == ACE", "LOW_ACE"),
        ("chase-the-face", "turn.rank in (ACE, 2)", "LOW_ACE"),
        ("chase-the-face", "turn.rank not in HIGH", "LOW_ACE"),
        ("chase-the-face", "turn.gave_up == NO_CARD", "card.exists"),
        ("pontoon", "int(turn.total < 16 or turn.pair == ACE)", "LOW_ACE"),
        ("blackjack", "int(turn.total < 16 or turn.dealer == ACE)", "LOW_ACE"),
    ],
)
def test_a_slip_is_refused(played, game, source, remedy):
    status, out, err = played(game, f"return {source}")
    assert (status, out) == (2, "")
    assert remedy in err and "trap.py, line 5" in err


def test_a_set_that_the_source_does_not_show_is_refused_in_play(played):
    status, _, err = played("black-maria", "both = (turn.hand, turn.legal)", "return rank_of(both[0])")
    assert status == 2 and "Take one first" in err and "line 6" in err


@pytest.mark.parametrize(
    ("game", "source"),
    [
        ("chase-the-face", "turn.rank in (LOW_ACE, 2)"),
        ("chase-the-face", "turn.rank in range(2, ACE - 7)"),
        ("black-maria", "max(turn.legal) if max(turn.legal).rank == ACE else min(turn.legal)"),
        ("black-maria", "max(turn.legal) if turn.trick.led == NO_CARD else min(turn.legal)"),
        ("black-maria", "max(turn.legal) if max(turn.legal) == 'QS' else min(turn.legal)"),
    ],
)
def test_what_can_match_is_played(played, game, source):
    status, _, err = played(game, f"return {source}")
    assert (status, err) == (0, "")
