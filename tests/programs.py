"""Small random programs in everyday Python, and a way to run any function both compiled and as written."""

import linecache
import math
import random
from collections import deque
from enum import IntEnum

from cardsim import cards
from cardsim.compiler.kernel import Kernel

FAULT = "fault"  # compiled code stopped, so Python would play
ERROR = "error"


class Size(IntEnum):
    NONE = 0
    SOME = 3


def function_of(source):
    """The `program` in some source, which is at hand as a file's would be."""
    name = f"/programs/{abs(hash(source))}.py"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    scope = {
        "__name__": "program",
        "math": math,
        "Size": Size,
        "deque": deque,
        **{n: getattr(cards, n) for n in cards.__all__},
    }
    exec(compile(source, name, "exec"), scope)
    return scope["program"]


def compiled(program):
    """A function of two whole numbers as machine code. It raises whatever refuses to compile."""
    kernel = Kernel(lambda a, b: program(a, b), checked=True)
    kernel.loaded((0, 0))

    def call(a, b):
        try:
            return kernel(a, b)
        except RuntimeError:
            return FAULT

    return call


def as_written(program, a, b):
    try:
        return program(a, b)
    except (ArithmeticError, LookupError, NameError, TypeError, ValueError):
        return ERROR


WHOLE = [
    *("({w} + {w})", "({w} - {w})", "({w} * {w})", "({w} // {w})", "({w} % {w})", "(-{w})", "abs({w})"),
    *("({w} & {w})", "({w} | {w})", "({w} ^ {w})", "({w} << {s})", "({w} >> {s})", "({s} ** {s})"),
    *("int({n})", "round({n})", "math.floor({n})", "math.ceil({n})", "({t} + {t})", "({t} * {w})"),
    *("min({w}, {w})", "max({w}, {w})", "({w} if {t} else {w})", "({w} or {w})", "divmod({w}, {w})[1]"),
    *("sum(whole)", "max(whole)", "whole[{s}]", "len(set(whole))", "whole.count({w})", "sorted(whole)[0]"),
    *("sum(1 for k in whole if k > {w})", "max(whole, key=lambda k: k % 3)", "len(range({s}, {s}))"),
    *("({w} + Size.SOME)", "count(only({s}) | 5)", "(2, 7, {w})[{s}]", "len(whole[{s}:])"),
]
NUMBER = [
    *("{w}", "{w}", "({n} + {n})", "({n} - {n})", "({n} * {n})"),
    *("({n} / {n})", "({n} // {n})", "({n} % {n})"),
    *("({n} ** {s})", "(abs({n}) ** 0.5)", "math.sqrt({n})", "math.log({n})", "math.exp({s})", "abs({n})"),
    *("round({n} * 0.05, 1)", "round({n} / 8, 2)", "min({n}, {n})", "max({n}, {n})", "({n} if {t} else {n})"),
    *("sum(kept)", "kept[{s}]", "max(kept)", "sum(k / 10 for k in whole)", "({t} and {n})", "float({w})"),
]
TRUTH = [
    *("({n} < {n})", "({n} == {n})", "({w} >= {w})", "(not {n})", "({t} and {t})", "({t} or {t})"),
    *("({w} in whole)", "({n} in kept)", "({w} < {w} <= {w})", "any(k > {w} for k in whole)", "bool({n})"),
]
STATEMENTS = [
    *("x = {w}", "x += {w}", "x *= {w}", "y = {n}", "y += {n}", "y *= {n}", "z = {n}", "y += z"),
    *("kept[{s}] += {n}", "kept[{s}] = {n}", "whole[{s}] = {w}", "whole.append({w})", "x += whole.pop()"),
    *("x, y = {w}, {n}", "whole.sort()", "whole = [k * {w} for k in whole]"),
]
LEAVES = {
    "w": ["a", "b", "x", "a", "b", "1", "2", "7", "-3", "100", "10**9", "2**40"],
    "s": ["0", "1", "-1", "2", "(a % 3)", "(b % 4 - 1)", "(a % 70)"],
    "n": ["y", "0.5", "1.5", "0.1", "-2.25", "a", "b"],
    "t": ["(a > b)", "(a % 2 == 0)", "(x > 2)", "(b < 4)"],
}
FORMS = {"w": WHOLE, "n": NUMBER, "t": TRUTH}


def _filled(form, rng, depth):
    class Parts(dict):
        def __missing__(self, kind):
            is_leaf = kind == "s" or depth == 0 or rng.random() < 0.3
            return rng.choice(LEAVES[kind]) if is_leaf else _filled(rng.choice(FORMS[kind]), rng, depth - 1)

    return form.format_map(Parts())


def _statement(rng, depth):
    if depth == 0 or rng.random() < 0.6:
        return [_filled(rng.choice(STATEMENTS), rng, 2)]
    head = _filled(rng.choice(["if {t}:", "if {t}:", "for _ in range(b % 5):"]), rng, 1)
    return [head, *(f"    {line}" for _ in range(2) for line in _statement(rng, depth - 1))]


def random_program(seed):
    """The source of `program(a, b)`. `z` is sometimes read before it is set."""
    rng = random.Random(seed)
    lines = ["x, y, whole = 1, 0, [a, b, 3]", f"kept = [{rng.choice(['0', 'False', '0.0'])}] * 3"]
    lines += ["if a != 5:", "    z = b"]
    lines += [line for _ in range(4) for line in _statement(rng, 2)]
    lines.append(_filled("return {n} + x % 1009 + y + sum(kept) + sum(k % 11 for k in whole)", rng, 2))
    return "def program(a, b):\n" + "".join(f"    {line}\n" for line in lines)
