"""Make a strategy callable from a kernel: compiled if it can be, interpreted if not."""

import random
import sys
from collections.abc import Callable, Mapping
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from cardsim.compiler.dependencies import fingerprint, is_users, reached, unwrapped, users_functions
from cardsim.compiler.primitives import pointers, values
from cardsim.compiler.primitives.bits import Bits, Member
from cardsim.compiler.primitives.faults import is_whole, never_wrapping
from cardsim.compiler.primitives.records import record_at
from cardsim.compiler.primitives.rng import Floats, Rng
from cardsim.compiler.refusals import why_not
from cardsim.compiler.views import as_python, declared, shape_of
from cardsim.engine.playing.traps import refuse_in_strategy
from cardsim.errors import CardsimError, notes
from cardsim.inputs.user_files import blame
from cardsim.model.cards import Cards
from cardsim.model.decision import Decision
from cardsim.model.player import Answer
from cardsim.model.rules import Rules
from cardsim.model.strategy import CHANCE, DEFER, MEMORY, Strategy

_ADAPTER = """
def answer(view, seat, data):
    numbers = floats_at(data, ({size},))
    given = function({arguments})
    move = as_number(given)
    if (HAS_KEYS or is_text(given)) and move >= NAMED:
        move = meant(view, named(move))
    {deferring}
    if not legal(view, move) or (is_truth(given) and not is_yes_or_no(view)):
        raise ValueError
    if is_collection(given) and not TAKES_SETS:
        raise ValueError
    return move
"""
_TABLE, _FALLBACK = range(2)  # the first of an answer's numbers are addresses
_DEFERRING = f"if move == DEFER: return fallback(view, seat, int(numbers[{_FALLBACK}]))"
_addresses: dict[str, tuple[int, bool]] = {}  # by fingerprint: the code, and whether it calls plain Python


def _is_sure(view: Any, move: int) -> bool:
    return True


def _code_of(strategy: Strategy) -> CodeType | None:
    return getattr(unwrapped(strategy.function)[0], "__code__", None)


def _as_move(decision: Decision, view: Any, given: Any) -> int | None:
    """The move that an answer stands for, legal or not. None if it is no kind of move."""
    if isinstance(given, str):
        return decision.meant(view, decision.spellings[given]) if given in decision.spellings else None
    if values.is_collection(given):
        is_fit = decision.answer is Cards and all(map(is_whole, given)) and values.as_number(given) >= 0
        return values.as_number(given) if is_fit else None
    is_fit = is_whole(given) and abs(int(given)) < 2**63
    return int(given) if is_fit and (not pointers.is_truth(given) or decision.is_yes_or_no(view)) else None


def checked_answer(answer: Answer, view: Any, supplied: Mapping[str, Any]) -> int:
    """Call a strategy in plain Python. If it fails or answers illegally, say where and how."""
    name, decision = answer.strategy.name, answer.decision
    try:
        with never_wrapping():
            given = answer.strategy.function(view, **answer.arguments, **supplied)
    except (Exception, SystemExit) as error:
        if not (
            isinstance(error, CardsimError) or is_users(decision.view) or is_users(answer.strategy.function)
        ):
            raise  # our own bug, which needs its traceback
        raise CardsimError(
            f"Strategy '{name}' failed in {blame(error)}\nThe situation: {decision.describe(view)}"
        ) from error
    move = _as_move(decision, view, given)
    if move is not None and ((answer.fallback and move == DEFER) or decision.legal(view, move)):
        return move
    code = _code_of(answer.strategy)
    place = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
    said = (str if pointers.is_truth(given) else repr)(given) if move is None else decision.spell(move)
    raise CardsimError(
        f"Strategy '{name}'{place} answered {said}, which is not allowed.\n"
        f"The situation: {decision.describe(view)}\nThe legal answers: {decision.choices(view)}"
    )


@cache
def _by_name(decision: Decision) -> Callable[[int], int]:
    """What gives the move for the key of its name."""
    pairs = sorted((values.text_key(name), move) for name, move in decision.spellings.items())
    keys, moves = np.array(pairs or [(0, 0)], np.int64).T.copy()

    def named(key: int) -> int:
        for place in range(len(keys)):
            if keys[place] == key:
                return int(moves[place])
        raise ValueError

    return named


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


def _machine_code(adapter: Any, view: type) -> int:
    from cardsim.compiler.machine import Compiled, machine_code

    def build(symbol: str) -> Compiled:
        from cardsim.compiler.jit import compile_answer

        return compile_answer(adapter, view, symbol)

    return machine_code(adapter, view, build).address


def compile_adapter(adapter: Any, view: type, what: str, code: CodeType | None) -> tuple[int, bool]:
    """The address of machine code or, failing that, of code that calls back to Python; and which it is."""
    key = fingerprint(adapter, view)
    if key not in _addresses:
        try:
            _addresses[key] = _machine_code(adapter, view), False
        except Exception as error:  # numba refuses code with many kinds of error
            if code and not (is_users(view) or users_functions(adapter)):
                raise  # all of it is ours
            from cardsim.compiler.jit import compile_callback

            note_uncompiled(what, why_not(error, adapter, code))
            _addresses[key] = compile_callback(view), True
    return _addresses[key]


def note_uncompiled(what: str, cause: str) -> None:
    """Say that a game or a strategy is played by Python."""
    notes.warning(f"{what} cannot be compiled, so it runs slowly, in plain Python. {cause}")


def adapter_of(source: str, names: Mapping[str, Any]) -> Any:
    """The function `answer` in some source."""
    scope = {**vars(pointers), **vars(values), "declared": declared, "__name__": __name__, **names}
    exec(compile(source, __file__, "exec"), scope)
    return scope["answer"]


def _is_held_by_a_float(value: object) -> bool:
    is_plain = isinstance(value, int) and not isinstance(value, Bits | Member)
    return isinstance(value, float) or (is_plain and abs(value) <= 2**53)  # type: ignore[arg-type]


class BoundAnswer:
    """An answer under one set of rules. Its parameters are data, so a sweep compiles once."""

    def __init__(self, answer: Answer, rules: Rules, has_high_aces: bool = True) -> None:
        self.answer = answer = answer.under(rules)
        self.slow = False  # whether `compiled` had to leave it in plain Python
        refuse_own_chance(answer.strategy)
        refuse_in_strategy(answer.strategy, answer.decision.view, has_high_aces)
        table = answer.table(rules)
        self._table: Floats = np.ascontiguousarray(() if table is None else table, dtype=np.float64)
        self._constants: dict[str, Any] = {}
        self._fallback = answer.fallback and BoundAnswer(answer.fallback, rules, has_high_aces)
        self.strategies = [answer.strategy, *([answer.fallback.strategy] if answer.fallback else [])]
        self._numbers = [0.0, 0.0]
        self._function, leading = unwrapped(answer.strategy.function)
        self._arguments = [*map(self._constant, leading), "declared(view)"]
        self._arguments += [f"{name}={self._expression(value)}" for name, value in answer.arguments.items()]
        state = f"ints_at(seat, ({MEMORY + answer.strategy.words},))"
        supplied = {
            "rng": f"Rng({state}[{CHANCE}:])",
            "memory": f"record_at(address_of({state}[{MEMORY}:]), {self._constant(layout)})"
            if (layout := answer.strategy.layout)
            else f"{state}[{MEMORY}:]",
            "table": f"floats_at(int(numbers[{_TABLE}]), {self._expression(self._table.shape)})",
            "seat_state": f"ints_at(seat, ({MEMORY},))",
        }
        self._arguments += [f"{name}={supplied[name]}" for name in answer.strategy.supplied]
        self._kept: list[Floats] = []
        self.data = self.placed(self._keep)

    def _keep(self, array: Floats) -> int:
        self._kept.append(array)
        return array.ctypes.data

    def placed(self, place: Callable[[Floats], int]) -> int:
        """The address of its parameters, once `place` has given each of its arrays one."""
        numbers = np.array(self._numbers)
        numbers[_TABLE], numbers[_FALLBACK] = (
            place(self._table),
            self._fallback.placed(place) if self._fallback else 0,
        )
        return place(numbers)

    def _constant(self, value: Any) -> str:
        """The name under which the adapter finds a value that is compiled into it."""
        name = f"constant_{len(self._constants)}"
        self._constants[name] = value
        return name

    def _expression(self, value: Any) -> str:
        """Source text that gives this value inside the adapter."""
        if type(value) is tuple:
            return "(" + "".join(f"{self._expression(item)}, " for item in value) + ")"
        if not _is_held_by_a_float(value):
            return self._constant(value)
        self._numbers.append(float(value))
        form = "{} != 0" if isinstance(value, bool) else "int({})" if isinstance(value, int) else "{}"
        return form.format(f"numbers[{len(self._numbers) - 1}]")

    def __call__(self, view: Any, seat: int, data: int) -> int:
        """Answer in plain Python."""
        strategy = self.answer.strategy
        state = pointers.ints_at(seat, (MEMORY + strategy.words,))
        memory = record_at(seat + 8 * MEMORY, strategy.layout) if strategy.layout else state[MEMORY:]
        table = pointers.floats_at(self._table.ctypes.data, self._table.shape)
        supplied = {"rng": Rng(state[CHANCE:]), "memory": memory, "table": table, "seat_state": state}
        view = as_python(view, shape_of(self.answer.decision.view))
        move = checked_answer(self.answer, view, {name: supplied[name] for name in strategy.supplied})
        return self._fallback(view, seat, data) if self._fallback and move == DEFER else move

    def interpreted(self) -> int:
        """What an interpreted kernel calls this answer by."""
        pointers.INTERPRETED[self.data] = self
        return self.data

    def _adapter(self) -> Any:
        """The function to compile: it calls the strategy, and checks its answer."""
        decision, function = self.answer.decision, values.returning_keys(self._function)
        source = _ADAPTER.format(
            size=len(self._numbers),
            deferring=_DEFERRING if self._fallback else "",
            arguments=", ".join(self._arguments),
        )
        names = {
            "Rng": Rng,
            "DEFER": DEFER,
            "record_at": record_at,
            "TAKES_SETS": decision.answer is Cards,
            "function": function,
            "fallback": self._fallback and self._fallback._adapter(),
            "HAS_KEYS": function is not self._function,
            "named": _by_name(decision),
            "legal": _is_sure if self.answer.strategy.is_sure else decision.legal,
            "is_yes_or_no": decision.is_yes_or_no,
            "meant": decision.meant,
        }
        return adapter_of(source, names | self._constants)

    def compiled(self, trusted: bool = True) -> int:
        """The address of machine code for this answer. Unless a user's is `trusted`, that calls Python."""
        strategy, view = self.answer.strategy, self.answer.decision.view
        self.interpreted()
        if not trusted and any(is_users(each.function) for each in self.strategies):
            from cardsim.compiler.jit import compile_callback

            self.slow = True
            return compile_callback(view)
        address, self.slow = compile_adapter(
            self._adapter(), view, f"Strategy '{strategy.name}'", _code_of(strategy)
        )
        return address
