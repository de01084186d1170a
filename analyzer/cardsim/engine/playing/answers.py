"""Make a strategy callable from a kernel: compiled if it can be, interpreted if not."""

import random
import sys
from collections.abc import Mapping
from enum import Enum
from types import CodeType
from typing import Any

import numpy as np

from cardsim.compiler.dependencies import fingerprint, reached, unwrapped
from cardsim.compiler.primitives import pointers
from cardsim.compiler.primitives.rng import Floats, Rng
from cardsim.compiler.refusals import why_not
from cardsim.compiler.views import as_python, shape_of
from cardsim.errors import CardsimError, notes
from cardsim.inputs.user_files import blame
from cardsim.model.player import Answer
from cardsim.model.rules import Rules
from cardsim.model.strategy import DEFER, Strategy

CHANCE, MEMORY = 0, 1  # the words of a seat's state

_ADAPTER = """
def answer(view, seat, data):
    view = borrow(view)
    numbers = floats_at(data, ({size},))
    given = function({arguments})
    move = whole(given)
    {deferring}
    if not legal(view, move) or (is_truth(given) and not is_yes_or_no(view)):
        raise ValueError
    return move
"""
_DEFERRING = "if move == DEFER: return call(int(numbers[1]), view, seat, int(numbers[2]))"
_addresses: dict[str, tuple[int, bool]] = {}  # by fingerprint: the code, and whether it calls plain Python


def _code_of(strategy: Strategy) -> CodeType | None:
    return getattr(unwrapped(strategy.function)[0], "__code__", None)


def checked_answer(answer: Answer, view: Any, supplied: Mapping[str, Any]) -> int:
    """Call a strategy in plain Python. If it fails or answers illegally, say where and how."""
    name, decision = answer.strategy.name, answer.decision
    try:
        move = answer.strategy.function(view, **answer.arguments, **supplied)
    except (Exception, SystemExit) as error:
        raise CardsimError(
            f"Strategy '{name}' failed in {blame(error)}\nThe situation: {decision.describe(view)}"
        ) from error
    is_whole = isinstance(move, int | np.integer | np.bool_) and abs(int(move)) < 2**63
    if answer.fallback and is_whole and move == DEFER:
        return DEFER
    is_legal = is_whole and decision.legal(view, int(move))
    is_whole = is_whole and (not pointers.is_truth(move) or decision.is_yes_or_no(view))
    if not (is_whole and is_legal):
        code = _code_of(answer.strategy)
        place = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
        said = decision.spell(int(move)) if is_whole else str(move) if pointers.is_truth(move) else repr(move)
        raise CardsimError(
            f"Strategy '{name}'{place} answered {said}, which is not allowed.\n"
            f"The situation: {decision.describe(view)}\nThe legal answers: {decision.choices(view)}"
        )
    return int(move)


def uses_own_chance(function: object) -> bool:
    """Whether a function draws from `random` or `numpy.random`: no seed of ours could repeat it."""
    values = list(reached(function))
    numpys = sys.modules.get("numpy.random")  # it is slow to import, and is there by now if it is used
    generators = (random.Random, numpys.RandomState, numpys.Generator) if numpys else random.Random
    return any(
        value is random
        or (numpys and value is numpys)
        or isinstance(getattr(value, "__self__", value), generators)
        for value in values
    )


def refuse_own_chance(strategy: Strategy) -> None:
    """Refuse a strategy that draws random numbers of its own."""
    if uses_own_chance(strategy.function):
        raise CardsimError(
            f"Strategy '{strategy.name}' draws random numbers of its own, which no seed repeats."
            " Give it an argument named rng, and call rng.random() or rng.integers(n)."
        )


def _compile(adapter: Any, answer: Answer) -> tuple[int, bool]:
    """The address of an adapter's machine code or, failing that, of code that calls back to Python."""
    from cardsim.compiler.machine import Compiled, machine_code

    strategy, view = answer.strategy, answer.decision.view

    def build(symbol: str) -> Compiled:
        from cardsim.compiler.jit import compile_answer

        return compile_answer(adapter, view, symbol)

    try:
        return machine_code(adapter, view, build).address, False
    except Exception as error:  # numba refuses code with many kinds of error
        from cardsim.compiler.jit import compile_callback

        notes.warning(
            f"Strategy '{strategy.name}' cannot be compiled, so it runs slowly, in plain Python."
            f" {why_not(error, _code_of(strategy))}"
        )
        return compile_callback(view), True


class BoundAnswer:
    """An answer under one set of rules. Its parameters are data, so a sweep compiles once."""

    def __init__(self, answer: Answer, rules: Rules) -> None:
        self.answer = answer
        self.slow = False  # whether `compiled` had to leave it in plain Python
        refuse_own_chance(answer.strategy)
        table = answer.table(rules)
        self._table: Floats = np.ascontiguousarray(() if table is None else table, dtype=np.float64)
        self._constants: dict[str, Any] = {}
        self._fallback = answer.fallback and BoundAnswer(answer.fallback, rules)
        self.strategies = [answer.strategy, *([answer.fallback.strategy] if answer.fallback else [])]
        self._numbers = [0.0] * 3  # the second and third are the addresses of any fallback
        self._function, leading = unwrapped(answer.strategy.function)
        self._arguments = [*map(self._constant, leading), "view"]
        self._arguments += [f"{name}={self._expression(value)}" for name, value in answer.arguments.items()]
        where = self._expression((self._table.ctypes.data, self._table.shape))
        supplied = {
            "rng": f"Rng(ints_at(seat + {8 * CHANCE}, (1,)))",
            "memory": f"ints_at(seat + {8 * MEMORY}, ({answer.strategy.memory},))",
            "table": f"floats_at{where}",
        }
        self._arguments += [f"{name}={supplied[name]}" for name in answer.strategy.supplied]
        self._data = np.array(self._numbers, dtype=np.float64)
        self.data: int = self._data.ctypes.data

    def _constant(self, value: Any) -> str:
        """The name under which the adapter finds a value that is compiled into it."""
        name = f"constant_{len(self._constants)}"
        self._constants[name] = value
        return name

    def _expression(self, value: Any) -> str:
        """Source text that gives this value inside the adapter."""
        if type(value) is tuple:
            return "(" + "".join(f"{self._expression(item)}, " for item in value) + ")"
        if not isinstance(value, int | float):
            return self._constant(value.value if isinstance(value, Enum) else value)
        self._numbers.append(float(value))
        form = "{} != 0" if isinstance(value, bool) else "int({})" if isinstance(value, int) else "{}"
        return form.format(f"numbers[{len(self._numbers) - 1}]")

    def __call__(self, view: Any, seat: int, data: int) -> int:
        """Answer in plain Python."""
        strategy = self.answer.strategy
        state = pointers.ints_at(seat, (MEMORY + (strategy.memory if "memory" in strategy.supplied else 0),))
        table = pointers.floats_at(self._table.ctypes.data, self._table.shape)
        supplied = {"rng": Rng(state[:MEMORY]), "memory": state[MEMORY:], "table": table}
        view = as_python(view, shape_of(self.answer.decision.view))
        move = checked_answer(self.answer, view, {name: supplied[name] for name in strategy.supplied})
        return self._fallback(view, seat, data) if self._fallback and move == DEFER else move

    def interpreted(self) -> int:
        """What an interpreted kernel calls this answer by."""
        pointers.INTERPRETED[self.data] = self
        return self.data

    def compiled(self) -> int:
        """The address of machine code for this answer."""
        decision = self.answer.decision
        if self._fallback:
            self._data[1:3] = self._fallback.compiled(), self._fallback.data
        source = _ADAPTER.format(
            size=len(self._numbers),
            deferring=_DEFERRING if self._fallback else "",
            arguments=", ".join(self._arguments),
        )
        scope = {**vars(pointers), "__name__": __name__, "Rng": Rng, "DEFER": DEFER}
        scope |= {"function": self._function, "legal": decision.legal, "is_yes_or_no": decision.is_yes_or_no}
        scope |= self._constants
        exec(compile(source, __file__, "exec"), scope)
        adapter = scope["answer"]
        key = fingerprint(adapter, decision.view)
        if key not in _addresses:
            _addresses[key] = _compile(adapter, self.answer)
        self.interpreted()
        address, self.slow = _addresses[key]
        return address
