"""Give a kernel its arguments on a GPU, launch it, and add up what its threads found."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler import frames, linking, machine
from cardsim.compiler.gpu import NotOnGpuError
from cardsim.compiler.gpu.code import code_for, ordinals
from cardsim.compiler.gpu.cuda import Gpu, Memory
from cardsim.compiler.gpu.entry import COPIES, HALF_BITS, given_words
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.specialise import Hints, layout_of, named

MOST_FAILURES = 1 << 20  # that one launch lists
_ALIGNMENT = 16

Answers = Mapping[type, Collection[int]]  # by view: the addresses of their machine code


class Buffer(NamedTuple):
    """An array of integers on a GPU. Its words in a frame are those of a real array."""

    address: int = 0
    length: int = 0
    stride: int = 8


class Launched(NamedTuple):
    """What a launch came to."""

    sums: dict[str, NDArray[Any]]  # by path, flat, as Python integers. They leave out the calls that failed
    failed: NDArray[np.int64] | None  # their indexes in order, or None if they were too many to list


def _named(answers: Answers) -> linking.Named:
    if (symbols := named(answers)) is None:
        raise NotOnGpuError("a strategy runs in plain Python")
    return symbols


def answer_codes(answers: Answers) -> dict[int, int]:
    """What the GPU knows each answer by, in place of its address."""
    codes = ordinals(_named(answers))
    return {at: codes[machine.symbol_at(at) or ""] for addresses in answers.values() for at in addresses}


class Launcher:
    """For a kernel that takes `(*settled, *others, start, stop)`, and whose indexes are independent.

    It may write to the arrays in `settled`, of which each thread has its own copy. Those at the `summed`
    paths must start at zero, and are added up. `others` is an example: a launch gives its own, in `Buffer`s.
    """

    def __init__(
        self,
        gpu: Gpu,
        kernel: Kernel[..., None],
        settled: tuple[Any, ...],
        others: tuple[Any, ...],
        summed: Collection[str],
        hints: Hints,
        answers: Answers,
    ) -> None:
        general = kernel.loaded((*settled, *others, 0, 0))[2]
        layout = layout_of(settled, (*others, 0, 0), hints)
        regions = {layout.regions[path]: path for path in summed if path in layout.regions}
        self._gpu, self._given, self._settled = gpu, given_words(layout), [0, *frames.words_of(settled)]
        self._summed = {regions[region]: layout.sizes[region] // 8 for region in sorted(regions)}
        self._function = gpu.function(code_for(gpu.target, general, layout, regions, _named(answers)))
        starts = np.cumsum([0, *(-(-size // _ALIGNMENT) * _ALIGNMENT for size in layout.sizes)]).tolist()
        self._memory = Memory(gpu, starts.pop())
        self._regions = [self._memory.address + start for start in starts]
        for address, start, size in zip(self._regions, layout.starts, layout.sizes, strict=True):
            gpu.call("cuMemcpyHtoD", address, start, size)

    def _sums(self, totals: int) -> dict[str, NDArray[Any]]:
        sizes = list(self._summed.values())
        halves = self._gpu.read(totals, sum(sizes) * 2 * COPIES).reshape(-1, 2, COPIES)
        high, low = halves.sum(axis=2).T.astype(object)
        return dict(zip(self._summed, np.split((high << HALF_BITS) + low, np.cumsum(sizes)), strict=False))

    def __call__(self, others: tuple[Any, ...], count: int) -> Launched:
        """Call the kernel for every index below a count."""
        gpu, frame = self._gpu, self._settled + frames.words_of(others)
        size, room = 8 * sum(self._summed.values()) * 2 * COPIES, min(count, MOST_FAILURES)
        with gpu.turn:
            totals = gpu.scratch("totals", size + 8 * (1 + room))
            failures = totals + size
            gpu.call("cuMemsetD8", totals, 0, size + 8)
            words = [frame[place] for place in self._given]
            gpu.launch(self._function, count, [totals, failures, room, count, *self._regions, *words])
            failed = int(gpu.read(failures, 1)[0])
            listed = np.sort(gpu.read(failures + 8, failed)) if failed <= room else None
            return Launched(self._sums(totals), listed)
