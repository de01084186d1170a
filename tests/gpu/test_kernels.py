"""What a kernel may do on a GPU, against plain Python."""

import math

import numpy as np
import pytest

from cardsim.compiler.gpu import NotOnGpuError, fitting
from cardsim.compiler.gpu.launching import Buffer, Launcher
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.specialise import Hints
from cardsim.model.cards import nth

NO_WORDS = np.zeros(0, np.int64)


def launch(gpu, function, count, *tables):
    """Call `function(index, *tables)` for each index. This gives its answers, their sum, and what failed."""

    def each(sums, tables, answers, start, stop):
        for index in range(start, stop):
            answers[index] = function(index, *tables)
            sums[0] += answers[index]

    settled, answers = (np.zeros(1, np.int64), tables), Buffer(gpu.scratch("answers", 8 * count), count)
    sums, failed = Launcher(gpu, Kernel(each, checked=True), settled, (NO_WORDS,), ["0"], Hints(), {})(
        (answers,), count
    )
    return gpu.read(answers.address, count).tolist(), sums["0"][0], failed.tolist()


def test_sums_may_pass_64_bits(gpu):
    def large(index):
        return (1 << 62) - index if index % 5 else -(1 << 62)

    expected = list(map(large, range(100)))
    assert launch(gpu, large, 100) == (expected, sum(expected), [])


def test_the_nth_card_of_any_set(gpu):
    def card(index, sets):
        cards = sets[index // 8]
        return nth(cards, index % 8 * 2)

    generator = np.random.default_rng(1)
    held = [
        sorted(generator.choice(63, generator.integers(15, 63), replace=False).tolist()) for _ in range(60)
    ]
    sets = np.array([sum(1 << card for card in each) for each in held])
    assert launch(gpu, card, 480, sets)[0] == [each[2 * place] for each in held for place in range(8)]


def test_floats_have_pythons_digits(gpu):
    def matches(index, rows):
        a, b = rows[index, 0], rows[index, 1]
        found = a % b, a // b, a * b + a, a / b, math.sqrt(abs(a)), float(math.floor(b)), float(round(b))
        return sum([found[column] == rows[index, 2 + column] for column in range(7)])

    generator = np.random.default_rng(2)
    pairs = (generator.normal(size=(300, 2)) * 10.0 ** generator.integers(-6, 7, (300, 2))).tolist()
    rows = [
        [a, b, a % b, a // b, a * b + a, a / b, math.sqrt(abs(a)), math.floor(b), round(b)]
        for a, b in [*pairs, (6.0, 3.0), (-6.0, 0.1), (0.0, 2.0)]
    ]
    assert launch(gpu, matches, len(rows), np.array(rows, float))[0] == [7] * len(rows)


def triangle(number):
    return 0 if number == 0 else number + triangle(number - 1)


def test_recursion_that_goes_too_deep_is_a_failure(gpu):
    answers, _, failed = launch(gpu, triangle, 40)
    assert failed == list(range(fitting.DEEPEST, 40))
    assert answers[: failed[0]] == [number * (number + 1) // 2 for number in range(failed[0])]


def test_a_thread_goes_on_from_fresh_copies_after_a_failure(gpu):
    def counted(index, marks):
        marks[0] += 1
        numbers = [each for each in range(100_000 if index % 7 == 3 else index % 50)]  # noqa: C416
        marks[0] -= 1
        return len(numbers) + marks[0]

    _, total, failed = launch(gpu, counted, 1000, np.zeros(1, np.int64))
    assert failed == list(range(3, 1000, 7))
    assert total == sum(index % 50 for index in range(1000) if index % 7 != 3)


def test_a_large_array_is_shared_unless_it_is_written(gpu):
    def read(index, table):
        return table[1000 * index]

    def written(index, table):
        table[1000 * index] += 1
        return table[index]

    assert launch(gpu, read, 5, np.arange(10**5))[0] == [0, 1000, 2000, 3000, 4000]
    with pytest.raises(NotOnGpuError, match="each thread would need 781 KB"):
        launch(gpu, written, 5, np.arange(10**5))


def logarithm(index):
    return int(math.log(index + 1))


def in_a_dict(index):
    seen = {index: 1, 2: 3}
    return seen[2] + len(seen)


@pytest.mark.parametrize(("function", "reason"), [(logarithm, "uses log, which"), (in_a_dict, "uses a dict")])
def test_what_a_gpu_cannot_match_is_refused_by_name(function, reason, gpu):
    with pytest.raises(NotOnGpuError, match=reason):
        launch(gpu, function, 5)
