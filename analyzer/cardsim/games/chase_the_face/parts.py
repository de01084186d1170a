"""Chase the Face in words, and its solver."""

from cardsim.games.chase_the_face.game import GAME
from cardsim.games.chase_the_face.rules import ChaseRules, in_a_line, in_words
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Row
from cardsim.model.parts import Shortcut, Solver, Words, lazy
from cardsim.model.scenario import Question, Scenario, Solution


def remarks(scenario: Scenario, row: Row) -> list[Block]:
    edge = row.figures["dealer_edge"]
    state = ("better" if edge.mean > 0 else "worse") if edge.is_clear else "not clearly better or worse"
    meaning = (
        "Rounds are counted while everybody is still in. The dealer's advantage is the others' average"
        " chance of losing one, less the dealer's."
    )
    return [Text(f"The dealer is {state} off than the average player."), Text(meaning, aside=True)]


def solve(rules: ChaseRules, question: Question) -> Solution:
    from cardsim.games.chase_the_face.solver import advice, findings

    return findings.solve(GAME, rules, question) if question.hand is None else advice.advise(rules, question)


GAME.words = Words(in_a_line, in_words, remarks=remarks)
GAME.solver = Solver(lazy(__package__, "solver.exact:exact"), solve)
GAME.shortcuts = (
    Shortcut("swap-below", "Swap, or cut, any rank below this (ace 1, king 13).", strategy="threshold"),
)
GAME.examples = (
    "cardsim chase-the-face --swap-below 2..13 --players 5 -o swap.png",
    "cardsim chase-the-face --rules le-her --swap-below 7,8 --against careful:swap-below=9 --exact",
    "cardsim solve chase-the-face --players 4",
)
