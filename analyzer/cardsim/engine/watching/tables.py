"""The rows of `deals` and `decisions`, a batch at a time."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from cardsim.compiler.primitives.rng import Ints
from cardsim.compiler.views import Shape
from cardsim.engine.playing.match import Match
from cardsim.engine.watching import columns
from cardsim.engine.watching.listeners import columns_of, writer
from cardsim.engine.watching.reading import (
    NUMBER,
    ROUND,
    ROW_BITS,
    SEAT,
    SEVERAL,
    TRIAL,
    WHAT,
    WORD,
    Rounds,
)
from cardsim.engine.watching.watcher import Watcher
from cardsim.model.cards import Cards
from cardsim.model.decision import Decision
from cardsim.model.measure import RESULT, Measure
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE, WEIGHT

WHOSE = ("hand", "bank", "cards")
_TAKEN = ("label", "trial", "seat", "round", "result", "warning")
Columns = dict[str, pa.Array]


def _unused(name: str, taken: Collection[str], prefix: str) -> str:
    """A user's name for a column, with a prefix if another column has it."""
    while name in taken:
        name = prefix + name
    return name


def _averages(amounts: Ints, scale: int) -> pa.Array:
    weights = amounts[:, WEIGHT]
    return pa.array(amounts[:, VALUE] / (np.where(weights, weights, 1) * scale), mask=weights == 0)


class Rows(ABC):
    """One scenario's rows."""

    def __init__(self, scenario: Scenario, seed: int, trials: int, decisions: list[Decision]) -> None:
        self.scenario, self.seed, self.trials = scenario, seed, trials
        listeners = {each.number: writer(each) for each in decisions}
        self.watcher = Watcher(Match(scenario), listeners, in_full=True)
        sittings = scenario.game.sittings
        self._has_rounds = sittings.length(scenario.rules) > 1 or sittings.open_ended(scenario)

    def keys(self, facts: Ints) -> Columns:
        """What the two tables join on. All count from 1."""
        named = {"trial": TRIAL, "seat": SEAT} | ({"round": NUMBER} if self._has_rounds else {})
        return {name: pa.array(facts[:, place] + 1) for name, place in named.items()}

    @abstractmethod
    def columns(self, rounds: Rounds) -> Columns:
        """The columns of one batch."""

    def columns_with_gaps(self) -> set[str]:
        """Those of a view that some rows may lack."""
        return set()

    def __iter__(self) -> Iterator[tuple[int, Columns]]:
        """Each batch, after how many trials it covers."""
        for tally, rounds in self.watcher.batches(self.seed, 0, self.trials):
            yield tally.trials, self.columns(rounds)


def _rows_named(measure: Measure, packed: int) -> str | None:
    rows = [packed >> shift & (1 << ROW_BITS) - 1 for shift in range(3 * ROW_BITS, -1, -ROW_BITS)]
    return "several" if packed == SEVERAL else "; ".join(measure.rows[row - 1] for row in rows if row) or None


class MoreColumnsError(Exception):
    """A batch needs a column that those before it lack. The table must begin again, and will then have it."""


class Needs:
    """Whose cards have been dealt, and which measures have counted more than once, in any rows of a table."""

    def __init__(self) -> None:
        self.whose, self.weighted, self._is_begun = set[int](), set[int](), False

    def note(self, rounds: Rounds) -> None:
        """Take in one more batch."""
        before, was_begun, self._is_begun = len(self.whose) + len(self.weighted), self._is_begun, True
        self.whose.update(np.flatnonzero(np.bincount(rounds.cards[:, WHAT])).tolist())
        self.weighted.update(np.flatnonzero((rounds.amounts[:, 1:, WEIGHT] >> 1).any(axis=0)).tolist())
        if was_begun and len(self.whose) + len(self.weighted) > before:
            raise MoreColumnsError


class Deals(Rows):
    """A row for each trial and seat."""

    def __init__(self, scenario: Scenario, seed: int, trials: int, needs: Needs) -> None:
        super().__init__(scenario, seed, trials, [])
        self._card_name, self._needs = scenario.game.card_namer(scenario.rules), needs

    def _cards(self, rounds: Rounds, whose: int) -> pa.Array:
        own = rounds.cards[rounds.cards[:, WHAT] == whose]
        lengths = np.bincount(own[:, ROUND], minlength=len(rounds.facts))
        return columns.joined(columns.categories(own[:, WORD], self._card_name), lengths)

    def columns(self, rounds: Rounds) -> Columns:
        self._needs.note(rounds)
        found, reader = self.keys(rounds.facts), self.watcher.reader
        found["result"] = _averages(rounds.amounts[:, RESULT], self.scenario.scale)
        found |= {WHOSE[whose]: self._cards(rounds, whose) for whose in sorted(self._needs.whose)}

        def named(name: str) -> str:
            return _unused(name, (*_TAKEN, *WHOSE, *found), "measure_")

        for place, measure in enumerate(reader.figures, 1):
            found[named(measure.name)] = _averages(rounds.amounts[:, place], measure.scale)
            if place - 1 in self._needs.weighted:
                found[named(f"{measure.name}_weight")] = pa.array(rounds.amounts[:, place, WEIGHT])
        for place, measure in enumerate(reader.breakdowns):
            name = partial(_rows_named, measure)
            found[named(measure.name)] = columns.categories(rounds.rows[:, place], name, measure.rows)
        return found


def _field_names(decisions: list[Decision]) -> dict[tuple[Decision, str], str]:
    """The column of each field. Decisions share one where they have a field of the same name and kind."""
    fields = [(each, field, shape) for each in decisions for _, field, shape in columns_of(each)]
    kinds = Counter(field for field, _ in {(field, shape) for _, field, shape in fields})
    taken, shared, names = {*_TAKEN, "step", "decision", "move"}, dict[str, str](), {}
    for decision, field, _ in fields:
        wanted = field if kinds[field] == 1 else f"{decision.name} {field}"
        if wanted not in shared:
            shared[wanted] = _unused(wanted.replace(" ", "_").replace("-", "_"), taken, "view_")
            taken.add(shared[wanted])
        names[decision, field] = shared[wanted]
    return names


class Decisions(Rows):
    """A row for each decision of the strategy under study."""

    def __init__(self, scenario: Scenario, seed: int, trials: int) -> None:
        self._decisions = [
            each for each in scenario.game.asked(scenario.rules) if self._is_put(scenario, each)
        ]
        super().__init__(scenario, seed, trials, self._decisions)
        self._names = _field_names(self._decisions)

    @staticmethod
    def _is_put(scenario: Scenario, decision: Decision) -> bool:
        house = scenario.game.house
        return not (house and decision is house.decision and scenario.player.bank == house.default)

    def columns_with_gaps(self) -> set[str]:
        return {name for name, count in Counter(self._names.values()).items() if count < len(self._decisions)}

    def _of_decision(self, decision: Decision, entries: Ints, at: Ints) -> Columns:
        moves, found = entries[at], dict[str, pa.Array]()
        at = at + 1
        for _, field, shape in columns_of(decision):
            if shape.is_number:
                found[self._names[decision, field]], at = columns.of_kind(entries[at], shape), at + 1
            else:
                read = columns.texts_at if shape.kind is str else partial(columns.lists_at, shape=shape)
                found[self._names[decision, field]] = read(entries, at)
                at = at + 1 + entries[at]
        if decision.answer is Cards:
            return found | {"move": columns.of_kind(moves, Shape(Cards)).dictionary_encode()}
        return found | {"move": columns.categories(moves, decision.called)}

    def columns(self, rounds: Rounds) -> Columns:
        asks, names = rounds.asks, [each.name for each in self.scenario.game.decisions]
        places = [np.flatnonzero(asks[:, WHAT] == each.number) for each in self._decisions]
        parts = [
            pa.table(self._of_decision(each, rounds.entries, asks[own, WORD]))
            for each, own in zip(self._decisions, places, strict=True)
        ]
        views = pa.concat_tables(parts, promote_options="default").take(np.argsort(np.concatenate(places)))
        steps = np.arange(len(asks)) - np.searchsorted(asks[:, ROUND], asks[:, ROUND]) + 1
        return {
            **self.keys(rounds.facts[asks[:, ROUND]]),
            "step": pa.array(steps),
            "decision": columns.categories(
                asks[:, WHAT], names.__getitem__, [d.name for d in self._decisions]
            ),
            **{name: views[name] for name in views.column_names if name != "move"},
            "move": views["move"],
            "result": _averages(rounds.amounts[asks[:, ROUND], RESULT], self.scenario.scale),
        }
