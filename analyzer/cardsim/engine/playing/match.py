"""One scenario, ready to play any trials, compiled or in plain Python."""

from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import Ints, Rng, stream_key
from cardsim.compiler.refusals import why_not
from cardsim.engine.playing.answers import MEMORY, BoundAnswer, uses_own_chance
from cardsim.engine.playing.driver import Workspace, driver
from cardsim.engine.playing.pace import Pace
from cardsim.engine.playing.program import program, seating
from cardsim.engine.playing.watchdog import watchdog
from cardsim.errors import CardsimError, notes
from cardsim.inputs.user_files import blame
from cardsim.model.game import Game
from cardsim.model.measure import first_cells
from cardsim.model.scenario import Opening, Scenario
from cardsim.model.table import ASKED, FORCED, FORCED_MOVE, NOBODY, SQUARES, STATE, TRIAL, Table
from cardsim.model.tally import SUMS, Tally

Result = TypeVar("Result")
_NO_OPENING = Opening(0, NOBODY, 0)
_uncompilable: set[object] = set()  # the seatings that have had their note


Watch = Callable[[Workspace, bool], Workspace]  # fits a log or listeners to one, for compiled code or not


def _unwatched(workspace: Workspace, compiled: bool) -> Workspace:
    return workspace


class Match:
    """A fast path may give its own `play`, the seats to play it from, and the answers that it never asks for.

    An answer is known by its side (1 for the strategy under study, else 0) and its decision's number. At a
    mixed table, the seat that is 2 or more places to the left has that number for its side.
    """

    def __init__(
        self,
        scenario: Scenario,
        play: Callable[[Any, Table], None] | None = None,
        heroes: Sequence[int] = (),
        unasked: Collection[tuple[int, int]] = (),
    ) -> None:
        self.scenario, rules = scenario, scenario.rules
        self.game: Game[Any] = scenario.game
        self._play = play or program(scenario, compiled=False)[0]
        if self.game.checked and uses_own_chance(self._play):
            raise CardsimError(
                f"{self.game.title} draws random numbers of its own, which no seed repeats."
                " Use table.draw(), table.roll(n) or table.flip()."
            )
        self.seating = seating(self.game, self._play)
        self._slots = self.game.slots(rules)
        self.measures = tuple(filter(None, self._slots))
        self.heroes = list(heroes or self.game.seatings(scenario))
        self.open_ended = self.game.sittings.open_ended(scenario)
        self.sides = [{hero} if scenario.others else self.game.own_seats(rules, hero) for hero in self.heroes]
        has_opponents = any(len(side) < self.game.seats(rules) for side in self.sides)
        players = {1: scenario.player, 0: scenario.against} if has_opponents else {1: scenario.player}
        players |= dict(enumerate(scenario.others[1:], 2))
        self.bound = {
            (side, decision.number): BoundAnswer(player.answers[decision], rules)
            for side, player in players.items()
            for decision in self.game.asked(rules)
            if (side, decision.number) not in unasked
        }
        self.pace = Pace(self.game.decisions)
        house = self.game.house
        # A bank that stays where it is has a seat of its own, after the players', for its chance and memory.
        self._house_seats = int(
            bool(house and (1, house.decision.number) in self.bound and not house.passes(rules))
        )

    @property
    def supplied(self) -> set[str]:
        """Which of `rng`, `memory` and `table` any strategy asks for."""
        return {name for bound in self.bound.values() for each in bound.strategies for name in each.supplied}

    def _answers(self, compiled: bool) -> Ints:
        by_side = np.zeros((max(len(self.scenario.players), 2), len(self.game.decisions), 2), np.int64)
        for place, bound in self.bound.items():
            by_side[place] = bound.compiled() if compiled else bound.interpreted(), bound.data
        seats = range(self.game.seats(self.scenario.rules))
        sides = [[int(seat in side) for seat in seats] + [1] * self._house_seats for side in self.sides]
        for row, hero in zip(sides, self.heroes if self.scenario.others else (), strict=False):
            for step in seats[2:]:
                row[(hero + step) % len(seats)] = step
        return by_side.take(sides, axis=0)

    @cached_property
    def _compiled_answers(self) -> Ints:
        return self._answers(compiled=True)

    def _layout(self) -> Ints:
        """Where each measure is recorded, by its number. One that does not apply has no rows."""
        starts = iter(first_cells(self.measures))
        rows = [
            (next(starts), len(each.rows) or 1, each.scale) if each else (0, 0, 1) for each in self._slots
        ]
        return np.array(rows, np.int64).reshape(-1, 3)

    def workspace(self, seed: int, compiled: bool) -> Workspace:
        """New working space, for one thread."""
        game, rules, opening = self.game, self.scenario.rules, self.scenario.opening or _NO_OPENING
        answers = self._compiled_answers if compiled else self._answers(compiled=False)
        strategies = [each for bound in self.bound.values() for each in bound.strategies]
        memory = max((each.words for each in strategies), default=0)
        seats, cells, pack = answers.shape[1], first_cells(self.measures)[-1], game.pack(rules)
        states, state = np.zeros((seats, MEMORY + memory), np.int64), np.zeros(STATE, np.int64)
        state[FORCED], state[FORCED_MOVE] = NOBODY, opening.move
        table = Table(
            seats=seats,
            you=self.heroes[0],
            chance=Rng(np.zeros(1, np.int64)),
            has_opening=False,
            packs=game.packs(rules),
            whole_pack=pack,
            pack=np.zeros(max(game.packs(rules), 1), np.int64),
            known=np.array(opening.known, np.int64),
            odds=np.zeros(0),
            scale=self.scenario.scale,
            answers=answers[0],
            seat_states=states.ctypes.data + states.strides[0] * np.arange(seats, dtype=np.int64),
            measures=self._layout(),
            cells=np.zeros((cells, 3), np.int64),
            touched=np.zeros(cells + 1, np.int64),
            state=state,
            is_watched=False,
            log=np.zeros(0, np.int64),
            stack=np.zeros(0, np.int64),
        )
        return Workspace(
            table=table,
            deal_key=stream_key(seed, "deal"),
            seat_keys=np.array([stream_key(seed, f"seat {seat}") for seat in range(seats)], np.int64),
            uses_state=bool({"rng", "memory"} & self.supplied),
            heroes=np.array(self.heroes, np.int64),
            answers=answers,
            states=states,
            first_pack=pack & ~opening.hand & ~sum(1 << card for card in opening.known),
            given_hand=opening.hand,
            forced_decision=opening.decision,
            openings=(0,) if self.scenario.opening else (),
            sums=np.zeros((cells, SUMS), np.int64),
            by_length=np.zeros((cells if self.open_ended else 0, 2), np.int64),
        )

    def interpret(
        self, work: Callable[[], Result], workspace: Workspace, after_fault: bool = False, waits: bool = False
    ) -> Result:
        """Do some work in plain Python, and turn any mistake in the game into one message.

        Work that `waits` for a person may take any time.
        """
        code, state = getattr(self._play, "__code__", None), workspace.table.state
        only = None if after_fault or code is None else code.co_filename
        try:
            with (
                watchdog(lambda: int(state[TRIAL]), only)
                if (self.game.checked or after_fault) and not waits
                else nullcontext()
            ):
                return work()
        except CardsimError:
            raise
        except (Exception, SystemExit) as error:
            raise CardsimError(f"{self.game.title} failed in {blame(error, code)}") from error

    def _give_up_compiling(self, error: Exception) -> None:
        """A game that fails in Python too has that to say, and needs no note."""
        self.play(0, np.arange(20, dtype=np.int64), compiled=False)
        if self.seating not in _uncompilable:
            _uncompilable.add(self.seating)
            cause = why_not(error, getattr(self._play, "__code__", None))
            notes.warning(
                f"{self.game.title} cannot be compiled, so it runs slowly, in plain Python. {cause}"
            )

    @cached_property
    def compiles(self) -> bool:
        """Whether the game's `play` has machine code, which is made now if need be."""
        if self.game.checked and self.seating not in _uncompilable:
            nothing = np.zeros(0, np.int64)
            args = (
                program(self.scenario, True)[1],
                self.workspace(0, compiled=False),
                nothing,
                nothing,
                nothing,
            )
            try:
                driver(self.seating, True).loaded(args)
            except Exception as error:  # numba refuses code with many kinds of error
                self._give_up_compiling(error)
        return self.seating not in _uncompilable

    @property
    def is_slow(self) -> bool:
        """Whether the game, or any strategy, has to be run in plain Python."""
        return not self.compiles or (
            self._compiled_answers.size > 0 and any(each.slow for each in self.bound.values())
        )

    def run(
        self,
        loop: Kernel[..., Result],
        setup: Any,
        workspace: Workspace,
        *args: Any,
        compiled: bool,
        again: Callable[[], object],
        call: Callable[..., Any] = Kernel.__call__,
    ) -> Result:
        """Call a loop over trials. Compiled code cannot say what failed, so `again` meets it in Python."""
        if not compiled:
            return self.interpret(lambda: loop.py_func(setup, workspace, *args), workspace)
        try:
            result: Result = call(loop, setup, workspace, *args)
            return result
        except CardsimError:
            raise
        except Exception as error:
            self.interpret(again, workspace, after_fault=True)
            raise CardsimError(
                f"{self.game.title} failed when compiled, and not when the same deal was played in Python."
                " Look for a whole number that passes 2**63, or a loop of many millions of turns."
            ) from error

    def play(
        self, seed: int, trials: Ints, compiled: bool = True, setup: Any = None, watch: Watch = _unwatched
    ) -> Tally:
        """The tally of these trials, with their results. A fast path gives the `setup` for its own `play`."""
        compiled = compiled and self.compiles
        own, loop = setup is not None, driver(self.seating, self.game.checked)
        setup = setup if own else program(self.scenario, compiled)[1]
        tally, results = Tally.empty(self.measures), np.empty(len(trials), np.int64)
        lengths = np.empty(len(trials) if self.open_ended else 0, np.int64)

        asked = 0

        def again() -> None:
            failed, fresh = (
                workspace.table.state[TRIAL : TRIAL + 1],
                watch(self.workspace(seed, compiled=False), False),
            )
            loop.py_func(setup if own else program(self.scenario, False)[1], fresh, failed, results, lengths)

        while (done := tally.trials) < len(trials):
            workspace = watch(self.workspace(seed, compiled), compiled)
            rest = trials[done:], results[done:], lengths[done:]
            played = self.run(loop, setup, workspace, *rest, compiled=compiled, again=again, call=self.pace)
            by_length = workspace.by_length.astype(object) if self.open_ended else None
            squares = int(workspace.table.state[SQUARES])
            tally += Tally(workspace.sums.astype(object), played, squares, by_length=by_length)
            asked += int(workspace.table.state[ASKED])
        tally.nonzero, tally.results, tally.asked = int(np.count_nonzero(results)), results, asked
        tally.lengths = lengths if self.open_ended else None
        return tally
