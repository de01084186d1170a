"""Go through every deal of a game, by playing it once for each way that its draws can fall."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.dependencies import users_functions
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import Floats, Ints, mix, step, word
from cardsim.engine.playing.counted_pack import UNCHANGED, counted_pack
from cardsim.engine.playing.driver import Seating, Workspace, forget_trial, start_trial
from cardsim.engine.playing.match import Match, Watch, unwatched
from cardsim.engine.playing.odometer import (
    CHOICE,
    DEPTH,
    DIGEST,
    GIVEN,
    IS_DONE,
    IS_SAMPLING,
    IS_VOID,
    OUT_OF,
    SUGGESTED,
    WAYS,
    Odometer,
    new_odometer,
    shows,
    turn,
)
from cardsim.engine.playing.program import program
from cardsim.errors import CardsimError
from cardsim.model.packs import are_playing_cards
from cardsim.model.strategy import CHANCE, ODOMETER
from cardsim.model.table import TOUCHED, Table
from cardsim.model.tally import VALUE, WEIGHT

PROBES = 3000  # deals drawn at random, from which their number is estimated
SYMMETRY_PROBES = 100_000  # on which a claim of symmetry is tried
FEW = 20_000_000  # deals. So few take a moment, and need rest on no such claim
SLOWER = 300  # plain Python gets so many times fewer of those two, and a tenth of the probes
BATCH = 1 << 19
MOST_PIECES = 128
NOTED = 16  # of a sample's choices, which are enough to say where a piece begins
MOST_WAYS = 2**53  # that floats can count exactly
USED_RNG = -1  # in place of the number of deals that were played
SWAPS = (1, 0, 2, 3), (1, 2, 3, 0)  # between them, these make every order of the suits

# Is given its notes, and each deal's table, score and weight. It says whether the notes have room for more.
# A deal that is only a sample, or that another stands for, has no weight.
Watcher = Callable[[Any, Table, int, float], bool]


class UnlistedChanceError(CardsimError):
    """Something that is not a draw of the table's decides how a deal goes."""


class Piece(NamedTuple):
    """Some of a seating's deals: from the first that begins with these choices, and up to those."""

    seating: int
    start: Sequence[int] = ()
    stop: Sequence[int] = ()


class Survey(NamedTuple):
    """What some random deals say of them all."""

    size: float  # about how many there are from one seat
    pieces: Sequence[Piece]  # of about equal size
    ways: int  # a common denominator of their chances, or 1 if it would be too large
    is_symmetric: bool  # whether one deal stands for those that differ only by their suits


class _Run(NamedTuple):
    seating: int
    stop: Ints
    ways: float  # that the weights are counted out of
    samples: Floats  # [sample, SUGGESTED or OUT_OF, and then its first choices or -1]


@unchecked
def _has_used_rng(workspace: Workspace) -> bool:
    for seat in range(workspace.table.seats if workspace.uses_state else 0):
        if workspace.table.seat_states[seat, CHANCE] != word(workspace.seat_keys[seat], 0):
            return True
    return False


@unchecked
def digest(odometer: Odometer, number: int) -> None:
    """Note one more thing that suits must not change."""
    odometer.place[DIGEST] = mix(step(odometer.place[DIGEST], number))


@unchecked
def _note_sample(odometer: Odometer, table: Table, score: int, sample: Floats) -> None:
    sample[0], sample[1] = odometer.odds[SUGGESTED], odometer.odds[OUT_OF]
    for wheel in range(NOTED):
        sample[2 + wheel] = odometer.wheels[wheel, CHOICE] if wheel < odometer.place[DEPTH] else -1
    digest(odometer, score)
    for seat in range(len(table.scores)):
        digest(odometer, round(table.scores[seat] * table.scale))
    for cell in table.touched[: table.state[TOUCHED]]:
        digest(odometer, step(step(cell, table.cells[cell, VALUE]), table.cells[cell, WEIGHT]))


@lru_cache(maxsize=16)
def _enumerator(play_seating: Seating, watcher: Watcher, checked: bool) -> Kernel[..., int]:
    def play_deals(setup: Any, workspace: Workspace, run: _Run, most: int, notes: Any) -> int:
        odometer: Any = workspace.table.chance
        pack: Any = workspace.table.pack
        for deal in range(most):
            odometer.begin()
            pack.begin()
            swaps, table = pack.swaps(), start_trial(workspace, 0, run.seating)
            odometer.state[0] = word(workspace.deal_key, deal)  # each sample is another
            score, weight = play_seating(setup, table), 0.0
            if _has_used_rng(workspace):
                return USED_RNG
            is_past = shows(odometer, run.stop)
            if odometer.place[IS_SAMPLING]:
                _note_sample(odometer, table, score, run.samples[deal % len(run.samples)])
            elif not (is_past or odometer.place[IS_VOID]):
                weight = odometer.odds[WAYS] * (run.ways / odometer.odds[OUT_OF]) * (swaps / pack.swaps())
            has_room = watcher(notes, table, score, weight)
            forget_trial(table)
            turn(odometer)
            odometer.place[IS_DONE] |= is_past
            if odometer.place[IS_DONE] or not has_room:
                return deal + 1
        return most

    return Kernel(play_deals, checked=checked)


def _pieces(seating: int, samples: Floats) -> Iterator[Piece]:
    """Deals come in the order of their choices, so samples in that order divide them up."""
    samples = samples[np.lexsort(samples[:, :1:-1].T)]
    reached, count = samples[:, 0].cumsum(), int(min(samples[:, 0].mean() / BATCH, MOST_PIECES))
    cuts = samples[reached.searchsorted(reached[-1] * np.arange(1, count) / max(count, 1)), 2:]
    starts = dict.fromkeys(tuple(int(choice) for choice in cut if choice >= 0) for cut in cuts)
    return (Piece(seating, *ends) for ends in pairwise([(), *starts, ()]))


def _common_denominator(samples: Floats) -> int:
    ways = math.lcm(*(max(int(each), 1) for each in np.unique(samples[:, 1])))
    return ways if ways <= MOST_WAYS else 1


class Enumeration:
    """Every deal of one scenario, from each of its seats. Many threads may play its pieces at once."""

    def __init__(self, match: Match, watcher: Watcher, compiled: bool, watch: Watch = unwatched) -> None:
        self._match, self._compiled, self._watch = match, compiled, watch
        self._loop = _enumerator(match.seating, watcher, match.game.checked)
        self._shoe = match.game.shoe(match.scenario.rules)
        if any("trial" in each.__code__.co_names for each in users_functions(match.game.playing)):
            raise _unlisted(match, "while it goes by table.trial")

    def _player(self, odometer: Odometer, **how: Any) -> Callable[[_Run, int, Any], int]:
        """What plays up to so many of an odometer's deals. `how` is for its pack."""
        match, opening = self._match, self._match.scenario.opening

        def arguments(compiled: bool) -> tuple[Any, Workspace]:
            workspace = self._watch(match.workspace(0, compiled), compiled)
            workspace.table.seat_states[:, ODOMETER] = odometer.state.ctypes.data
            pack = counted_pack(odometer, *self._shoe, given=opening.stack if opening else (), **how)
            table = workspace.table._replace(chance=odometer, pack=pack)  # type: ignore[arg-type]
            return program(match.scenario, compiled)[1], workspace._replace(table=table)

        own = arguments(self._compiled)

        def play(run: _Run, most: int, notes: Any) -> int:
            def again() -> None:
                self._loop.py_func(*arguments(False), run, 1, notes)

            played = match.run(self._loop, *own, run, most, notes, compiled=self._compiled, again=again)
            if played == USED_RNG:
                raise _unlisted(match, "with a strategy that uses rng, such as random")
            return played

        return play

    def _sampled(self, seating: int, deals: int, notes: Any, **how: Any) -> tuple[Floats, int]:
        """The last few of so many random deals, and the digest of them all."""
        odometer, samples = new_odometer(), np.zeros((min(deals, PROBES), 2 + NOTED))
        odometer.place[IS_SAMPLING] = 1
        self._player(odometer, **how)(_Run(seating, np.zeros(0, np.int64), 1.0, samples), deals, notes)
        return samples, int(odometer.place[DIGEST])

    def seems_symmetric(self, notes: Any) -> bool:
        """Whether swapping suits changes nothing that the watcher would note, in many random deals."""
        deals = SYMMETRY_PROBES // (1 if self._compiled else SLOWER)
        return are_playing_cards(self._match.game.pack(self._match.scenario.rules)) and all(
            len({self._sampled(seating, deals, notes, suits=suits)[1] for suits in (UNCHANGED, *SWAPS)}) == 1
            for seating in range(len(self._match.heroes))
        )

    def survey(self, notes: Any, is_symmetric: bool | None = None) -> Survey:
        """Unless it is told, it uses symmetry where the game declares it, needs it, and seems to have it."""
        deals, seatings = PROBES // (1 if self._compiled else 10), range(len(self._match.heroes))
        samples = [self._sampled(each, deals, notes, is_symmetric=bool(is_symmetric))[0] for each in seatings]
        size = float(np.mean([each[:, 0] for each in samples]))
        # Cards that a question has fixed stand for no others.
        may_skip = (
            is_symmetric is None and self._match.game.symmetric_suits and not self._match.scenario.opening
        )
        if may_skip and size > FEW / (1 if self._compiled else SLOWER) and self.seems_symmetric(notes):
            return self.survey(notes, True)
        pieces = [piece for seating in seatings for piece in _pieces(seating, samples[seating])]
        return Survey(size, pieces, _common_denominator(np.concatenate(samples)), bool(is_symmetric))

    def batches(self, survey: Survey, piece: Piece, notes: Callable[[], Any]) -> Iterator[int]:
        """Play a piece, and give the size of each batch. `notes` is called before each."""
        odometer = new_odometer()
        odometer.wheels[: len(piece.start), CHOICE], odometer.place[GIVEN] = piece.start, len(piece.start)
        play = self._player(odometer, is_symmetric=survey.is_symmetric)
        run = _Run(piece.seating, np.array(piece.stop, np.int64), float(survey.ways), np.zeros((0, 0)))
        while not odometer.place[IS_DONE]:
            yield play(run, BATCH // (1 if self._compiled else SLOWER), notes())


def _unlisted(match: Match, cause: str) -> CardsimError:
    return UnlistedChanceError(
        f"{match.game.title} cannot be calculated exactly {cause}. Leave out --exact to simulate it."
    )
