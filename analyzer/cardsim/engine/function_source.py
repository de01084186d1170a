"""Write a plug-in file for a function that was passed directly, as from a script or a notebook.

The file holds the text of the function and of its helpers, and the present values of what they read.
"""

import ast
import inspect
import sys
from enum import Enum
from pathlib import Path
from types import FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

from cardsim.core.errors import CardsimError
from cardsim.core.kernel import Kernel
from cardsim.core.reach import codes_in, globals_used, helper
from cardsim.core.strategy import Parameter, Strategy
from cardsim.engine.sources import OUR_PACKAGES, local_module

_HEAD = """\
import collections, enum, numpy, typing, cardsim

def define(text, file, line):
    scope = {"__name__": __name__}
    exec(compile("\\n" * (line - 1) + text, file, "exec"), scope)
    return scope.pop("function", None) or list(scope.values())[-1]
"""


class _UnsendableError(Exception):
    """Says what cannot be written as text."""


def _definition(function: FunctionType) -> ast.FunctionDef | ast.Lambda:
    code = function.__code__
    try:
        tree = ast.parse("".join(inspect.findsource(code)[0]))
    except (OSError, SyntaxError):
        raise _UnsendableError(f"the source text of {code.co_name} cannot be found") from None
    if Path(code.co_filename).is_file() and code not in codes_in(compile(tree, code.co_filename, "exec")):
        raise _UnsendableError(f"{code.co_filename} has been edited since it was imported")
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
    ]
    if len(found) != 1:
        raise _UnsendableError(f"{code.co_name} cannot be picked out from line {code.co_firstlineno}")
    return found[0]


def _bare_text(function: FunctionType) -> tuple[str, int]:
    """Its text and first line, without the decorators, annotations and defaults, which are sent as values."""
    node = _definition(function)
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    if isinstance(node, ast.Lambda):
        return f"function = {ast.unparse(node)}", node.lineno
    node.decorator_list, node.returns = [], None
    return ast.unparse(node), node.lineno


def _is_library(module: str | None) -> bool:
    top = (module or "__main__").partition(".")[0]
    is_imported = getattr(sys.modules.get(top), "__spec__", None) is not None
    return top in OUR_PACKAGES or (top != "__main__" and is_imported and not local_module(top))


class _Writer:
    def __init__(self) -> None:
        self.lines = [_HEAD]
        self._names: dict[object, str] = {}

    def _module(self, name: str) -> str:
        alias = f"module_{name.replace('.', '__')}"
        if (line := f"import {name} as {alias}") not in self.lines:
            self.lines.append(line)
        return alias

    def _imported(self, value: Any) -> str | None:
        """How to import something that belongs to a library, or a class in one of the user's modules."""
        module, name = getattr(value, "__module__", None), getattr(value, "__name__", "")
        module = "numpy" if isinstance(value, np.ufunc) else module
        if module is None or getattr(sys.modules.get(module), name, None) is not value:
            return None
        is_importable = _is_library(module) or (
            isinstance(value, type) and module != "__main__" and local_module(module)
        )
        return f"{self._module(module)}.{name}" if is_importable else None

    def _function(self, function: FunctionType) -> str:
        if function not in self._names:
            name = self._names[function] = f"function_{len(self._names)}"
            text, line = _bare_text(function)
            self.lines.append(f"{name} = define({text!r}, {function.__code__.co_filename!r}, {line})")
            cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
            for key, value in (
                globals_used(function) | {key: cell.cell_contents for key, cell in cells}
            ).items():
                self.lines.append(f"{name}.__globals__[{key!r}] = {self.expression(value)}")
            for member in ("__defaults__", "__kwdefaults__"):
                self.lines.append(f"{name}.{member} = {self.expression(getattr(function, member))}")
        return self._names[function]

    def _class(self, kind: type) -> str:
        if kind not in self._names:
            if issubclass(kind, Enum):
                members = {name: member.value for name, member in kind.__members__.items()}
                base = "IntEnum" if issubclass(kind, int) else "Enum"
                text = f"enum.{base}({kind.__name__!r}, {self.expression(members)})"
            elif hasattr(kind, "_fields") and not any(
                name[0] != "_" for name in vars(kind).keys() - kind._fields
            ):
                defaults = self.expression(list(vars(kind)["_field_defaults"].values()))
                text = f"collections.namedtuple({kind.__name__!r}, {kind._fields!r}, defaults={defaults})"
            else:
                raise _UnsendableError(f"it uses the class {kind.__name__}")
            self._names[kind] = f"class_{len(self._names)}"
            self.lines.append(f"{self._names[kind]} = {text}")
        return self._names[kind]

    def _data(self, value: Any) -> str:
        if type(value) in (NoneType, bool, int, str, bytes, range):
            return repr(value)
        if type(value) is float:
            return f"float('{value}')"
        if isinstance(value, Enum):
            return f"{self.expression(type(value))}({self.expression(value.value)})"
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
            numbers = f"numpy.frombuffer(bytes.fromhex('{value.tobytes().hex()}'), '{value.dtype.str}')"
            return f"{numbers}.reshape({value.shape}).copy()[()]"
        if type(value) is dict:
            return f"dict({self._data(list(value.items()))})"
        if type(value) in (tuple, list, set, frozenset):
            return f"{type(value).__name__}([{', '.join(map(self.expression, value))}])"
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return f"{self.expression(type(value))}(*{self._data(list(value))})"
        raise _UnsendableError(f"it uses an object of type {type(value).__name__}")

    def expression(self, value: Any) -> str:
        """Source text for a value, after any lines that it needs."""
        if isinstance(value, ModuleType):
            return self._module(value.__name__)
        if imported := self._imported(value):
            return imported
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, Kernel):
            return f"cardsim.kernel({self.expression(value.py_func)})"
        function = value if isinstance(value, FunctionType) else helper(getattr(value, "__wrapped__", value))
        return self._function(function) if function else self._data(value)

    def annotation(self, parameter: Parameter) -> str:
        """Enough for a worker to read the parameter's values as they were read here."""
        if parameter.choices and not issubclass(parameter.kind, bool | Enum):
            return f"typing.Literal[{self.expression(tuple(parameter.choices.values()))}]"
        return "None" if parameter.kind is NoneType else self.expression(parameter.kind)


def _plug_in(strategy: Strategy) -> str:
    writer = _Writer()
    function = writer.expression(strategy.function)
    if function.startswith("module_") and hasattr(strategy.function, "cardsim_strategy"):
        return "\n".join([*writer.lines, f"played = {function}"])
    annotations = {each.name: writer.annotation(each) for each in strategy.parameters.values()}
    if strategy.view is not inspect.Parameter.empty:
        annotations[next(iter(inspect.signature(strategy.function).parameters))] = writer.expression(
            strategy.view
        )
    options = (
        f"name={strategy.name!r}, memory={strategy.memory}, prepare={writer.expression(strategy.prepare)}"
    )
    pairs = ", ".join(f"{name!r}: {text}" for name, text in annotations.items())
    ending = [f"{function}.__annotations__ = {{{pairs}}}", f"cardsim.strategy({options})({function})"]
    return "\n".join([*writer.lines, *ending])


def plug_in_source(strategy: Strategy) -> str:
    """The text of a plug-in file whose one strategy plays as this one does."""
    try:
        return _plug_in(strategy)
    except _UnsendableError as cause:
        raise CardsimError(
            f"Strategy '{strategy.name}' cannot be sent to a cluster, because {cause}."
            " Put it in a file, and name it as file.py:function."
        ) from None
