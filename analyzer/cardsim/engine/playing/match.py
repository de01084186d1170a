"""One scenario, ready to play any trials, compiled or in plain Python."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.faults import FaultError, never_wrapping
from cardsim.compiler.primitives.rng import Ints, Rng, stream_key
from cardsim.compiler.refusals import why_not
from cardsim.engine.playing.answers import BoundAnswer, note_uncompiled, uses_own_chance
from cardsim.engine.playing.driver import COUNTS, Workspace, batch_of, driver, tally_of
from cardsim.engine.playing.pace import Pace
from cardsim.engine.playing.pays import check_pays
from cardsim.engine.playing.program import program, seating
from cardsim.engine.playing.traps import refuse_in_game
from cardsim.engine.playing.trust import Trust, retrying
from cardsim.engine.playing.watchdog import watchdog
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.inputs.user_files import blame
from cardsim.model import trace
from cardsim.model.advice import Position
from cardsim.model.cards import ACE, LOW_ACE, only
from cardsim.model.game import Game
from cardsim.model.measure import first_cells
from cardsim.model.packs import are_playing_cards, cards_of, new_pack
from cardsim.model.parts import Form, Trials
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import MEMORY, ROOM, SEAT
from cardsim.model.table import FORCED, FORCED_MOVE, MOST_ANSWERED, MOST_ASKED, NOBODY, SEEN, TRIAL, Table
from cardsim.model.tally import SUMS, Tally

Result = TypeVar("Result")
_ANY_DEAL = Position(None)
_uncompilable: set[object] = set()  # the seatings that have had their note


Watch = Callable[[Workspace, bool], Workspace]  # fits a log, listeners or groups to one, compiled or not


def unwatched(workspace: Workspace, compiled: bool) -> Workspace:
    return workspace


def _has_high_aces(game: Game[Any], rules: Any) -> bool:
    """Whether a rank can be `ACE`. A user's game may make cards of its own, so only low aces rule it out."""
    pack = game.pack(rules)
    if not are_playing_cards(pack):
        return True
    ranks = {card >> 2 for card in cards_of(pack)}
    return ACE in ranks or (game.needs_vetting and LOW_ACE not in ranks)


class Match:
    """It plays the game's own `play`, unless it is given a quicker form.

    An answer is known by its side (1 for the strategy under study, else 0) and its decision's number. At a
    mixed table, the seat that is 2 or more places to the left has that number for its side.
    """

    def __init__(self, scenario: Scenario, form: Form | None = None, trusted: bool | None = None) -> None:
        self.scenario, rules = scenario, scenario.rules
        self.game: Game[Any] = scenario.game
        self._form, self._play = form, form.play if form else program(scenario, compiled=False)[0]
        heroes, unasked = (form.heroes, form.unasked) if form else ((), ())
        if self.game.needs_vetting and uses_own_chance(self._play):
            raise CardsimError(
                f"{self.game.title} draws random numbers of its own, which no seed repeats."
                " Use table.draw(), table.roll(n) or table.flip()."
            )
        self._shoe, self._cut = self.game.shoe(rules), self.game.cut(rules)
        high_aces = _has_high_aces(self.game, rules)
        if self.game.needs_vetting:
            refuse_in_game(self.game.title, self._play, high_aces)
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
            (side, decision.number): BoundAnswer(player.answers[decision], rules, high_aces)
            for side, player in players.items()
            for decision in self.game.asked(rules)
            if (side, decision.number) not in unasked
        }
        self._strategies = [each for bound in self.bound.values() for each in bound.strategies]
        if self._cut and any(each.rooms for each in self._strategies):
            raise ForbiddenError("search imagines each deal from a fresh pack, so it needs penetration=0.")
        self._trust = Trust(
            scenario, self._strategies, lambda other, holds: Match(other, trusted=holds), trusted
        )
        self._addresses: dict[bool, Ints] = {}  # of the answers, by whether users' code is trusted
        self.pace = Pace(self.game.decisions)
        house = self.game.house
        # A bank that stays where it is has a seat of its own, after the players', for its chance and memory.
        self._house_seats = int(
            bool(house and (1, house.decision.number) in self.bound and not house.passes(rules))
        )

    @property
    def supplied(self) -> set[str]:
        """Which of `rng`, `memory` and `table` any strategy asks for."""
        return {name for each in self._strategies for name in each.supplied}

    def _answers(self, compiled: bool, trusted: bool = True) -> Ints:
        by_side = np.zeros((max(len(self.scenario.players), 2), len(self.game.decisions), 2), np.int64)
        for place, bound in self.bound.items():
            by_side[place] = bound.compiled(trusted) if compiled else bound.interpreted(), bound.data
        seats = range(self.game.seats(self.scenario.rules))
        sides = [[int(seat in side) for seat in seats] + [1] * self._house_seats for side in self.sides]
        for row, hero in zip(sides, self.heroes if self.scenario.others else (), strict=False):
            for step in seats[2:]:
                row[(hero + step) % len(seats)] = step
        return by_side.take(sides, axis=0)

    @property
    def _compiled_answers(self) -> Ints:
        if (trusted := self._trust.holds) not in self._addresses:
            self._addresses[trusted] = self._answers(True, trusted)
        return self._addresses[trusted]

    def _layout(self) -> Ints:
        """Where each measure is recorded, by its number. One that does not apply has no rows."""
        starts = iter(first_cells(self.measures))
        rows = [
            (next(starts), len(each.rows) or 1, each.scale) if each else (0, 0, 1) for each in self._slots
        ]
        return np.array(rows, np.int64).reshape(-1, 3)

    @cached_property
    def _rooms(self) -> Any:
        """What gives a workspace the room that a strategy of ours needs, if any does."""
        return next((each.rooms(self.scenario) for each in self._strategies if each.rooms), None)

    def setup(self, compiled: bool, seed: int = 0, trials: Trials = range(0)) -> Any:
        """A new first argument for its `play`, for one thread. A form may deal these trials ahead."""
        return self._form.setup(seed, trials) if self._form else program(self.scenario, compiled)[1]

    def workspace(self, seed: int, compiled: bool) -> Workspace:
        """New working space, for one thread."""
        game, rules, opening = self.game, self.scenario.rules, self.scenario.opening or _ANY_DEAL
        forced_decision, forced_move = self.scenario.first_move
        answers = self._compiled_answers if compiled else self._answers(compiled=False)
        memory = max((each.words for each in self._strategies), default=0)
        seats, cells = answers.shape[1], first_cells(self.measures)[-1]
        states, state = np.zeros((seats, MEMORY + memory), np.int64), np.zeros(SEEN, np.int64)
        states[:, SEAT] = range(seats)
        state[FORCED], state[FORCED_MOVE] = NOBODY, forced_move
        state[MOST_ASKED] = game.most_decisions(rules)
        table = Table(
            seats=seats,
            you=self.heroes[0],
            chance=Rng(np.zeros(1, np.int64)),
            has_opening=False,
            pack=new_pack(*self._shoe),
            known=np.array(opening.known, np.int64),
            scale=self.scenario.scale,
            scores=np.zeros(0),
            answers=answers[0],
            seat_states=states,
            measures=self._layout(),
            cells=np.zeros((cells, 3), np.int64),
            touched=np.zeros(cells + 1, np.int64),
            state=state,
            is_watched=bool(self._rooms),
            log=np.zeros(0, np.int64),
            trace=np.zeros((0, trace.COLUMNS), np.int64),
            answered=np.zeros(MOST_ANSWERED if self._rooms else 0, np.int64),
            groups=None,
        )
        workspace = Workspace(
            table=table,
            deal_key=stream_key(seed, "deal"),
            seat_keys=np.array([stream_key(seed, f"seat {seat}") for seat in range(seats)], np.int64),
            uses_state=bool({"rng", "memory"} & self.supplied),
            heroes=np.array(self.heroes, np.int64),
            answers=answers,
            set_aside=opening.pinned | sum(map(only, set(opening.known))),
            given_hand=opening.pinned,
            forced_decision=forced_decision,
            openings=(0,) if self.scenario.opening else (),
            lasting=(0,) if self._cut else (),
            last_cards=game.shoe_size(rules) - self._cut if self._cut else 0,
            sums=np.zeros((cells, SUMS), np.int64),
            by_length=np.zeros((cells if self.open_ended else 0, 2), np.int64),
            carried=np.zeros((cells, SUMS + 2), np.int64),
            counts=np.zeros(COUNTS, np.int64),
        )
        if self._rooms:
            states[:, ROOM], room = self._rooms(seed, workspace)
            weakref.finalize(states, id, room)  # which keeps it alive for as long
        return workspace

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
                if (self.game.needs_vetting or after_fault) and not waits
                else nullcontext(),
                never_wrapping(),
            ):
                return work()
        except CardsimError:
            raise
        except (Exception, SystemExit) as error:
            if self.game.is_ours and not isinstance(error, FaultError):
                raise  # our own bug, which needs its traceback
            raise CardsimError(f"{self.game.title} failed in {blame(error, code)}") from error

    def _give_up_compiling(self, error: Exception) -> None:
        """A game that fails in Python too has that to say, and needs no note."""
        self.play(0, np.arange(20, dtype=np.int64), compiled=False)
        if self.seating not in _uncompilable:
            _uncompilable.add(self.seating)
            note_uncompiled(
                self.game.title, why_not(error, self._play, getattr(self._play, "__code__", None))
            )

    @property
    def compiles(self) -> bool:
        """Whether the game's `play` is run as machine code."""
        has_code, is_trusted = self._has_machine_code, self._trust.holds
        return has_code and (is_trusted or not self.game.needs_vetting)

    @cached_property
    def _has_machine_code(self) -> bool:
        """Whether the game's `play` has machine code, which is made now if need be."""
        if self.game.needs_vetting and self.seating not in _uncompilable:
            setup, workspace = self.setup(True), self.workspace(0, compiled=False)
            args = setup, workspace, batch_of(np.zeros(0, np.int64)), 0, 0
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
            raise self._trust.after_fault() from error

    def check_pays(self, sums: NDArray[Any]) -> None:
        """Refuse a game whose pay table is not what it has paid, by each cell's value and weight."""
        if self.game.pays:
            check_pays(self.scenario, self.measures, sums)

    def play_once(
        self,
        seed: int,
        trials: Trials,
        compiled: bool = True,
        setup: Any = None,
        watch: Watch = unwatched,
        keep: bool = True,
    ) -> Tally:
        """As `play`, for a caller that is `retrying`, and so can renew its own `setup` or `watch`."""
        compiled = compiled and self.compiles
        own, loop = setup is not None, driver(self.seating, self.game.checked)
        setup = setup if own else self.setup(compiled, seed, trials)
        workspace = watch(self.workspace(seed, compiled), compiled)
        kept = len(trials) if keep else 0
        batch = batch_of(trials, kept, kept if self.open_ended else 0)

        def again() -> None:
            failed = batch_of(workspace.table.state[TRIAL : TRIAL + 1])
            fresh = watch(self.workspace(seed, compiled=False), False)
            loop.py_func(setup if own else self.setup(False), fresh, failed, 0, 1)

        self.run(
            loop, setup, workspace, batch, 0, len(trials), compiled=compiled, again=again, call=self.pace
        )
        tally = tally_of(workspace, len(trials))
        self.check_pays(tally.sums)
        if keep:
            tally.results, tally.lengths = batch.results, batch.lengths if self.open_ended else None
        return tally

    def play(
        self, seed: int, trials: Trials, compiled: bool = True, setup: Any = None, keep: bool = True
    ) -> Tally:
        """The tally of these trials, which may `keep` their results. A fast path may give a `setup`."""
        play = retrying(self.play_once) if setup is None else self.play_once
        return play(seed, trials, compiled, setup, keep=keep)


def quickest_matches(scenarios: Sequence[Scenario]) -> Iterator[Match]:
    """A match for each, on the quickest form that its game has."""
    return map(Match, scenarios, scenarios[0].game.sittings.forms(scenarios))
