"""A program that uses numba itself gets the same from it after cardsim has compiled."""

from typing import NamedTuple

import llvmlite
import numba
import numpy as np
import pytest

from cardsim.compiler import cache
from cardsim.compiler.machine import keeping_conditional_moves
from programs import compiled, function_of


@pytest.fixture(autouse=True)
def after_compiling(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    assert compiled(function_of(f"def program(a, b):\n    return a + b  + 0 * {id(tmp_path)}"))(1, 2) == 3


class Place(NamedTuple):
    x: int
    y: int


class Swapped(NamedTuple):
    y: int
    x: int


def test_one_named_tuple_is_not_cast_to_another():
    @numba.njit
    def first_x():
        places = [Place(1, 2)]
        places[0] = Swapped(3, 4)
        return places[0].x

    with pytest.raises(numba.core.errors.NumbaError):
        first_x()


def test_llvm_still_turns_a_conditional_move_into_a_branch():
    def chain(values):
        best = 0
        for index in range(len(values)):
            if values[index] > values[best]:
                best = index
        return best

    def moves():
        made = numba.njit(chain)
        made(np.arange(3))
        return made.inspect_asm(made.signatures[0]).count("cmov")

    usual = moves()
    with keeping_conditional_moves():
        kept = moves()
    if not kept:
        pytest.skip("only x86 has that option")
    assert usual < kept


def test_the_cache_key_has_llvmlite_s_version(monkeypatch):
    before = cache.toolchain.__wrapped__()
    monkeypatch.setattr(llvmlite, "__version__", "another")
    assert cache.toolchain.__wrapped__() != before
