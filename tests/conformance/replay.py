"""Play a trial through a game's kernel in plain Python and through its reference, and compare the two."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives import pointers
from cardsim.engine.playing.driver import start_trial
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.table import CODE, DATA, TRIAL
from cardsim.model.tally import VALUE

SEED = 2024
PROBES = range(-2, 66)  # answers on whose legality the kernel and the reference must agree
ALTERATIONS = 6  # of each trial, in search of a leak


class Draw(NamedTuple):
    limit: int
    index: int


class Ask(NamedTuple):
    seat: int
    decision: str
    view: Any
    answer: int


class ScriptEndedError(Exception):
    """A replay has gone as far as it needs to."""


def copy_of(view):
    """A view that later changes to the kernel's arrays cannot reach."""
    if isinstance(view, tuple):
        return getattr(view, "_make", tuple)(map(copy_of, view))
    return view.copy() if isinstance(view, np.ndarray) else view


def differences(view, other):
    """The fields in which two views differ."""
    return [
        name
        for name, ours, theirs in zip(view._fields, view, other, strict=True)
        if (differences(ours, theirs) if hasattr(ours, "_fields") else not np.array_equal(ours, theirs))
    ]


class KernelRun:
    """One seating of one trial, watched. Given a script, it takes its draws and answers from that."""

    def __init__(self, match, trial, setup=None, script=None):
        self.game, self.script = match.scenario.game, script
        self.draws, self.asks = [], []
        new_setup = program(match.scenario, compiled=False)[1]
        self.setup = new_setup if setup is None else setup
        workspace = match.workspace(SEED, compiled=False)
        self.table = start_trial(workspace, trial, trial % len(match.heroes))

        pointers.INTERPRETED[id(self)] = self
        watched = np.empty_like(self.table.answers)
        watched[..., CODE] = id(self)
        watched[..., DATA] = np.arange(watched[..., DATA].size).reshape(watched.shape[:2])
        with suppress(ScriptEndedError):
            match.seating(self.setup, self.table._replace(chance=self, answers=watched))

    def integers(self, limit):
        index = self.script.draws[len(self.draws)].index if self.script else self.table.chance.integers(limit)
        self.draws.append(Draw(int(limit), int(index)))
        return index

    def __call__(self, view, state, place):
        seat, decision = divmod(int(place), len(self.game.decisions))
        if self.script:
            answer = self.script.asks[len(self.asks)].answer
        else:
            code, data = self.table.answers[seat, decision]
            answer = pointers.call(code, view, state, data)
        self.asks.append(Ask(seat, self.game.decisions[decision].name, copy_of(view), answer))
        if self.script and len(self.asks) == len(self.script.asks):
            raise ScriptEndedError
        return answer


class ReferenceRun:
    """One trial of a reference. A subclass says how to `_draw` and `_answer`. Its views are the `knows`."""

    def __init__(self, reference, rules, trial):
        self.trial = trial
        self.draws, self.asks, self.records = [], [], []
        self.options, self.legal = [], []
        self.drawn_before = []  # how many draws came before each ask
        with suppress(ScriptEndedError):
            self.results = reference(
                rules.settings() | {"trial": trial}, self._choose, self._decide, self._record
            )

    def _choose(self, options):
        options = list(options)
        self.draws.append(Draw(len(options), self._draw(len(self.draws), options)))
        self.options.append(options)
        return options[self.draws[-1].index]

    def _decide(self, seat, decision, legal, knows):
        legal = list(legal)
        self.asks.append(Ask(seat, decision, knows, self._answer(len(self.asks), seat, decision, legal)))
        self.legal.append(legal)
        self.drawn_before.append(len(self.draws))
        return self.asks[-1].answer

    def _record(self, seat, measure, row, value, weight=1):
        self.records.append((seat, measure, row, value, weight))


class Following(ReferenceRun):
    """The reference follows a run of the kernel, and must meet the same draws and the same questions."""

    def __init__(self, reference, rules, kernel):
        self.kernel = kernel
        super().__init__(reference, rules, int(kernel.table.state[TRIAL]))
        assert len(self.draws) == len(kernel.draws), "the kernel draws more often than the reference"
        assert len(self.asks) == len(kernel.asks), "the kernel asks more often than the reference"

    def _draw(self, number, options):
        assert number < len(self.kernel.draws), "the reference draws more often than the kernel"
        limit, index = self.kernel.draws[number]
        assert limit == len(options), f"draw {number} is from {limit} in the kernel, and from {options}"
        return index

    def _answer(self, number, seat, decision, legal):
        assert number < len(self.kernel.asks), "the reference asks more often than the kernel"
        ask = self.kernel.asks[number]
        assert (ask.seat, ask.decision) == (seat, decision), f"the reference asks {seat} to {decision}: {ask}"
        assert ask.answer in legal, f"the reference allows only {legal}: {ask}"
        return ask.answer


class Altered(ReferenceRun):
    """An earlier run again, but for two cards exchanged or one answer changed."""

    def __init__(self, reference, rules, first, chance):
        self.first, self.chance = first, chance
        self.wanted = [options[draw.index] for options, draw in zip(first.options, first.draws, strict=True)]
        self.changed_draw = self.changed_ask = None
        if chance.random() < 0.25:
            self.changed_ask = chance.randrange(len(first.asks))
        else:
            self.changed_draw = at = chance.randrange(len(first.draws))
            one, other = self.wanted[at], chance.choice(first.options[at])
            self.wanted[at:] = [{one: other, other: one}.get(item, item) for item in self.wanted[at:]]
        super().__init__(reference, rules, first.trial)

    def _draw(self, number, options):
        if number < len(self.wanted) and self.wanted[number] in options:
            return options.index(self.wanted[number])
        return self.chance.randrange(len(options))

    def _answer(self, number, seat, decision, legal):
        if number == len(self.first.asks):
            raise ScriptEndedError
        before = self.first.asks[number].answer
        return before if before in legal and number != self.changed_ask else self.chance.choice(legal)

    def unnoticed(self):
        """The asks at which the trial has been altered, and yet the player knows just what they knew."""
        return [
            number
            for number, (ask, drawn) in enumerate(zip(self.asks, self.drawn_before, strict=True))
            if ask[:3] == self.first.asks[number][:3]
            and (self.draws[:drawn] != self.first.draws[:drawn] or self._answered_otherwise(number))
        ]

    def _answered_otherwise(self, number):
        at = self.changed_ask
        return at is not None and at < number and self.asks[at].answer != self.first.asks[at].answer


def _check_legality(game, kernel, reference):
    is_legal = {decision.name: decision.legal for decision in game.decisions}
    for ask, legal in zip(kernel.asks, reference.legal, strict=True):
        near = {ask.answer ^ 1 << bit for bit in range(0, 62, 5)} | {max(legal) + 1}
        allowed = {each for each in {*PROBES, *near, *legal} if is_legal[ask.decision](ask.view, each)}
        assert allowed == set(legal), f"they disagree on whether {allowed ^ set(legal)} is legal: {ask}"


def by_measure(measures, cells):
    """Each measure's (value, weight) for each of its rows, in its own units."""
    starts = first_cells(measures)
    return {
        measure.name: [(Fraction(int(value), measure.scale), int(weight)) for value, weight, *_ in cells[a:b]]
        for measure, a, b in zip(measures, starts, starts[1:], strict=False)
    }


def _check_measures(measures, kernel, reference):
    rows = {measure.name: measure.rows for measure in measures}
    expected = defaultdict(Counter)
    for seat, name, row, value, weight in reference.records:
        place, sums = rows[name].index(row) if isinstance(row, str) else row, expected[name]
        if seat in (None, kernel.table.you):
            sums[place, "value"] += value
            sums[place, "weight"] += weight
    recorded = by_measure(measures, kernel.table.cells)
    for name, sums in expected.items():
        wanted = [(sums[row, "value"], sums[row, "weight"]) for row in range(len(recorded[name]))]
        assert recorded[name] == wanted, f"measure '{name}' from seat {kernel.table.you}"


def check_agreement(reference, scenario, trials):
    """The kernel and the reference deal alike, ask alike, allow the same answers, and score alike."""
    match, game = Match(scenario), scenario.game
    for trial in trials:
        kernel = KernelRun(match, trial)
        second = Following(reference, scenario.rules, kernel)
        _check_legality(game, kernel, second)
        result = Fraction(int(kernel.table.cells[RESULT, VALUE]), game.result(scenario.rules).scale)
        assert result == second.results[kernel.table.you], f"the Result of trial {trial}"
        _check_measures(match.measures, kernel, second)


def check_no_leak(reference, scenario, trials):
    """A view depends on what its player knows and on nothing else. Says how often each decision showed it."""
    match, compared = Match(scenario), Counter()
    for trial in trials:
        kernel = KernelRun(match, trial)
        # Every seat plays the same deal in turn, so what the last seating left behind would tell the future.
        again = KernelRun(match, trial, kernel.setup)
        for ask, repeat in zip(kernel.asks, again.asks, strict=True):
            assert not (stale := differences(ask.view, repeat.view)), (
                f"{stale} leaks the last seating: {repeat}"
            )

        first, chance = Following(reference, scenario.rules, kernel), random.Random(trial)
        for _ in range(ALTERATIONS if first.asks else 0):
            altered = Altered(reference, scenario.rules, first, chance)
            if not (unnoticed := altered.unnoticed()):
                continue
            del altered.asks[unnoticed[-1] + 1 :]
            replayed = KernelRun(match, trial, script=altered)
            for number in unnoticed:
                ask, other = kernel.asks[number], replayed.asks[number]
                assert not (leaks := differences(ask.view, other.view)), f"{leaks} leaks: {ask} or {other}"
                compared[ask.decision] += 1
    return compared
