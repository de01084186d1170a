"""Play one trial again in plain Python: to tell it, to watch it, or to stop it at a decision.

A trial follows from its seed and its answers. So it can be stopped at any decision by playing it from the
start with the earlier answers given.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives import pointers
from cardsim.compiler.views import as_python, shape_of
from cardsim.engine.playing.driver import start_trial
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.model.decision import Decision
from cardsim.model.story import STORY, Story, StoryEndedError
from cardsim.model.table import CODE, DATA, Table


class Ask(NamedTuple):
    """A decision that was put to a seat. It has no answer if the trial was stopped there."""

    seat: int
    decision: Decision
    view: Any
    answer: int | None


@dataclass
class Replay:
    """One seating of one trial, as far as it was played."""

    table: Table
    setup: Any
    asks: list[Ask] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    is_over: bool = False
    story: Story | None = None


def replay(
    match: Match,
    seed: int,
    trial: int,
    *,
    answers: Sequence[int] = (),
    stop: bool = False,
    told: bool = False,
    setup: Any = None,
    table: Callable[[Table], Table] = lambda table: table,
    person: Callable[[Replay], int] | None = None,
    between_rounds: Callable[[Replay], None] = lambda played: None,
) -> Replay:
    """Play a trial from the seating whose turn it is: successive trials take successive seats.

    The first decisions get `answers`. The strategies make the rest, unless it is to `stop` at the next.
    It stops too at a given answer that is not legal. `table` may put a stand-in in the table's place.
    A `person` answers for the seats under study, or for the bank, and is told only what those could know.
    """
    workspace, seating = match.workspace(seed, compiled=False), trial % len(match.heroes)
    real = start_trial(workspace, trial, seating)._replace(scores=np.zeros(workspace.table.seats))
    found = Replay(real, program(match.scenario, compiled=False)[1] if setup is None else setup)

    ours = match.sides[seating] - set(match.game.partners(real.you) if person else ())
    if person and match.scenario.for_banker:
        ours = {match.game.seats(match.scenario.rules)}  # a bank that stays put comes after the seats

    def answer(view: Any, state: int, place: int) -> int:
        seat, number = divmod(int(place), len(match.game.decisions))
        decision, given = match.game.decisions[number], len(found.asks)
        found.asks.append(Ask(seat, decision, as_python(view, shape_of(decision.view)), None))
        if given < len(answers) and decision.legal(view, answers[given]):
            move = answers[given]
        elif stop or given < len(answers):
            raise StoryEndedError
        elif person and seat in ours:
            move = person(found)
        else:
            move = pointers.call(
                real.answers[seat, number, CODE], view, state, real.answers[seat, number, DATA]
            )
        found.asks[-1] = found.asks[-1]._replace(answer=move)
        return move

    pointers.INTERPRETED[id(answer)] = answer
    watched = np.empty_like(real.answers)
    watched[..., CODE] = np.where(real.answers[..., CODE], id(answer), 0)
    watched[..., DATA] = np.arange(watched[..., DATA].size).reshape(watched.shape[:2])

    def play() -> None:
        with suppress(StoryEndedError):
            found.table = table(real._replace(answers=watched))
            match.seating(found.setup, found.table)
            found.is_over = True

    pack = match.game.pack(match.scenario.rules)
    if told or person:
        found.story = Story(ours, found.lines, told, pack)
        found.story.between_rounds = lambda: between_rounds(found)
    token = STORY.set(found.story)
    try:
        match.interpret(play, workspace, waits=bool(person))
    finally:
        STORY.reset(token)
    return found


def _plain_story(match: Match, played: Replay) -> list[str]:
    """What can be said of a game that has no narration of its own."""
    story = Story(match.sides[match.heroes.index(played.table.you)], [])
    for seat, decision, view, move in played.asks:
        said = decision.spelt(view, move or 0)
        story.lines.append(
            story.format(
                "{:Seat} sees {}, and answers {}: {}.", seat, decision.describe(view), decision.name, said
            )
        )
    you = played.table.you
    scores = [(seat, score) for seat, score in enumerate(played.table.scores) if score or seat == you]
    return [*story.lines, *(story.format("{:Seat} scores {:g}.", seat, score) for seat, score in scores)]


def tell(match: Match, seed: int, trial: int) -> list[str]:
    """One trial, card by card."""
    played = replay(match, seed, trial, told=True)
    return played.lines or _plain_story(match, played)
