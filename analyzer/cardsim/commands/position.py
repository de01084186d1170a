"""`cardsim solve` in the middle of a game: from what has been played, or from a game of `cardsim play`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from cardsim.algorithms.advising import ranking, reading
from cardsim.algorithms.advising.coach import Coach, Turn, one_table, only_move, situation
from cardsim.algorithms.advising.moment import moment_at
from cardsim.algorithms.advising.moves import read_move
from cardsim.algorithms.advising.reasons import reversal
from cardsim.engine.planning.options import Options
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import Ask, Replay
from cardsim.errors import CardsimError
from cardsim.inputs.values import parse_count
from cardsim.model.advice import Ranking, Valued
from cardsim.model.cards import Card
from cardsim.model.game import Game
from cardsim.model.scenario import Question, Scenario
from cardsim.model.story import StoryEndedError
from cardsim.results.ranked import Ranked

MOST_LETTERS = 20_000


def _own_move(ask: Ask, text: str | None) -> int | None:
    try:
        return None if text is None else read_move(ask.decision, ask.view, text)
    except CardsimError as error:
        raise CardsimError(f"--move: {error}") from None


def _check(given: Options, own: Mapping[str, str]) -> None:
    for name in (each for each in ("precision", "cluster") if getattr(given, each)):
        raise CardsimError(
            f"Advice in the middle of a game has no use for --{name}. Raise -n for more deals."
        )
    if given.device == "gpu":
        raise CardsimError("Advice in the middle of a game has no use for --device gpu.")
    if (given.n or 0) > ranking.MOST_DEALS:
        raise CardsimError(f"-n may be up to {ranking.MOST_DEALS:,} imagined deals here.")
    for name in (name for name, text in own.items() if len(text) > MOST_LETTERS):
        raise CardsimError(f"--{name} may have up to {MOST_LETTERS:,} letters.")


def _from_history(
    game: Game[Any], given: Options, question: Question, move: str | None
) -> Callable[[], Ranked]:
    if game.advice.judge and not game.advice.position:
        raise CardsimError(
            f"{game.title} cannot be told a position with --so-far or --move. Name every card that you"
            " hold with --hand."
        )
    scenario = one_table(game, given)
    position = (game.advice.position or reading.position)(scenario, question)
    assert position.seat is not None, "only an opening may suit every seat"
    if question.seat not in (None, position.seat):
        raise CardsimError(
            f"After those moves it is the turn of seat {position.seat + 1}, not of --seat {given.seat}."
        )
    scenario = replace(scenario, seat=position.seat)
    moment = moment_at(Match(scenario), given.seed, position)
    own = _own_move(moment.ask, str(int(Card(move))) if move and position.moves_are_cards else move)

    def ranked(table: Scenario, budget: int, also: int | None, deals: int) -> Ranking:
        if judge := ranking.judge_of(table):
            found = judge(table, [(moment.ask.view, None)])
            assert found, "a game that reads positions judges them all"
            return found
        return ranking.rank(table, given.seed, moment, budget=budget, jobs=given.jobs, own=also, deals=deals)

    def reversals(advised: Valued) -> Iterator[str]:
        for name in () if given.against or given.seats else game.advice.rivals:
            table = replace(one_table(game, replace(given, against=name)), seat=position.seat)
            found = ranked(table, ranking.FOR_A_COACH, advised.move, 0)
            if (there := found.of(advised.move)) and found.is_worse(there):
                yield reversal(table, found.moves[0].name, advised.name, there.loss)

    def work() -> Ranked:
        found = ranked(scenario, ranking.FOR_ADVICE, own, given.n or 0)
        assumptions = " ".join([found.assumptions, *position.remarks])
        found = found._replace(assumptions=assumptions, reversals=list(reversals(found.moves[0])))
        return Ranked(scenario.without_search(), given.seed, found, own, situation(moment.ask))

    return work


def _turn_after(coach: Coach, deal: int, moves: list[str]) -> Turn:
    waiting, turns = list(enumerate(moves, 1)), []

    def person(played: Replay) -> int:
        ask = played.asks[-1]
        if (move := only_move(coach.scenario.rules, ask)) is not None:
            return move
        if not waiting:
            turns.append(coach.turn(played))
            raise StoryEndedError
        number, text = waiting.pop(0)
        try:
            return read_move(ask.decision, ask.view, text)
        except CardsimError as error:
            raise CardsimError(f"Move {number} of --my-moves: {error}") from None

    coach.play(deal - 1, person)
    if not turns:
        raise CardsimError(f"That {coach.scenario.unit} is over before you have another move to make.")
    return turns[0]


def _from_a_game(game: Game[Any], given: Options, own: Mapping[str, str]) -> Callable[[], Ranked]:
    if not given.seed_given or "so-far" in own or "hand" in own:
        raise CardsimError(
            "--deal and --my-moves go with the --seed of a game of cardsim play, and not with a hand."
        )
    coach = Coach(one_table(game, given), given.seed, given.jobs)
    moves = [each for each in own.get("my-moves", "").split(",") if each.strip()]
    turn = _turn_after(coach, parse_count(own.get("deal", 1), "--deal"), moves)
    move = _own_move(turn.ask, own.get("move"))

    def work() -> Ranked:
        if (found := coach.rank(turn, move, ranking.FOR_ADVICE)) is None:
            raise CardsimError(f"The moves of '{turn.ask.decision.name}' cannot be ranked there.")
        return Ranked(coach.imagined, given.seed, found, move, turn.scene)

    return work


def advice(
    game: Game[Any], given: Options, question: Question, own: Mapping[str, str]
) -> Callable[[], Ranked]:
    """Refuse an impossible position, and give the function that ranks its moves."""
    _check(given, own)
    if "deal" in own or "my-moves" in own:
        return _from_a_game(game, given, own)
    return _from_history(game, given, question, own.get("move"))
