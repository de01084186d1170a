"""`cardsim solve brag --hand`: what to do with three cards, and how likely they are to be the best."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cardsim.compiler.primitives.bits import count
from cardsim.errors import CardsimError
from cardsim.games.brag.crib import SEATS
from cardsim.games.brag.game import BET, FIRST_STAKE, RETIRE, SEE, BragRules, ranking_of
from cardsim.games.brag.hands import hand_number, value_name
from cardsim.games.brag.situations import Situation, common_situations, move_name
from cardsim.games.brag.solve import Solved, solved
from cardsim.games.brag.solve import solve as solve_for_two
from cardsim.games.brag.solver.equilibrium import house_rule_of, why_unsolved
from cardsim.model.advice import FirstMoves, Position
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.cards import card_names, parse_cards
from cardsim.model.estimate import Row
from cardsim.model.scenario import Exact, Question, Scenario, Solution

RAISES = (1, 2, 3, 4, 9, 19, 49)  # those worth simulating, beside the raise to the limit


def cards_of(question: Question) -> int:
    """The hand that is asked about."""
    cards = parse_cards(question.hand or "")
    if count(cards) != 3:
        raise CardsimError(f'A Brag hand is three cards, not {count(cards)}. Write it as --hand "KS KH 4D".')
    return cards


def against_one(rules: BragRules, cards: int) -> tuple[float, float]:
    """The exact chances that a hand beats one other hand from the same pack, and that it equals it."""
    ranking = ranking_of(rules)
    strength, others = ranking.strengths[hand_number(cards)], ranking.strengths[ranking.cards & cards == 0]
    return float(np.mean(others < strength)), float(np.mean(others == strength))


def _standing(rules: BragRules, cards: int) -> str:
    ranking, (beats, equals) = ranking_of(rules), against_one(rules, cards)
    name = value_name(ranking.values[ranking.strengths[hand_number(cards)]])
    return f"{card_names(cards)} ({name}) beats {beats:.2%} of other hands and equals {equals:.2%}."


def _moves(game: Solved, situation: Situation, cards: int) -> list[tuple[str, float, float]]:
    """Each move's name, profit, and chance in the equilibrium, best first."""
    hand = int(np.flatnonzero(game.found.hands.cards == cards)[0])
    profits = game.first_moves[situation.node][:, hand]
    chances = situation.chances[:, np.searchsorted(game.found.starts, hand, side="right") - 1]
    names = [move_name(move, situation.stake) for move in situation.moves]
    return sorted(zip(names, profits.tolist(), chances.tolist(), strict=True), key=lambda move: -move[1])


def solve_hand(rules: BragRules, question: Question) -> Solution | None:
    """The first moves of a hand against the equilibrium, or None if they must be simulated."""
    cards = cards_of(question)
    if question.player or why_unsolved(rules):
        return None
    game, best_hand = solved(rules, question.progress), sum(against_one(rules, cards))
    first_turns = [each for each in common_situations(game.found) if len(each.stakes) < 2]
    caveat = f"Calculated against an equilibrium that is exploitable for {game.bound} a deal."
    answers: list[Block] = []
    tables: list[Block] = []
    values: dict[str, Exact] = {}
    for situation in sorted(first_turns, key=lambda each: each.stakes):
        if question.seat not in (None, situation.seat):
            continue
        where = SEATS[situation.seat] + (f" facing {situation.stake}" if situation.stakes else "")
        moves = _moves(game, situation, cards)
        answers.append(Text(f"As {where}: {moves[0][0]}, for {moves[0][1]:+z.3f} units.", strong=True))
        rows = [[name.capitalize(), f"{profit:+z.3f}", f"{chance:.0%}"] for name, profit, chance in moves]
        tables.append(Listing(["First move", "Profit", "How often optimal does it"], rows, f"As {where}"))
        for name, profit, _ in moves:
            values[f"{where}: {name}"] = Exact(profit, figures={"best_hand": best_hand}, caveat=caveat)
    chance = Text(
        f"{_standing(rules, cards)} So it is the best at the table, or equal, in {best_hand:.2%} of deals."
    )
    method = Text(
        f"{caveat} Profit is for the whole deal, with your best play afterwards. Moves that are nearly level"
        " should be mixed, or a watchful opponent will read your hand. For a later turn, or a raise, add"
        ' the bets: --so-far "raise 2".',
        aside=True,
    )
    details: dict[str, Any] = {"best_hand": best_hand, "exploitability": game.exploitability}
    return Solution([*answers, chance, *tables, method], values, details)


def solve(rules: BragRules, question: Question) -> Solution | None:
    """The equilibrium for two. More players have none that we can find, so the engine learns a chart."""
    if question.hand is not None:
        return solve_hand(rules, question)
    return solve_for_two(rules, question) if rules.players == 2 and not house_rule_of(rules) else None


def first_moves(rules: BragRules, question: Question) -> FirstMoves:
    """Each first move, named for what it does whatever the players before have staked."""
    most = rules.max_stake - rules.opening_stake
    moves = {"retire": RETIRE, "match": FIRST_STAKE}
    moves |= {f"raise by {step}": FIRST_STAKE + step for step in RAISES if step < most}
    if most:
        moves[f"raise to {rules.max_stake}"] = rules.max_stake
    if question.seat in (None, rules.players - 1) and (rules.see_with == "any" or rules.players == 2):
        moves["see as dealer, else match" if question.seat is None else "see"] = SEE
    return Position(None, pinned=cards_of(question)), BET.number, moves


def standing(question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
    """How the hand in question stands against one other."""
    return [Text(_standing(found[0][0].rules, cards_of(question)))]
