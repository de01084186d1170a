"""`--by`: every round goes in a group, by what a function makes of its first view of one decision."""

import json
from collections.abc import Iterator
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.dependencies import is_users, unwrapped
from cardsim.compiler.primitives import pointers
from cardsim.compiler.primitives.rng import Ints
from cardsim.compiler.primitives.values import key_of, returning_keys
from cardsim.compiler.views import declared
from cardsim.engine.playing.answers import adapter_of, compile_adapter
from cardsim.engine.playing.driver import Workspace
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.trust import retrying
from cardsim.errors import CardsimError
from cardsim.inputs.user_files import blame
from cardsim.inputs.values import spell
from cardsim.model.groups import CELL, CODE, DATA, KEYED, LATEST, SLOTS, Groups
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.scenario import Scenario
from cardsim.model.tally import MOST_GROUPS, WEIGHT, Tally

NEVER_ASKED = json.dumps([2, 0, "(never asked)"])
_ROOM = MOST_GROUPS + 2  # with the rounds that are never asked, and one to show that there are too many
_KEYS = "def answer(view, seat, data): return key_of(function(*leading, declared(view)))"


class _InPython:
    """The user's function, uncompiled. It can list the name of each round's group."""

    def __init__(self, scenario: Scenario, names: list[str] | None = None) -> None:
        assert scenario.by
        self._by, self._decision = scenario.by, scenario.game.decisions[scenario.by.decision]
        self._names = names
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
        if self._names is not None:
            # Groups sort by their names: numbers first, in order.
            parts = value if isinstance(value, tuple) else (value,)
            order = [0, list(map(float, parts))] if all(isinstance(each, Real) for each in parts) else [1, []]
            self._names.append(json.dumps([*order, self._text(value)]))
        return key_of(value)


def _longer(array: Ints, more: int) -> Ints:
    return np.zeros((len(array) + more, *array.shape[1:]), np.int64) if len(array) else array


class Splitter:
    """Plays a scenario that has a `by`. Many threads may call it at once."""

    def __init__(self, match: Match) -> None:
        by = match.scenario.by
        assert by
        self._match, self._decision, self._python = match, by.decision, _InPython(match.scenario)
        function, leading = unwrapped(by.function)
        adapter = adapter_of(_KEYS, {"function": returning_keys(function), "leading": leading})
        view, code = match.game.decisions[by.decision].view, getattr(function, "__code__", None)
        self._code = compile_adapter(adapter, view, f"--by {by.name}", code)[0]
        *starts, self._first_cell = first_cells(match.measures)
        self._cells = [
            RESULT,
            *(at for at, each in zip(starts, match.measures, strict=True) if not each.rows),
        ]
        self._names: dict[tuple[bool, int], str] = {}  # by whether the key came from machine code

    def _new_groups(self, seats: int, code: int, data: int) -> Groups:
        match, state = self._match, np.zeros(KEYED + 1, np.int64)
        state[CODE], state[DATA] = code, data
        is_own, figures = np.zeros((seats, seats), np.int64), np.zeros((len(self._cells), CELL + 1), np.int64)
        for hero, side in zip(match.heroes, match.sides, strict=True):
            is_own[hero, [*side, *range(match.game.seats(match.scenario.rules), seats)]] = 1
        figures[:, CELL] = self._cells
        slots, firsts = np.zeros((SLOTS, 2), np.int64), np.zeros((_ROOM, 2), np.int64)
        return Groups(self._decision, self._first_cell, state, is_own, figures, slots, firsts)

    def _played(
        self, seed: int, trials: range, compiled: bool, python: _InPython, keep: bool = False
    ) -> tuple[Tally, Groups]:
        made, more = [], _ROOM * len(self._cells)

        def with_groups(workspace: Workspace, compiled: bool) -> Workspace:
            table = workspace.table
            made.append(self._new_groups(table.seats, self._code if compiled else id(python), id(python)))
            cells, touched = _longer(table.cells, more), _longer(table.touched, more)
            return workspace._replace(
                table=table._replace(groups=made[-1], cells=cells, touched=touched),
                sums=_longer(workspace.sums, more),
                by_length=_longer(workspace.by_length, more),
                carried=_longer(workspace.carried, more),
            )

        return self._match.play_once(seed, trials, compiled, watch=with_groups, keep=keep), made[0]

    def _names_of(self, seed: int, groups: Groups) -> Iterator[str]:
        """Compiled code gives only keys, so the trial that first had each is played again for its value."""
        is_compiled = groups.state[CODE] == self._code
        replayed: dict[int, list[str]] = {}
        for key, group in sorted(groups.slots.tolist(), key=lambda slot: slot[1]):
            if group and (is_compiled, key) not in self._names:
                trial, place = groups.firsts[group].tolist()
                if trial not in replayed:
                    python = _InPython(self._match.scenario, replayed.setdefault(trial, []))
                    self._played(seed, range(trial, trial + 1), False, python)
                self._names[is_compiled, key] = replayed[trial][place]
            if group:
                yield self._names[is_compiled, key]

    def _take_groups(self, tally: Tally) -> NDArray[Any]:
        """[group, the Result or a figure, sums], from the cells after the measures'."""
        tally.sums, sums = np.split(tally.sums, [self._first_cell])
        if tally.by_length is None:
            by_length = sums[:, WEIGHT] * tally.trial_lengths()
        else:
            tally.by_length, own = np.split(tally.by_length, [self._first_cell])
            by_length = own[:, WEIGHT]
        return np.column_stack([sums, by_length]).reshape(_ROOM, len(self._cells), -1)

    @retrying
    def play(self, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
        """The tally of these trials, with their groups."""
        tally, groups = self._played(seed, range(start, stop), True, self._python, keep)
        Tally.check_groups(groups.state[LATEST])
        never_asked, *others = self._take_groups(tally)
        if never_asked.any():
            tally.add_groups({NEVER_ASKED: never_asked})
        for name, sums in zip(self._names_of(seed, groups), others, strict=False):
            tally.add_groups({name: sums})
        return [tally]
