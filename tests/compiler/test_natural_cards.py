"""Everyday Python on cards gives the same compiled as interpreted, and what plain lists of names give."""

import numpy as np
import pytest

import cardsim
from cardsim.cards import SPADES, Card, Cards, of_suit
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import read_scenarios
from cardsim.engine.playing.match import Match
from command import cardsim as command

HEAD = """
from typing import Annotated
import numpy as np
from cardsim.cards import *
from cardsim.games.black_maria import Passing, Turn

class Notes:
    led: int = 5
    gone: Cards
    last: Card
    share: float = 0.5
    by_suit: Annotated[np.ndarray, 4]
"""
PASSES = {
    "slice": "return sorted(view.hand)[-3:]",
    "reverse": "return sorted(view.hand, reverse=True)[:view.number]",
    "keyed": "return sorted(view.hand, key=lambda card: (card.suit == SPADES, card.rank))[-3:]",
    "set": "return set(list(view.hand)[:3])",
    "tuple": "low = sorted(view.hand); return low[0], low[1], max(view.hand)",
    "sort": "cards = list(view.hand); cards.sort(key=lambda card: -card.rank); return cards[:3]",
    "by length": "return sorted(view.hand, key=lambda card: len(of_suit(view.hand, card.suit)))[:3]",
}
PLAYS = {
    "max": "return max(view.legal) if len(view.hand) > 4 else min(view.legal)",
    "name": 'return "QS" if "QS" in view.legal else min(view.legal)',
    "int": "return max(view.legal) if int(view.trick.cards) < int(view.legal) else min(view.legal)",
    "choice": "return rng.choice(view.legal)",
    "mixed": """
    if "QS" in view.legal and view.trick.led.exists and view.trick.led.suit != SPADES:
        return "QS"
    low = [card for card in view.legal if card.rank < 7]
    return rng.choice(low) if low else max(view.legal, key=lambda card: card.rank)""",
    "loop": """
    best = -1
    for card in view.legal:
        if card != "QS" and card not in view.trick.beaters:
            best = card
    return best if best >= 0 else lowest(view.legal)""",
    "sum": "return max(view.legal) if sum(c.suit == HEARTS for c in view.hand) > 2 else min(view.legal)",
    "any": "return max(view.legal) if any(c.is_ace for c in view.hand) else min(view.legal)",
    "sets": "safe = view.legal & ~view.deal.penalties; return max(safe) if safe else min(view.legal)",
    "of lists": "return max(min(view.legal), max([c for c in view.legal if c.rank < 9] + [min(view.legal)]))",
    "parts": "return max(view.legal) if max(list(view.hand)).suit == HEARTS else min(view.legal)",
    "memory": """
    memory.led += 1
    memory.gone |= view.trick.cards
    memory.share *= 0.9
    memory.by_suit[min(view.legal).suit] += 1
    is_bold = (memory.led + len(memory.gone) + memory.by_suit[2] + memory.last.rank) % 2 or memory.share > 0.4
    memory.last = max(view.legal) if is_bold else min(view.legal)
    return memory.last""",
}


def match_of(folder, view, body):
    path = folder / "mine.py"
    body = body if body.startswith("\n") else f"\n    {body}"
    path.write_text(f"{HEAD}\ndef mine(view: {view}, rng, memory: Notes):{body}\n")
    game = find_game("black-maria")
    return Match(read_scenarios(game, Options.read(game, {"strategy": f"{path}:mine"}))[0])


@pytest.mark.parametrize(
    ("view", "body"),
    [
        pytest.param(view, body, id=name, marks=() if name in ("slice", "mixed") else pytest.mark.slow)
        for view, bodies in (("Passing", PASSES), ("Turn", PLAYS))
        for name, body in bodies.items()
    ],
)
def test_compiled_as_in_python(view, body, tmp_path, caplog):
    match, trials = match_of(tmp_path, view, body), np.arange(12)
    assert not match.is_slow, caplog.text
    assert match.play(1, trials) == match.play(1, trials, compiled=False)


def test_the_first_strategy_that_anybody_writes_is_high_cards(tmp_path):
    mine = match_of(tmp_path, "Passing", PASSES["slice"]).play(3, np.arange(500))
    theirs = cardsim.simulate("black-maria", "high-cards", n=500, seed=3).outcome.progress.tallies[0]
    assert mine.sums.tolist() == theirs.sums.tolist()


def test_one_that_cannot_be_compiled_still_has_cards(tmp_path):
    match = match_of(
        tmp_path, "Turn", 'return {str(card): card for card in view.legal}[f"{max(view.legal)}"]'
    )
    assert match.is_slow
    assert match.play(1, np.arange(5)) == match.play(1, np.arange(5), compiled=False)


def test_cards_are_still_integers():
    hand = Cards("QS 4D 9S")
    assert (f"{hand}", f"{hand:d}", hand + 0) == ("Q♠ 9♠ 4♦", str(2**51 + 2**39 + 2**17), int(hand))
    assert list(of_suit(hand, SPADES)) == ["9S", "QS"] and {Card("QS"): 1}[51] == 1


@pytest.mark.parametrize(
    ("answer", "said"), [("sorted(view.hand)[-2:]", "any 3 different"), ('"XX"', "answered 'XX'")]
)
def test_a_wrong_answer_is_named(answer, said, tmp_path):
    (tmp_path / "bad.py").write_text(f"{HEAD}\ndef bad(view: Passing):\n    return {answer}\n")
    status, _, err = command(f"black-maria --strategy {tmp_path}/bad.py:bad -n 5")
    assert status == 2 and said in err


def by_name(turn):
    return "see" if turn.may_see else "raise" if turn.percentile > 90 else "match"


def by_number(turn):
    return -1 if turn.may_see else min(turn.stake + 1, turn.max_stake) if turn.percentile > 90 else turn.stake


def test_moves_by_name(caplog):
    assert cardsim.simulate("brag", [by_name, by_number], n=2000, seed=1).outcome.rows[1].differing == 0
    assert "cannot be compiled" not in caplog.text
