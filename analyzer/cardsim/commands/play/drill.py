"""`--drill`: the first moves that cost most when misplayed. Those that you miss come back."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from cardsim.algorithms.advising.coach import Coach, Turn, only_move
from cardsim.algorithms.advising.moves import usual_move
from cardsim.commands.play.seat import Seat
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.replay import Replay
from cardsim.model.story import StoryEndedError
from cardsim.results.played import Mistake

SEARCHED = 150  # deals looked through at a time
MOST_JUDGED = 24  # how many of them are valued
BACK_AFTER = 3  # other hands, before one that was missed comes again


def _first_turn(coach: Coach, trial: int) -> Turn | None:
    """The first turn at the game's main decision. The computer makes any before it."""
    turns, scenario = [], coach.imagined

    def person(played: Replay) -> int:
        ask = played.asks[-1]
        if (move := only_move(scenario.rules, ask)) is not None:
            return move
        if ask.decision is not coach.game.decisions[0]:
            return usual_move(scenario, scenario.player, ask)
        turns.append(coach.turn(played))
        raise StoryEndedError

    coach.play(trial, person)
    return turns[0] if turns else None


def _dearest(coach: Coach, start: int) -> Iterator[tuple[int, Turn]]:
    """The hands on which a naive strategy leaves the best, by what that costs it."""
    scenario, found = coach.imagined, dict[str, tuple[float, int, Turn]]()
    naive = [read_player(coach.game, each) for each in coach.game.advice.naive]
    for trial in range(start, start + SEARCHED):
        if (turn := _first_turn(coach, trial)) is None or len(found) == MOST_JUDGED:
            continue
        _, decision, view, _ = turn.ask
        best, *slips = (usual_move(scenario, each, turn.ask) for each in (scenario.player, *naive))
        if (
            set(slips) != {best}
            and decision.describe(view) not in found
            and (ranking := coach.rank(turn, budget=500_000))
        ):
            costs = (valued.loss.low for each in slips if (valued := ranking.of(each)))
            found[decision.describe(view)] = max(costs, default=0), trial, turn
    yield from ((trial, turn) for cost, trial, turn in sorted(found.values(), reverse=True) if cost > 0)


def drill(seat: Seat, length: int, mistakes: list[Mistake]) -> int:
    """Ask until there have been so many hands, or the person stops. It gives how many were answered."""
    waiting = deque[tuple[int, Turn]]()
    searched = 0
    answered = 0
    with suppress(StoryEndedError):
        while answered < length:
            if not waiting:
                waiting += _dearest(seat.coach, searched)
                searched += SEARCHED
            if not waiting:
                break
            trial, turn = waiting.popleft()
            seat.begin(trial)
            for line in ["", *turn.lines]:
                seat.talk.say(line)
            seat.choose(turn)
            answered += 1
            if mistake := seat.mistake(0):
                mistakes.append(mistake)
                waiting.insert(BACK_AFTER, (trial, turn))
            elif seat.speaks:
                seat.talk.say("Right.", "green")
    return answered
