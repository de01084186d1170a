"""Pelmanism in words, and its solver."""

from cardsim.games.pelmanism.game import GAME
from cardsim.games.pelmanism.rules import PelmanismRules, in_a_line, in_words
from cardsim.model.advice import Heard
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, League, Shortcut, Solver, Words, lazy
from cardsim.model.scenario import Question, Scenario, Solution


def _length(rules: PelmanismRules, row: Row) -> list[Block]:
    """How long a game lasts, without the idle turns that the rules count out to declare a stalemate."""
    if "game_turns" not in row.figures:
        return []
    turns, stalemates = row.figures["game_turns"], row.figures["stalemates"].mean
    if not stalemates:
        return [Text(f"A game lasts {turns.text()} turns.")]
    return [
        Text(f"The last pair is taken after about {turns.mean - stalemates * rules.stalemate:,.0f} turns.")
    ]


def remarks(scenario: Scenario, row: Row) -> list[Block]:
    if scenario.rules.players == 1:
        unfinished = Text("A stalemate counts the turns played so far, though the table is not clear.")
        return [unfinished] if row.figures["stalemates"].mean else []
    length = _length(scenario.rules, row)
    if not scenario.is_alike:
        return length
    lead = row.figures["starter_lead"]
    effect = ("gains" if lead.mean > 0 else "costs") if lead.is_clear else "does not clearly gain or cost"
    return [*length, Text(f"Starting {effect} pairs, against the average of the other seats.")]


def solve(rules: PelmanismRules, question: Question) -> Solution | None:
    from cardsim.games.pelmanism.solver import findings

    return findings.solve(GAME, rules, question) if question.hand is None else None


GAME.words = Words(in_a_line, in_words, remarks=remarks)
GAME.solver = Solver(lazy(__package__, "solver.exact:exact"), solve)
GAME.league = League(twins=lambda rules: ("none",))  # it plays as `random`
GAME.shortcuts = (
    Shortcut(
        "memory", "How well you remember: perfect, none, recent:cards=K, fading:rate=R.", decision="turn"
    ),
)
GAME.examples = (
    "cardsim pelmanism --memory perfect --players 1",
    "cardsim pelmanism --memory recent:cards=4..40..4 --against fading",
    "cardsim solve pelmanism --set pairs=7",
)
GAME.advice = Advice(
    heard={"turn": Heard.PLAINLY}, has_seen=lambda layout, place, card: layout.when[place] >= 0
)
