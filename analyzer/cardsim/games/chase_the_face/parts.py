"""Chase the Face in words, and its solver."""

from cardsim.games.chase_the_face.game import GAME
from cardsim.games.chase_the_face.rules import ChaseRules, in_a_line, in_words
from cardsim.model.advice import Heard, Reason
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, Shortcut, Solver, Words, lazy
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
GAME.advice = Advice(
    position=lazy(__package__, "position:position"),
    facts={
        "gave-up": "With --so-far (keep, swap or king, for each before you): the card taken from you.",
        "kings": "The later seats that show a king.",
        "lives": "Each player's lives, from the dealer's left. --players are those who are still in.",
    },
    heard={"swap": Heard.TELLINGLY},
    has_seen=lambda turn, place, card: place == turn.place,
    reasons={"round_loss": Reason("loses {} of the rounds at a full table, counting later ones", False)},
    naive=("threshold:swap-below=4", "threshold:swap-below=9"),
)
GAME.fast_path, GAME.fast_from = lazy(__package__, "fast:groups"), 300_000
GAME.shortcuts = (
    Shortcut("swap-below", "Swap, or cut, any rank below this (ace 1, king 13).", strategy="threshold"),
)
GAME.examples = (
    "cardsim chase-the-face --swap-below 2..13 --players 5 -o swap.png",
    "cardsim chase-the-face --rules le-her --swap-below 7,8 --against careful:swap-below=9 --exact",
    "cardsim solve chase-the-face --players 4",
)
