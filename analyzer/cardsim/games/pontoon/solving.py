"""What `cardsim solve pontoon` is asked: the punter's best play, the banker's, or the equilibrium."""

from dataclasses import replace

from cardsim.engine.planning.players import with_bank
from cardsim.errors import CardsimError
from cardsim.games.pontoon.game import GAME
from cardsim.games.pontoon.house import QUICK, facing, fixed_banker, fixed_rule_line, stand_in_line
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.twenty_one.decisions import BANK, FIXED, PLAY, is_built_in
from cardsim.games.twenty_one.findings import best_play
from cardsim.games.twenty_one.solved import check_hidden
from cardsim.model.blocks import Text
from cardsim.model.scenario import Question, Solution

_AGAINST_THE_RULE = "against the rule"


def _bank(question: Question) -> str:
    """Which of our solved bankers is asked for, if any. The banker's side, with none named, is the best."""
    if question.banker is None:
        return "best-reply" if question.for_banker else ""
    names = (
        name for name in ("best-reply", "equilibrium") if is_built_in(question.banker.answers[BANK], name)
    )
    return next(names, "")


def _for_the_punter(rules: PontoonRules, question: Question) -> Solution:
    if question.player and question.banker:  # a strategy that replies is judged by its reply to this banker
        player = with_bank(GAME, question.player, question.banker)
        question = replace(question, player=facing(rules, player, player)[0])
    solution, said = best_play.solve(rules, question), [] if question.banker else fixed_rule_line(rules)
    if question.banker and question.banker.bank == QUICK and question.is_lifelike:
        said.append(stand_in_line(rules))
    if question.banker and rules.players > 1:
        said.append(
            "This is for a lone punter. At a full table a banker who watches has other hands to weigh."
        )
    fields = {
        label: {**solution.fields.get(label, {}), "assumption": " ".join(said)} for label in solution.values
    }
    return replace(
        solution, blocks=[*solution.blocks, *map(Text, said)], fields=fields if said else solution.fields
    )


def _with_the_fixed_banker(
    rules: PontoonRules, question: Question, solution: Solution, fixed: Solution
) -> Solution:
    """With the same question's answer against the fixed banker second, in the text and in the data."""
    answer, (best, *others) = fixed.blocks[0], solution.values.items()
    assert isinstance(answer, Text)
    said = f"Against {fixed_banker(rules)} (--bank rule), {answer.text[0].lower()}{answer.text[1:]}"
    blocks = [solution.blocks[0], Text(said), *solution.blocks[1:]]
    if question.hand is not None:  # every row is a move, to be ranked with the others
        worth = {move: value.mean for move, value in fixed.values.items()}
        return replace(solution, blocks=blocks, details={**solution.details, "against_the_rule": worth})
    values = dict([best, (_AGAINST_THE_RULE, fixed.values["optimal"]), *others])
    fields = {**solution.fields, _AGAINST_THE_RULE: {"bank": FIXED}}
    return replace(solution, blocks=blocks, values=values, fields=fields)


def _answer(rules: PontoonRules, question: Question) -> Solution:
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


def solve(rules: PontoonRules, question: Question) -> Solution:
    """The answer for whichever side is left open."""
    if not question.is_lifelike:
        return _answer(rules, question)
    # This is the quick one, so a question that is wrong is refused before any long work.
    fixed = best_play.solve(rules, Question(hand=question.hand, options=question.options))
    return _with_the_fixed_banker(rules, question, _answer(rules, question), fixed)
