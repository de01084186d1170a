"""What `cardsim solve pontoon` is asked: the punter's best play, the banker's, or the equilibrium."""

from dataclasses import replace

from cardsim.errors import CardsimError
from cardsim.games.pontoon.house import fixed_rule_line
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.twenty_one.decisions import BANK, PLAY, is_built_in
from cardsim.games.twenty_one.solved import check_hidden
from cardsim.games.twenty_one.solver import findings
from cardsim.model.blocks import Text
from cardsim.model.scenario import Question, Solution


def _bank(question: Question) -> str:
    """Which of our solved bankers is asked for, if any. The banker's side, with none named, is the best."""
    if question.banker is None:
        return "best-reply" if question.for_banker else ""
    names = (
        name for name in ("best-reply", "equilibrium") if is_built_in(question.banker.answers[BANK], name)
    )
    return next(names, "")


def _for_the_punter(rules: PontoonRules, question: Question) -> Solution:
    solution, said = findings.solve(rules, question), [] if question.banker else fixed_rule_line(rules)
    if question.banker and rules.players > 1:
        said.append(
            "This is for a lone punter. At a full table a banker who watches has other hands to weigh."
        )
    return replace(solution, blocks=[*solution.blocks, *map(Text, said)])


def solve(rules: PontoonRules, question: Question) -> Solution:
    """The answer for whichever side is left open."""
    bank, player = _bank(question), question.player
    if question.hand is not None and (question.for_banker or bank == "best-reply"):
        raise CardsimError(
            "--hand advises the punter, against a banker who is known: try --bank equilibrium."
        )
    if not bank:
        return _for_the_punter(rules, question)
    from cardsim.games.pontoon import both_sides

    if bank == "best-reply" and player and not is_built_in(player.answers[PLAY], "optimal"):
        return both_sides.reply_to(rules, player, question)
    check_hidden(rules)
    return both_sides.solve(rules, question) if question.hand is None else _for_the_punter(rules, question)
