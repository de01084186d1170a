"""Lists come from a block that is used again and again, and may outgrow it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardsim.compiler import allocation
from programs import FAULT, compiled, function_of

SOURCE = """
import numpy as np

def scratch(n):
    seen, names = [k for k in range(n)], {n: 1}
    return sum(seen) + int(np.ones(n).sum()) + len(names) + len({k % 50 for k in seen})

def grow(kept, n):
    for k in range(n):
        kept.append([k, scratch(3)])

def program(a, b):
    kept, total = [[0, 0]], 0
    if b < 0:
        return len([0] * a) // (b + 1)
    for _ in range(b):
        total += scratch(a % 1000)
    grow(kept, a)
    return total + sum([pair[0] * place + pair[1] for place, pair in enumerate(kept)])
"""


@pytest.fixture(scope="module")
def both():
    function = function_of(SOURCE)
    return function, compiled(function)


def in_use():
    """The top of this thread's block, and its latest spill."""
    allocation.ready_thread()
    return allocation._threads.block[[0, 2]].tolist()


@pytest.mark.parametrize("size", [0, 5, 40, allocation.BLOCK_BYTES // 20])
def test_what_is_kept_survives_what_is_given_back_in_the_block_and_beyond_it(both, size):
    function, machine = both
    before = in_use()
    assert machine(size, 3) == function(size, 3)
    assert in_use() == before


def test_a_helper_that_is_done_with_its_lists_may_make_any_number_of_them(both):
    function, machine = both
    calls = allocation.MOST_SPILT // (8 * 999)  # between them they take twice the limit and more
    assert machine(999, calls) == function(999, 0) + calls * (function(999, 1) - function(999, 0))


def test_a_fault_gives_everything_back(both):
    before = in_use()
    assert both[1](allocation.BLOCK_BYTES, -1) is FAULT
    assert in_use() == before


@pytest.mark.parametrize("size", [allocation.MOST_SPILT // 4, 2**59])
def test_too_much_is_a_fault(both, size):
    assert both[1](size, -2) is FAULT


def test_each_thread_has_a_block_of_its_own(both):
    function, machine = both
    together = threading.Barrier(3)

    def work(size):
        together.wait()
        return {machine(size, 300) for _ in range(30)}

    sizes = 100, 200, 300
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, sizes)) == [{function(size, 300)} for size in sizes]
