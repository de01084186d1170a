"""Advice between two in the middle of the betting, for `solve --so-far`, the coach and the drill."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cardsim.algorithms.advising import reading
from cardsim.algorithms.advising.reasons import reason
from cardsim.engine.playing.replay import Ask
from cardsim.games.brag.advice import cards_of
from cardsim.games.brag.game import LOOK, OPEN, BragRules
from cardsim.games.brag.situations import move_name
from cardsim.games.brag.solver.equilibrium import why_unsolved
from cardsim.games.brag.solver.midway import Line, line_of, profits
from cardsim.games.brag.solver.tree import children
from cardsim.model.advice import Position, Ranking, Valued
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Question, Scenario

FOR_TWO = "optimal"
EQUILIBRIUM = "equilibrium"
ROUGH = (
    "The equilibrium was learnt, and is rough after a bet that it seldom makes, such as an opening raise. The"
    " intervals leave that out."
)
MIXED = 0.05  # a move that the equilibrium makes this often with a hand is no mistake


def calculated(rules: BragRules) -> str:
    """The strategy that Brag's own solver gives, where it can."""
    return "" if why_unsolved(rules) else FOR_TWO


def adviser(rules: BragRules) -> str:
    """The equilibrium, by either of its names."""
    return calculated(rules) or EQUILIBRIUM


def can_judge(scenario: Scenario) -> bool:
    """Whether both play the calculated equilibrium."""
    is_calculated = bool(calculated(scenario.rules))
    return is_calculated and all(each.text in (FOR_TWO, EQUILIBRIUM) for each in scenario.players)


def _unsaid(ask: Ask, word: str | None, has_hand: bool) -> int | None:
    """A blind player stays so until `look` comes before a bet. If you know your hand, you have looked.

    A dealer who chooses has opened with the least, unless the moves start with a number.
    """
    if ask.decision is OPEN:
        return None if word and word.isdigit() else int(ask.view.least)
    if ask.decision is not LOOK or word in LOOK.spellings:
        return None
    return 0 if word else 1 if has_hand else None


def position(scenario: Scenario, question: Question) -> Position:
    """The moves start on the dealer's left."""
    if question.hand is not None:
        cards_of(question)
    is_learnt = scenario.against.text == EQUILIBRIUM and not calculated(scenario.rules)
    return reading.position(scenario, question, _unsaid)._replace(remarks=[ROUGH] if is_learnt else [])


def _best_hand(line: Line, seat: int, hand: int) -> Estimate:
    """The chance that the opponent's hand is no better."""
    hands = line.found.hands
    held = np.repeat(line.ranges[1 - seat], line.found.sizes) * (hands.cards & hands.cards[hand] == 0)
    chance = held[hands.strengths <= hands.strengths[hand]].sum() / held.sum()
    return Estimate(round(float(chance), 4))


def judge(scenario: Scenario, history: Sequence[tuple[Any, int | None]]) -> Ranking:
    """The moves of the last turn, by calculation."""
    turn = history[-1][0]
    bets = tuple(map(int, turn.bets))
    line = line_of(scenario.rules, turn.seat, bets)
    found, hand = line.found, int(np.flatnonzero(line.found.hands.cards == turn.cards)[0])
    bucket = np.searchsorted(found.starts, hand, side="right") - 1
    worths = profits(scenario.rules, bets)[:, hand].tolist()
    figures, moves = {"best_hand": _best_hand(line, turn.seat, hand)}, []
    for child, worth in zip(children(found.tree, line.node), worths, strict=True):
        move, gap = int(found.tree.move[child]), max(worths) - worth
        # Hands that share a bucket play alike, so the moves that it mixes are not quite level for each.
        is_mixed = line.ranges[turn.seat, bucket] >= MIXED and found.chances[child, bucket] >= MIXED
        loss = Estimate(gap, margin=gap if is_mixed else 0.0)
        moves.append(Valued(move, move_name(move, turn.stake), Estimate(worth), loss, figures))
    best, *others = sorted(moves, key=lambda each: each.loss.mean)
    said = f"Calculated against the equilibrium ({FOR_TWO}), with your best play afterwards."
    if line.has_strayed:
        said += (
            " It hardly ever bets as your opponent has, so that bet is taken as no clue to the hand, and the"
            " rest of the betting is solved afresh. Against one who bets so only with good cards, yours are"
            " worth less: name such a strategy with --against."
        )
    return Ranking(
        [best, *(each._replace(reason=reason(scenario, best, each, turn)) for each in others)], said
    )
