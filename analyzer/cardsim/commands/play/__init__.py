"""`cardsim play`: a seat against the computer, with a coach. One loop serves every game."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TextIO

from cardsim.algorithms.advising.coach import Coach, one_table
from cardsim.commands.play.drill import drill
from cardsim.commands.play.seat import HELP, Seat
from cardsim.commands.running import with_cautions
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.playing.runner import averages
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.values import MOST_TRIALS, counted, dashed, spell
from cardsim.model.game import Game, GameLike
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import WEIGHT
from cardsim.present.dialogue import QUITS, Dialogue
from cardsim.results import summary
from cardsim.results.played import Mistake, Played

_TAKEN = ("against", "seats", "seat", "rules", "set", "players", "removed", "bank", "role")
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
            if reply is None or reply.lower() in QUITS:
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


class _Deal(NamedTuple):
    """A trial that has been played, or left."""

    trial: int
    won: float
    finished: int  # Results
    judged: int  # moves
    mistakes: list[Mistake]


def _play_trial(seat: Seat, deals: list[_Deal], length: int) -> _Deal:
    """Play the seat's trial. `undo` may go back to one of the `deals`, which is then dropped from them."""
    while True:
        deals[:] = [each for each in deals if each.trial < seat.trial]
        seat.before = sum(each.won for each in deals)
        seat.last_round = length - sum(each.finished for each in deals)
        played = seat.coach.play(seat.trial, seat, seat.between_rounds)
        if not seat.goes_back:
            break
        seat.rewind()
    if played.is_over:
        seat.settle(played)
    places = range(len(seat.made))
    mistakes = list(filter(None, map(seat.mistake, places)))
    finished = int(played.table.cells[RESULT, WEIGHT])
    return _Deal(seat.trial, seat.result(played), finished, sum(map(seat.is_judged, places)), mistakes)


def _session(seat: Seat, length: int) -> Played:
    scenario, deals, trial, results = seat.coach.scenario, list[_Deal](), 0, 0
    while not seat.has_quit and results < length and (trial < 1000 or seat.was_asked):
        seat.talk.say()
        if scenario.game.sittings.length(scenario.rules) == 1:
            seat.talk.say(f"{scenario.unit.capitalize()} {trial + 1}", "bold")
        seat.begin(trial)
        deal = _play_trial(seat, deals, length)
        deals.append(deal)
        seat.earlier += [(seat.trial, seat.made)] if seat.made else []
        trial, results = seat.trial + 1, sum(each.finished for each in deals)
    total, judged = sum(each.won for each in deals), sum(each.judged for each in deals)
    mistakes = [mistake for each in deals for mistake in each.mistakes]
    usual = _usual(seat.coach.imagined) if results and judged else None
    if usual and scenario.for_banker:
        usual *= scenario.game.seats(scenario.rules)
    notes = (
        [f"You had the count right {seat.right} of {counted(seat.asked, 'time')}."]
        if isinstance(seat, _CountingSeat) and seat.asked
        else []
    )
    left = seat.trial if seat.has_quit and not deal.finished else None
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

    options: against, seats, seat, rules, set, players, bank, role, seed, and n for how many deals.

    >>> import io
    >>> play("pontoon", moves=["hint", "stick"], n=1, seed=2, file=io.StringIO()).table["n"].tolist()
    [1]
    """
    played = find_game(game)
    options = {name: value for name, value in options.items() if value is not None}
    _check(played, options, coach, drill)
    given = Options.read(played, options, ["seats"])
    scenario, talk = one_table(played, given), Dialogue(moves, file)
    if drill and scenario.for_banker:
        raise CardsimError("--drill deals a punter's hands, so leave out --role banker.")
    counts = drill and played.sittings.length(scenario.rules) > 1
    kept = {name: value for name, value in options.items() if name in _TAKEN}
    seat = (_CountingSeat if counts else Seat)(
        Coach(scenario, given.seed, given.jobs), talk, kept, _SWITCH[spell(coach).lower()]
    )
    title = summary.setting([scenario], with_players=False)
    if scenario.for_banker:
        title = (
            f"{summary.rules_line(played, [scenario.rules], False)} · you bank against {scenario.player.text}"
        )
    elif played.seats(scenario.rules) > 1:
        title += f" · the others play {', '.join(each.text for each in scenario.players[1:])}"
    talk.say(title, "bold")
    talk.say(HELP)
    with_length = _drilled if drill and not counts else _session
    found = with_length(seat, given.n or MOST_TRIALS)
    talk.say()
    return found
