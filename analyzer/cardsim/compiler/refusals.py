"""Why a function could not be compiled, in words that need no knowledge of the compiler.

numba stops at the first function that it cannot read, so the user's code is also searched for what never
compiles. One note can then give every cause.
"""

import dis
import linecache
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

from cardsim.compiler.dependencies import (
    codes_in,
    is_hand_written,
    scope_of,
    users_functions,
)
from cardsim.inputs.user_files import is_library, is_ours

UNKNOWN = "it does something that has no compiled form"
_MARKED = re.compile("§(.*?)§(\\d+)§(.*?)§")  # numba passes on only an error's text, so causes travel in that

# What numba says, and what that means to the user. The first that fits is given.
_COMPLAINTS = {
    r"^(its helpers call one another in a circle)$": r"\1",
    r"(it turns cards into text|it replaces an array in its memory)": r"\1",
    r"STORE_DEREF|Cannot resolve setattr": "it changes something outside itself",
    r"Untyped global name '(\w+)'.*?<class '(?:\w+\.)*(\w+)'>": r"it uses \1, which is a \2",
    r"name '(\w+)' is not defined": r"nothing is named \1",
    r"Unknown attribute '(\w+)'|Use of unsupported NumPy function '[\w.]*?(\w+)'": r"it uses .\1\2",
    r"yield in a closure": "it keeps a generator. Make it a list, with square brackets",
    r"Cannot unify|Can't unify": "one name, or its answer, holds different kinds of thing at different times",
    r"a view has a fraction": "a view is given a fraction for a field that is declared as a whole number",
    r"function (whole|as_number)": "its answer is not always a whole number",
    r"Type of variable '\S+' cannot be determined|imprecise type": "the kind of a value is unclear",
    r"No implementation of function Function\(<(?:built-in function|function|class) '?([a-zA-Z]\w*)": (
        r"it uses \1 on a kind of value that has no compiled form"
    ),
}
_STATEMENTS = {
    "PUSH_EXC_INFO": "it has a try or a with",  # which would catch the faults that send a deal to Python
    "DELETE_FAST": "it deletes a name",  # which numba would skip
    "IMPORT_NAME": "it has an import inside a function",
    "STORE_GLOBAL": "it changes something outside itself",
}


class Cause(NamedTuple):
    """One thing that stands in the way."""

    file: str
    line: int
    why: str

    def __str__(self) -> str:
        linecache.checkcache(self.file)
        text = linecache.getline(self.file, self.line).strip()[:80]
        why = "it has := in a condition" if ":=" in text and self.why.endswith("unclear") else self.why
        return f"{self.file}, line {self.line}: {why}" + (f", in: {text}" if text else ".")


def marked(causes: Iterable[Cause]) -> str:
    """The text of an error from which `causes_in` will read these again."""
    return "".join(f"§{file}§{line}§{why}§" for file, line, why in causes)


def _is_the_users(file: str) -> bool:
    path = Path(file)
    is_own = not (is_ours(file) or is_ours(str(path.resolve())) or "numba" in path.parts)
    return file.endswith((".py", ">")) and is_own and not is_library(path)


def _meaning(complaint: str) -> str:
    for pattern, meaning in _COMPLAINTS.items():
        if found := re.search(pattern, complaint, re.S):
            return found.expand(meaning)
    return UNKNOWN


def causes_in(error: Exception) -> list[Cause]:
    """What an error says is wrong, at the innermost place in the user's own code. It may name no file."""
    complaint = re.sub(r"\x1b\[\d+m", "", str(error))
    found = [Cause(file, int(line), why) for file, line, why in _MARKED.findall(complaint)]
    places = re.findall(r'File "([^"]+)", line (\d+)', complaint)
    file, line = next((place for place in places if _is_the_users(place[0])), ("", 0))
    return [
        each if each.file and not is_ours(each.file) else Cause(file, int(line), each.why)
        for each in found or [Cause("", 0, _meaning(complaint))]
    ]


def _steps(code: CodeType) -> Iterator[tuple[dis.Instruction, int]]:
    """Each instruction, with its line. One that has none belongs to the next that has."""
    for each in codes_in(code):
        steps, line = [], each.co_firstlineno
        for step in reversed(list(dis.get_instructions(each))):
            line = (step.positions and step.positions.lineno) or line
            steps.append((step, line))
        yield from reversed(steps)


def refused_statements(code: CodeType) -> list[Cause]:
    """The statements that are never compiled."""
    return [
        Cause(code.co_filename, line, _STATEMENTS[step.opname])
        for step, line in _steps(code)
        if step.opname in _STATEMENTS
    ]


def _has_no_compiled_form(value: object) -> bool:
    """Whether it is a collection that could change, or a class of the user's own or one of its objects."""
    kind = value if isinstance(value, type) else type(value)
    is_known = issubclass(kind, tuple | Enum | BaseException) or not is_hand_written(kind)
    return isinstance(value, dict | list | set) or not is_known


def _refused_names(function: FunctionType) -> Iterator[Cause]:
    scope, file = scope_of(function), function.__code__.co_filename
    for step, line in _steps(function.__code__):
        if step.opname != "LOAD_GLOBAL":
            continue
        name = step.argval
        if name == "print" and name not in scope:
            yield Cause(file, line, "it prints")
        elif name in scope and _has_no_compiled_form(scope[name]):
            kind = "class of your own" if isinstance(scope[name], type) else type(scope[name]).__name__
            yield Cause(file, line, f"it uses {name}, which is a {kind}")


def why_not(error: Exception, function: object, code: CodeType | None) -> str:
    """Every cause that can be found, each with its line. One that has none is put down to `code`."""
    causes, files = [], {}
    for each in users_functions(function):
        causes += [*refused_statements(each.__code__), *_refused_names(each)]
        files[Path(each.__code__.co_filename).name] = each.__code__.co_filename
    explained = {(each.file, each.line) for each in causes}
    for file, line, why in causes_in(error):
        file = files.get(Path(file).name, file)  # numba gives it from the working folder
        if file and (file, line) not in explained:
            causes.append(Cause(file, line, why))
            explained.add((file, line))
        elif not causes and code:
            return f"{code.co_filename}, line {code.co_firstlineno}: {why}."
    lines = list(map(str, sorted(set(causes))))
    if len(lines) > 1:
        return f"{len(lines)} things stand in the way:" + "".join(f"\n  {line}" for line in lines)
    return lines[0] if lines else "It is not a plain Python function."
