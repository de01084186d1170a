"""`--by`: every round goes in a group, by what a function makes of its first view of one decision."""

import json
from enum import Enum
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.dependencies import is_users, unwrapped
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives import pointers
from cardsim.compiler.primitives.rng import Ints, mix
from cardsim.compiler.primitives.values import key_of, returning_keys
from cardsim.compiler.views import declared
from cardsim.engine.playing.answers import adapter_of, compile_adapter
from cardsim.engine.playing.driver import CARRIED_BITS, NEARLY_FULL, high_part
from cardsim.engine.playing.match import Match
from cardsim.engine.watching.listeners import log_key
from cardsim.engine.watching.reading import HAS_KEY, KEY, TRIAL, Rounds
from cardsim.engine.watching.watcher import Watcher
from cardsim.errors import CardsimError
from cardsim.inputs.user_files import blame
from cardsim.inputs.values import spell
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import (
    BY_LENGTH,
    MOST_GROUPS,
    VALUE,
    VALUE_BY_WEIGHT,
    VALUE_SQUARED,
    WEIGHT,
    WEIGHT_SQUARED,
    Tally,
)

SLOTS = 1024  # of a hash table. The one after them is for rounds without the decision
NOT_ASKED = json.dumps([2, 0, "(never asked)"])
FIRST_ROUND, IS_OPEN = 1, 2  # beside a slot's key
_KEYS = "def answer(view, seat, data): return key_of(function(*leading, declared(view)))"


class _Groups(NamedTuple):
    slots: Ints  # [slot]: its key; the round where it first came, plus 1; and whether this trial is in it
    opened: Ints  # the slots that this trial is in
    trial: Ints  # [slot, measure, VALUE or WEIGHT]
    sums: Ints  # [slot, measure, each of a tally's sums or BY_LENGTH]
    carried: Ints  # what those have had no room for, as in a `Workspace`


def _slot_of(slots: Ints, facts: Ints) -> int:
    if not facts[HAS_KEY]:
        return SLOTS
    slot = mix(facts[KEY]) & SLOTS - 1
    while slots[slot, FIRST_ROUND] and slots[slot, 0] != facts[KEY]:
        slot = slot + 1 & SLOTS - 1
    return slot


def _close(groups: _Groups, slot: int, length: int) -> None:
    """Move a group's part of a trial into its sums."""
    groups.slots[slot, IS_OPEN] = 0
    for measure in range(groups.trial.shape[1]):
        own, sums = groups.trial[slot, measure], groups.sums[slot, measure]
        value, weight = own[VALUE], own[WEIGHT]
        own[VALUE] = own[WEIGHT] = 0
        sums[VALUE] += value
        sums[WEIGHT] += weight
        sums[VALUE_SQUARED] += value * value
        sums[VALUE_BY_WEIGHT] += value * weight
        sums[WEIGHT_SQUARED] += weight * weight
        sums[BY_LENGTH] += weight * length
        if sums[VALUE_SQUARED] | sums[WEIGHT_SQUARED] >= NEARLY_FULL:
            for column in range(len(sums)):
                groups.carried[slot, measure, column] += high_part(sums, column)


@kernel
def _add_up(facts: Ints, amounts: Ints, groups: _Groups) -> None:
    """Add every trial to its groups. It stops early if they are too many."""
    opened = length = filled = 0
    for place in range(len(facts)):
        slot = _slot_of(groups.slots, facts[place])
        if not groups.slots[slot, FIRST_ROUND]:
            groups.slots[slot, 0], groups.slots[slot, FIRST_ROUND], filled = (
                facts[place, KEY],
                place + 1,
                filled + 1,
            )
        groups.opened[opened] = slot
        opened += 1 - groups.slots[slot, IS_OPEN]
        groups.slots[slot, IS_OPEN] = 1
        for measure in range(amounts.shape[1]):
            groups.trial[slot, measure, VALUE] += amounts[place, measure, VALUE]
            groups.trial[slot, measure, WEIGHT] += amounts[place, measure, WEIGHT]
        length += amounts[place, RESULT, WEIGHT]
        if place + 1 == len(facts) or facts[place + 1, TRIAL] != facts[place, TRIAL]:
            for index in range(opened):
                _close(groups, groups.opened[index], length)
            opened = length = 0
        if filled > MOST_GROUPS + 1:
            return


class _InPython:
    """The user's function, uncompiled. It notes what each key stands for."""

    def __init__(self, scenario: Scenario) -> None:
        assert scenario.by
        self._by, self._decision = scenario.by, scenario.game.decisions[scenario.by.decision]
        self.names: dict[int, str] = {}
        pointers.INTERPRETED[id(self)] = self

    def _text(self, value: Any) -> str:
        if issubclass(self._by.kind, Enum) and value in list(self._by.kind):
            value = self._by.kind(value)
        value = value.item() if isinstance(value, np.generic) else value
        return ", ".join(map(self._text, value)) if isinstance(value, tuple | list) else spell(value)[:80]

    def __call__(self, view: Any, seat: int, data: int) -> int:
        view = declared(view)
        try:
            value = self._by.function(view)
        except (Exception, SystemExit) as error:
            if not is_users(self._by.function):
                raise  # our own bug, which needs its traceback
            situation = self._decision.describe(view)
            raise CardsimError(
                f"--by {self._by.name} failed in {blame(error)}\nThe situation: {situation}"
            ) from error
        # Groups sort by their names: numbers first, in order.
        parts = value if isinstance(value, tuple) else (value,)
        order = [0, list(map(float, parts))] if all(isinstance(each, Real) for each in parts) else [1, []]
        self.names[key_of(value)] = json.dumps([*order, self._text(value)])
        return key_of(value)


class Splitter(Watcher):
    """Plays a scenario that has a `by`. Many threads may call it at once."""

    def __init__(self, match: Match) -> None:
        self._by = match.scenario.by
        assert self._by
        super().__init__(match, {self._by.decision: log_key}, in_full=False)
        self._python = _InPython(match.scenario)
        function, leading = unwrapped(self._by.function)
        adapter = adapter_of(_KEYS, {"function": returning_keys(function), "leading": leading})
        view, code = match.game.decisions[self._by.decision].view, getattr(function, "__code__", None)
        self._code = compile_adapter(adapter, view, f"--by {self._by.name}", code)[0]
        self._names: dict[int, str] = {}

    def further(self, compiled: bool) -> tuple[int, ...]:
        return self._code if compiled else id(self._python), id(self._python)

    def play(self, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
        """The tally of these trials, with their results and their groups."""
        tallies = []
        for tally, rounds in self.batches(seed, start, stop):
            tallies.append(tally)
            tally.add_groups(self._groups(seed, rounds))
        total = sum(tallies[1:], tallies[0])
        total.results = np.concatenate([each.results for each in tallies])
        total.lengths = np.concatenate([each.lengths for each in tallies]) if self.match.open_ended else None
        return [total]

    def _groups(self, seed: int, rounds: Rounds) -> dict[str, Any]:
        shape = SLOTS + 1, rounds.amounts.shape[1]
        sizes = (SLOTS + 1, 3), SLOTS + 2, (*shape, 2), *[(*shape, BY_LENGTH + 1)] * 2
        groups = _Groups(*(np.zeros(size, np.int64) for size in sizes))
        _add_up(rounds.facts, rounds.amounts, groups)
        used = np.flatnonzero(groups.slots[:, FIRST_ROUND])
        Tally.check_groups(len(used) - (SLOTS in used))
        found: dict[str, Any] = {}
        for slot in used.tolist():
            name = (
                NOT_ASKED if slot == SLOTS else self._name(seed, rounds, groups.slots[slot, FIRST_ROUND] - 1)
            )
            carried = groups.carried[slot].astype(object) << CARRIED_BITS
            found[name] = found.get(name, 0) + groups.sums[slot].astype(object) + carried
        return found

    def _name(self, seed: int, rounds: Rounds, place: int) -> str:
        """Compiled code gives only a key, so the trial that first had it is played again to see its value."""
        key, trial = int(rounds.facts[place, KEY]), int(rounds.facts[place, TRIAL])
        if key not in self._names:
            first = int(np.searchsorted(rounds.facts[:, TRIAL], trial))
            again = next(self.batches(seed, trial, trial + 1, compiled=False))[1]
            self._names[key] = self._python.names[int(again.facts[place - first, KEY])]
        return self._names[key]
