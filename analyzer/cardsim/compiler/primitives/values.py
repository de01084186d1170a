"""Whatever a user's function gives back, as one integer: a number, a name, or several things together."""

import dis
import struct
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Integral, Real
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from cardsim.compiler.decorators import primitive_in
from cardsim.compiler.primitives.pointers import whole
from cardsim.compiler.primitives.rng import mix, step

primitive = primitive_in("cardsim.compiler.values")
NAMED = 1 << 61  # the key of any text is at least this, and no move is
RETURNS_KEYS = " (with keys)"
COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def text_key(text: str) -> int:
    """One number for some text."""
    key = 0
    for letter in text:
        key = (key * 1_000_003 + ord(letter)) & (1 << 42) - 1
    return NAMED | key


def stirred(key: int, other: int) -> int:
    """One key for two, in this order."""
    return mix(step(key, 1) ^ other)


@primitive
def key_of(value: Any) -> int:
    """One number for a value. Values that differ all but never share one."""
    if isinstance(value, Integral | np.bool_):
        return int(value) if abs(int(value)) < 2**63 else text_key(str(value))
    if isinstance(value, Real):
        return int(struct.unpack("q", struct.pack("d", float(value) + 0.0))[0])
    if not isinstance(value, list | tuple | np.ndarray):
        return text_key(str(value))
    key = 0
    for item in value:
        key = stirred(key, key_of(item))
    return key


@primitive
def item_at(items: Iterable[Any], index: int) -> Any:
    """One item, by its place from 0. Compiled code cannot index a `range` or a set of cards itself."""
    return next(islice(items, index, None))


@primitive
def is_collection(answer: Any) -> bool:
    """Whether an answer is a list, a set or the like."""
    return isinstance(answer, COLLECTIONS)


@primitive
def is_text(answer: Any) -> bool:
    """Whether an answer is text."""
    return isinstance(answer, str)


@primitive
def as_number(answer: Any) -> int:
    """An answer as an integer. Text gives its key, and a collection the set of its members."""
    if isinstance(answer, str):
        return text_key(answer)
    return set_of(map(whole, answer)) if isinstance(answer, COLLECTIONS) else whole(answer)


def set_of(members: Any) -> int:
    """The set of these members, or -1 if one is out of range or comes twice."""
    found = 0
    for member in members:
        if not 0 <= member < 61 or found >> member & 1:
            return -1
        found |= 1 << member
    return found


def _returned_texts(code: CodeType) -> Iterator[dis.Instruction]:
    """Each instruction that loads a piece of text only to return it."""
    steps = list(dis.get_instructions(code))
    at = {each.offset: each for each in steps}
    for this, following in zip(steps, [*steps[1:], steps[-1]], strict=True):
        if this.opcode in dis.hasconst and isinstance(this.argval, str):
            then = at.get(following.argval, following) if following.opname == "JUMP_FORWARD" else following
            if this.opname == "RETURN_CONST" or then.opname == "RETURN_VALUE":
                yield this


def with_keys(code: CodeType) -> CodeType:
    """The code, returning keys in place of the text that it has written out."""
    steps, constants, returned = bytearray(code.co_code), list(code.co_consts), list(_returned_texts(code))
    if len(constants) + len(returned) > 256:  # an instruction has one byte for its constant's place
        return code
    for each in returned:
        steps[each.offset + 1] = len(constants)
        constants.append(text_key(each.argval))
    return code.replace(co_code=bytes(steps), co_consts=tuple(constants))


def returning_keys(function: Any) -> Any:
    """A copy that is compiled `with_keys`: then names cost no time, and may be mixed with numbers."""
    if not (isinstance(function, FunctionType) and any(_returned_texts(function.__code__))):
        return function
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__, copy.__kwdefaults__ = function.__qualname__ + RETURNS_KEYS, function.__kwdefaults__
    return copy
