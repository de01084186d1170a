"""One scenario on a GPU. Whatever trials it cannot finish, the CPU plays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.gpu import NotOnGpuError
from cardsim.compiler.gpu.cuda import Gpu, Memory
from cardsim.compiler.gpu.launching import Buffer, Launcher, answer_codes
from cardsim.compiler.primitives.rng import Ints
from cardsim.compiler.specialise import Hints
from cardsim.engine.playing.driver import Batch, Workspace, batch_of, driver, tally_of
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.pace import FIXED, VARYING, answers_in
from cardsim.model.table import CODE, DATA
from cardsim.model.tally import Tally

CHECKED_TRIALS = 64  # each match plays so many on the CPU too, before the GPU is believed
NO_BUFFER = Buffer()
_SUMMED = ("sums", "by_length", "carried", "counts")


class GpuMatch:
    """With `has_own_code`, the rules are compiled in. That plays faster, but each set takes seconds to make.

    `summed` names an array in the match's setup that its `play` adds to.
    """

    def __init__(self, gpu: Gpu, match: Match, seed: int, has_own_code: bool, summed: str = "") -> None:
        self._gpu, self._match, self._seed, self._summed = gpu, match, seed, summed
        self._parameters: list[Memory] = []
        if match.scenario.by:
            raise NotOnGpuError("--by names its groups in Python as it meets them")
        if match.is_slow:
            raise NotOnGpuError("the game or a strategy runs in plain Python")
        self._workspace = workspace = match.workspace(seed, compiled=True)
        if workspace.table.is_watched:
            raise NotOnGpuError("a strategy searches by playing the game again, which only a CPU can do")
        answers = answers_in(workspace, match.game.decisions)
        self._launcher = Launcher(
            gpu,
            driver(match.seating, match.game.checked),
            (match.setup(compiled=True), self._on_gpu(workspace, answer_codes(answers))),
            (batch_of(np.zeros(0, np.int64)),),
            [*(f"1.{name}" for name in _SUMMED), f"0.{summed}"],
            Hints(VARYING if has_own_code else (*VARYING, "0"), FIXED),
            answers,
        )
        self._unchecked = CHECKED_TRIALS

    def _place(self, array: NDArray[Any]) -> int:
        self._parameters.append(memory := Memory(self._gpu, array.nbytes))
        self._gpu.write(memory.address, array)
        return memory.address

    def _on_gpu(self, workspace: Workspace, codes: dict[int, int]) -> Workspace:
        """The same workspace, with the GPU's own names for each answer and its parameters."""
        places = {bound.data: bound.placed(self._place) for bound in self._match.bound.values()}
        answers = workspace.answers.copy()
        for answer in answers.reshape(-1, 2):
            answer[CODE], answer[DATA] = codes.get(answer[CODE], 0), places.get(answer[DATA], 0)
        answers.flags.writeable = workspace.answers.flags.writeable
        return workspace._replace(answers=answers, table=workspace.table._replace(answers=answers[0]))

    def _check(self, start: int, stop: int) -> None:
        """A driver compiles the code once more, and nothing else would show that it had gone wrong."""
        self._unchecked -= stop - start
        expected = self._on_cpu(np.arange(stop - start), start, NO_BUFFER, NO_BUFFER)
        found = self._launch(start, stop, NO_BUFFER, NO_BUFFER)
        if found[0] != expected[0] or not np.array_equal(found[1], expected[1]):
            raise NotOnGpuError(f"the {self._gpu.name} did not give the CPU's results, which is a bug")

    def _on_cpu(self, indexes: Ints, first: int, results: Buffer, lengths: Buffer) -> tuple[Tally, Ints]:
        setup = self._match.setup(compiled=True)
        tally = self._match.play_once(self._seed, first + indexes, setup=setup if self._summed else None)
        for buffer, own in (results, tally.results), (lengths, tally.lengths):
            if buffer.length and own is not None:
                whole = self._gpu.read(buffer.address, buffer.length)
                whole[indexes] = own
                self._gpu.write(buffer.address, whole)
        tally.forget_trials()
        return tally, getattr(setup, self._summed).ravel() if self._summed else np.zeros(0, np.int64)

    def play(
        self, start: int, stop: int, results: Buffer = NO_BUFFER, lengths: Buffer = NO_BUFFER
    ) -> tuple[Tally, Ints]:
        """The tally of some trials, and what they add to the `summed` array. Buffers take each one's own."""
        if self._unchecked:
            self._check(start, min(start + self._unchecked, stop))
        return self._launch(start, stop, results, lengths)

    def _launch(self, start: int, stop: int, results: Buffer, lengths: Buffer) -> tuple[Tally, Ints]:
        batch = Batch(NO_BUFFER, start, results, lengths)  # type: ignore[arg-type]
        sums, failed = self._launcher((batch,), stop - start)
        if failed is None or (len(failed) and self._summed):  # a failed trial may have added to that already
            return self._on_cpu(np.arange(stop - start), start, results, lengths)
        found = {
            name: sums[f"1.{name}"].reshape(array.shape)
            for name in _SUMMED
            if (array := getattr(self._workspace, name)).size
        }
        tally = tally_of(self._workspace._replace(**found), stop - start - len(failed))  # type: ignore[arg-type]
        if len(failed):
            tally += self._on_cpu(failed, start, results, lengths)[0]
        self._match.check_pays(tally.sums)
        return tally, np.array(sums.get(f"0.{self._summed}", ()), np.int64)
