"""A person's seat: it shows what they may know, reads their moves, and hears the coach out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardsim.algorithms.advising.coach import Coach, Turn, only_move
from cardsim.algorithms.advising.moves import choices_of, question_of, read_move, usual_move
from cardsim.engine.playing.replay import Replay
from cardsim.errors import CardsimError
from cardsim.model.advice import Ranking
from cardsim.model.measure import RESULT
from cardsim.model.story import StoryEndedError
from cardsim.model.tally import VALUE, WEIGHT
from cardsim.present.dialogue import QUITS, Dialogue
from cardsim.results.command_line import command_line
from cardsim.results.played import Mistake, amount, cost_of
from cardsim.results.ranked import sentence, verdict
from cardsim.results.wording import rules_in_words

HELP = "Type a move, or: hint, undo, rules, quit."


class Seat:
    """Answers a replay's asks for a person. `undo` and `quit` end the replay, and leave word of which."""

    def __init__(self, coach: Coach, talk: Dialogue, options: Mapping[str, Any], speaks: bool) -> None:
        self.coach = coach
        self.talk = talk
        self._options = options
        self.speaks = speaks
        self.has_quit = self.goes_back = self.was_asked = False
        self.last_round = 1  # how many more Results are wanted, which may end a sitting early
        self.before = 0.0  # what the earlier trials came to
        self.earlier: list[tuple[int, list[tuple[Turn, int]]]] = []  # those that had moves, for `undo`
        self.assumptions = ""
        self._rankings: dict[tuple[Any, ...], Ranking | None] = {}
        self.begin(0)

    def begin(self, trial: int) -> None:
        """Start a trial with no moves made."""
        self.trial, self.made = trial, list[tuple[Turn, int]]()
        self.rewind()

    def rewind(self) -> None:
        """Make ready to play the trial again from its start, in silence as far as the moves that stand."""
        self._replayed = 0
        self._told = 0
        self._settled = 0.0
        self.goes_back = False
        self._is_silent = bool(self.made)

    def tell(self, played: Replay) -> None:
        """Print what has happened since the last time."""
        for line in played.lines[self._told :]:
            self.talk.say(line)
        self._told = len(played.lines)

    def result(self, played: Replay) -> float:
        """The trial's Result so far. For a banker it is all his punters' together."""
        if self.coach.scenario.for_banker and played.story:
            return played.story.paid_out
        return int(played.table.cells[RESULT, VALUE]) / self.coach.scenario.scale

    def settle(self, played: Replay) -> None:
        """Tell how a deal or a round has ended."""
        scenario, won = self.coach.scenario, self.result(played)
        if not self._is_silent:
            self.tell(played)
            metric, side = scenario.game.result(scenario.rules), -1 if scenario.for_banker else 1
            now, total = (
                amount(side * each, metric.signed) for each in (won - self._settled, self.before + won)
            )
            self.talk.say(f"Your {metric.name}: {now}. In all: {total}.", "bold")
        self._settled = won

    def between_rounds(self, played: Replay) -> None:
        """Settle one round of a sitting before the next is dealt, and stop once there have been enough."""
        self.settle(played)
        if played.table.cells[RESULT, WEIGHT] >= self.last_round:
            raise StoryEndedError
        if not self._is_silent:
            self.talk.say()

    def __call__(self, played: Replay) -> int:
        if (move := only_move(self.coach.scenario.rules, played.asks[-1])) is not None:
            return move
        if self._replayed == len(self.made):
            if self._is_silent:
                self._told = len(played.lines)
            self._is_silent = False
            self.tell(played)
            self.choose(self.coach.turn(played))
        self._replayed += 1
        return self.made[self._replayed - 1][1]

    def choose(self, turn: Turn) -> None:
        """Ask until there is a legal move, and add it to those made."""
        _, decision, view, _ = turn.ask
        self.was_asked = True
        question = f"{question_of(decision, view)} [{choices_of(decision, view)}]"
        with self.talk.showing(turn.scene):
            self.made.append((turn, self._move(turn, question)))
        if self.speaks and (mistake := self.mistake(len(self.made) - 1)):
            cost = cost_of(self.coach.scenario, mistake.made.loss)
            why = sentence(mistake.made.reason)
            self.talk.say(f"Coach: {mistake.better.name} was better. {why} That cost {cost}.", "magenta")

    def _move(self, turn: Turn, question: str) -> int:
        while True:
            if (reply := self.talk.ask(question)) is None:
                self._quit(turn)
            elif command := self._commands().get(reply.lower()):
                command(turn)
            else:
                try:
                    return read_move(turn.ask.decision, turn.ask.view, reply)
                except CardsimError as error:
                    self.talk.say(f"{error} {HELP}", "yellow")

    def _commands(self) -> dict[str, Callable[[Turn], None]]:
        helps = dict.fromkeys(["", "?", "help"], lambda turn: self.talk.say(HELP))
        quits = dict.fromkeys(QUITS, self._quit)
        return {"hint": self._hint, "undo": self._undo, "rules": self._rules, **quits, **helps}

    def _quit(self, turn: Turn) -> None:
        self.has_quit = True
        raise StoryEndedError

    def _undo(self, turn: Turn) -> None:
        if not self.made and self.earlier:
            self.trial, self.made = self.earlier.pop()
        if not self.made:
            self.talk.say("There is no move of yours to take back yet.")
            return
        last, move = self.made.pop()
        self.talk.say(f"Taken back: {last.ask.decision.said(last.ask.view, move)}.")
        self.goes_back = True
        raise StoryEndedError

    def _rules(self, turn: Turn) -> None:
        for line in rules_in_words(self.coach.game, self.coach.scenario.rules):
            self.talk.say(f"  - {line}")

    def _hint(self, turn: Turn) -> None:
        scenario, (_, decision, view, _) = self.coach.imagined, turn.ask
        if ranking := self._ranking(turn, self.made, None):
            self.talk.say(" ".join(verdict(ranking)).replace("Best:", "Hint:", 1), "magenta")
        else:
            move = decision.said(view, usual_move(scenario, scenario.player, turn.ask))
            is_bank = scenario.game.house and decision is scenario.game.house.decision
            self.talk.say(
                f"Hint: {scenario.player.bank if is_bank else scenario.player.text} would answer {move}.",
                "magenta",
            )

    def _ranking(self, turn: Turn, before: Sequence[tuple[Turn, int]], move: int | None) -> Ranking | None:
        """A hint's ranking is kept, so that the coach never finds fault with taking it."""
        key = self.trial, *(each for _, each in before)
        kept = self._rankings.get(key)
        if kept is None or not (move is None or kept.of(move)):
            self._rankings[key] = self.coach.rank(turn, move)
        if ranking := self._rankings[key]:
            self.assumptions = ranking.assumptions
        return ranking

    def is_judged(self, place: int) -> bool:
        """Whether the coach can tell anything of one of the moves made."""
        return self._ranking(self.made[place][0], self.made[:place], self.made[place][1]) is not None

    def mistake(self, place: int) -> Mistake | None:
        """One of the moves made, if it is clearly worse than the best."""
        (turn, move), before = self.made[place], self.made[:place]
        if not ((ranking := self._ranking(turn, before, move)) and (made := ranking.of(move))):
            return None
        if not ranking.is_worse(made):
            return None
        return Mistake(self.trial, made, ranking.moves[0], self._command(ranking, before, made.name))

    def _command(self, ranking: Ranking, before: Sequence[tuple[Turn, int]], move: str) -> str:
        words = "solve", self.coach.game.typed_as
        if ranking.question:
            kept = {name: self._options.get(name) for name in ("rules", "set", "bank")}
            return command_line(*words, **kept, **ranking.question)
        moves = ", ".join(turn.ask.decision.said(turn.ask.view, each) for turn, each in before) or None
        return command_line(
            *words, **self._options, seed=self.coach.seed, deal=self.trial + 1, my_moves=moves, move=move
        )
