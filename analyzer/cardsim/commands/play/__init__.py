"""`cardsim play`: a seat against the computer, with a coach. One loop serves every game."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import Any, TextIO

from cardsim.algorithms.advising.coach import Coach, one_table
from cardsim.commands.play.drill import drill
from cardsim.commands.play.seat import HELP, Seat
from cardsim.commands.running import with_cautions
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.playing.replay import Replay
from cardsim.engine.playing.runner import averages
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.values import MOST_TRIALS, counted, dashed, spell
from cardsim.model.game import Game, GameLike
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE, WEIGHT
from cardsim.present.dialogue import Dialogue
from cardsim.results import summary
from cardsim.results.played import Mistake, Played, amount

_TAKEN = ("against", "seats", "seat", "rules", "set", "players", "removed", "bank")
_SWITCH = {"on": True, "yes": True, "off": False, "no": False}
USUAL_TRIALS = 4000
COUNT_EVERY = 5  # turns


class _CountingSeat(Seat):
    """Every few turns it asks for the count first."""

    asked = right = 0

    def choose(self, turn: Any) -> None:
        quiz = self.coach.game.advice.quiz(self.coach.scenario.rules, turn.ask.view)
        if quiz and len(self.made) % COUNT_EVERY == COUNT_EVERY - 1:
            question, running = quiz
            reply = self.talk.ask(question)
            if reply is None or reply.lower() in ("quit", "q"):
                self._quit(turn)
            is_right = reply in (str(running), f"{running:+d}")
            self.asked, self.right = self.asked + 1, self.right + is_right
            self.talk.say(
                "Right." if is_right else f"It is {running:+d}.", "green" if is_right else "magenta"
            )
        super().choose(turn)


def _usual(scenario: Scenario) -> float | None:
    """What the computer averages in your seat."""
    with suppress(CardsimError):
        if scenario.game.advice.judge and scenario.game.solver.exact:
            return float(scenario.game.solver.exact(scenario).mean)
        return float(averages(scenario, -1, 0, USUAL_TRIALS).mean())
    return None


def _play_trial(seat: Seat, trial: int) -> Replay:
    seat.begin(trial)
    played = seat.coach.play(trial, seat)
    while seat.goes_back:
        seat.rewind()
        played = seat.coach.play(trial, seat)
    return played


def _session(seat: Seat, length: int) -> Played:
    scenario, talk = seat.coach.scenario, seat.talk
    total = 0.0
    results = judged = 0
    mistakes: list[Mistake] = []
    for trial in count():
        if seat.has_quit or results >= length or (trial >= 1000 and not seat.was_asked):
            break
        if scenario.game.sittings.length(scenario.rules) == 1:
            talk.say(f"\n{scenario.unit.capitalize()} {trial + 1}", "bold")
        seat.last_round = length - results
        played = _play_trial(seat, trial)
        won = int(played.table.cells[RESULT, VALUE]) / scenario.scale
        finished = int(played.table.cells[RESULT, WEIGHT])
        if not seat.has_quit:
            seat.tell(played)
            metric = scenario.game.result(scenario.rules)
            now, so_far = amount(won, metric.signed), amount(total + won, metric.signed)
            talk.say(f"Your {metric.name}: {now}. In all: {so_far}.", "bold")
        total, results = total + won, results + finished
        judged += sum(map(seat.is_judged, range(len(seat.made))))
        mistakes += filter(None, map(seat.mistake, range(len(seat.made))))
    usual = _usual(seat.coach.imagined) if results and judged else None
    notes = (
        [f"You had the count right {seat.right} of {counted(seat.asked, 'time')}."]
        if isinstance(seat, _CountingSeat) and seat.asked
        else []
    )
    left = seat.trial if seat.has_quit and not finished else None
    assumptions = seat.assumptions if judged else ""
    return Played(
        scenario, seat.coach.seed, total, results, judged, mistakes, usual, assumptions, notes, left
    )


def _drilled(seat: Seat, length: int) -> Played:
    mistakes: list[Mistake] = []
    answered = drill(seat, length, mistakes)
    note = f"You played {answered - len(mistakes)} of {counted(answered, 'hand')} well."
    return Played(
        seat.coach.scenario, seat.coach.seed, 0, 0, answered, mistakes, None, seat.assumptions, [note]
    )


def _check(game: Game[Any], options: dict[str, Any], coach: Any, is_drill: bool) -> None:
    for name in (each for each in options if dashed(each) not in (*_TAKEN, "n", "seed", "jobs")):
        raise unknown("option for play:", name, [*_TAKEN, "n", "seed", "coach", "drill"])
    if spell(coach).lower() not in _SWITCH:
        raise CardsimError(f"--coach cannot be '{spell(coach)[:40]}': it takes on or off.")
    if not game.decisions:
        raise CardsimError(f"{game.title} has no decisions, so there is nothing for you to play.")
    if is_drill and not game.advice.naive:
        raise CardsimError(f"{game.title} has no chart to drill. Leave out --drill.")


@with_cautions
def play(
    game: GameLike,
    *,
    coach: Any = True,
    drill: bool = False,
    moves: Iterable[str] | None = None,
    file: TextIO | None = None,
    **options: Any,
) -> Played:
    """Take a seat. Moves are read from standard input, or from `moves`, and the game is printed to `file`.

    options: against, seats, seat, rules, set, players, bank, seed, and n for how many deals.

    >>> import io
    >>> play("pontoon", moves=["hint", "stick"], n=1, seed=2, file=io.StringIO()).table["n"].tolist()
    [1]
    """
    played = find_game(game)
    options = {name: value for name, value in options.items() if value is not None}
    _check(played, options, coach, drill)
    given = Options.read(played, options, ["seats"])
    scenario, talk = one_table(played, given), Dialogue(moves, file)
    counts = drill and played.sittings.length(scenario.rules) > 1
    kept = {name: value for name, value in options.items() if name in _TAKEN}
    seat = (_CountingSeat if counts else Seat)(
        Coach(scenario, given.seed, given.jobs), talk, kept, _SWITCH[spell(coach).lower()]
    )
    title = summary.setting([scenario], with_players=False)
    if played.seats(scenario.rules) > 1:
        title += f" · the others play {', '.join(each.text for each in scenario.players[1:])}"
    talk.say(title, "bold")
    talk.say(HELP)
    with_length = _drilled if drill and not counts else _session
    found = with_length(seat, given.n or MOST_TRIALS)
    talk.say()
    return found
