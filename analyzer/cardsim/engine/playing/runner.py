"""Play scenarios through their game's kernel."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from cardsim.compiler.primitives.rng import Ints, stream_key
from cardsim.engine.forecast import forecasting
from cardsim.engine.playing.answers import MEMORY, BoundAnswer
from cardsim.engine.playing.driver import Workspace, driver, start_trial
from cardsim.errors import CardsimError
from cardsim.model.estimate import Estimate
from cardsim.model.game import Exact, Scenario
from cardsim.model.table import SQUARES, STORY, TRIAL, Story, StoryEndedError
from cardsim.model.tally import SUMS, Tally, first_cells, pair

BATCH = 1 << 15  # trials whose results are held at once


class Match:
    """One scenario, ready to play any trials, compiled or in plain Python."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        game, rules = scenario.game, scenario.rules
        self.measures = game.measures(rules)
        self.heroes = list(game.seatings(scenario))
        self.open_ended = game.open_ended(scenario)
        self.sides = [game.side(rules, hero) for hero in self.heroes]
        everybody = (1 << game.seats(rules)) - 1
        alone = all(side == everybody for side in self.sides)
        players = [scenario.player] if alone else [scenario.player, scenario.against]
        self._bound = {
            (ours, game.decisions.index(decision)): BoundAnswer(player.answers[decision], rules)
            for ours, player in zip((1, 0), players, strict=False)
            for decision in game.asked(rules)
        }

    def _answers(self, compiled: bool) -> Ints:
        game = self.scenario.game
        by_side = np.zeros((2, len(game.decisions), 2), np.int64)
        for place, bound in self._bound.items():
            by_side[place] = bound.compiled() if compiled else bound.interpreted(), bound.data
        ours = [[side >> seat & 1 for seat in range(game.seats(self.scenario.rules))] for side in self.sides]
        return by_side.take(ours, axis=0)

    @cached_property
    def _compiled_answers(self) -> Ints:
        return self._answers(compiled=True)

    def _workspace(self, seed: int, answers: Ints) -> Workspace:
        strategies = [bound.answer.strategy for bound in self._bound.values()]
        memory = max((each.memory for each in strategies if "memory" in each.supplied), default=0)
        seats, starts = answers.shape[1], first_cells(self.measures)
        states = np.zeros((seats, MEMORY + memory), np.int64)
        return Workspace(
            deal_key=stream_key(seed, "deal"),
            seat_keys=np.array([stream_key(seed, f"seat {seat}") for seat in range(seats)], np.int64),
            uses_state=any({"rng", "memory"} & set(each.supplied) for each in strategies),
            heroes=np.array(self.heroes, np.int64),
            answers=answers,
            deal=np.zeros(1, np.int64),
            states=states,
            state_addresses=states.ctypes.data + states.strides[0] * np.arange(seats, dtype=np.int64),
            first_cells=np.array(starts, np.int64),
            cells=np.zeros((starts[-1], 3), np.int64),
            touched=np.zeros(starts[-1] + 1, np.int64),
            counters=np.zeros(3, np.int64),
            sums=np.zeros((starts[-1], SUMS), np.int64),
            by_length=np.zeros((starts[-1] if self.open_ended else 0, 2), np.int64),
        )

    def play(self, seed: int, trials: Ints, compiled: bool = True) -> Tally:
        """The tally of these trials, with their results."""
        play, setup = self.scenario.game.kernel(self.scenario)
        loop = driver(play) if compiled else driver(play).py_func
        tally, results = Tally.empty(self.measures), np.empty(len(trials), np.int64)
        lengths = np.empty(len(trials) if self.open_ended else 0, np.int64)
        while tally.trials < len(trials):
            workspace = self._workspace(
                seed, self._compiled_answers if compiled else self._answers(compiled=False)
            )
            try:
                played = loop(
                    setup, workspace, trials[tally.trials :], results[tally.trials :], lengths[tally.trials :]
                )
            except Exception as error:
                if compiled and not isinstance(error, CardsimError):
                    # Compiled code cannot say what went wrong, so let Python meet the same trial.
                    self.play(seed, workspace.counters[TRIAL : TRIAL + 1], compiled=False)
                raise
            by_length = workspace.by_length.astype(object) if self.open_ended else None
            tally += Tally(
                workspace.sums.astype(object), played, int(workspace.counters[SQUARES]), by_length=by_length
            )
        tally.nonzero, tally.results = int(np.count_nonzero(results)), results
        tally.lengths = lengths if self.open_ended else None
        return tally

    def tell(self, seed: int, trial: int) -> list[str]:
        """One trial, card by card. Successive trials are told from successive seats."""
        play, setup = self.scenario.game.kernel(self.scenario)
        seating = trial % len(self.heroes)
        workspace, story = self._workspace(seed, self._answers(compiled=False)), Story(self.sides[seating])
        token = STORY.set(story)
        try:
            with suppress(StoryEndedError):
                play(setup, start_trial(workspace, trial, seating))
        finally:
            STORY.reset(token)
        return story.lines


def divisor(scenario: Scenario, tally: Tally) -> Ints | int:
    """What divides one trial's integer result to give its average Result."""
    return scenario.scale * tally.trial_lengths()


class KernelRunner:
    """The runner of every game that has no quicker way: each scenario in turn, on the same trials."""

    def __init__(self, scenarios: Sequence[Scenario]) -> None:
        self.matches = [Match(each) for each in forecasting(scenarios, "Preparing the strategies")]

    def play(self, seed: int, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each scenario, paired with the first."""
        totals = [Tally.empty(match.measures) for match in self.matches]
        size = stop - start if keep else BATCH
        for low in range(start, stop, size):
            trials = np.arange(low, min(low + size, stop), dtype=np.int64)
            for index, match in enumerate(self.matches):
                tally = match.play(seed, trials)
                if index == 0:
                    first = tally
                pair(tally, match.scenario.scale, first, self.matches[0].scenario.scale)
                totals[index] = tally if keep else totals[index] + tally
        return totals

    def tell(self, seed: int, trial: int, scenario: int) -> list[str]:
        """One trial, card by card."""
        return self.matches[scenario].tell(seed, trial)


def sampled(scenario: Scenario, trials: int) -> Exact:
    """A Result that a solver cannot calculate, from a fixed seed, with its standard error."""
    (tally,) = scenario.game.runner([scenario]).play(0, 0, trials, keep=True)
    assert tally.results is not None
    found = Estimate.of_samples(tally.results / divisor(scenario, tally))
    return Exact(found.mean, se=found.se, caveat="Simulated.")
