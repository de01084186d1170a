"""Why a function could not be compiled, in words that need no knowledge of the compiler."""

import linecache
import re
from pathlib import Path
from types import CodeType

from cardsim.inputs.user_files import is_library, is_ours

MARK = "\N{SECTION SIGN}"  # on each side of a cause that is worded for the user already

# What numba says, and what that means to the user. The first that fits is given.
_CAUSES = {
    f"{MARK}(.*?){MARK}": r"\1",
    r"^(it prints|its helpers call one another in a circle)$": r"\1",
    r"(it turns cards into text|it replaces an array in its memory)": r"\1",
    r"IMPORT_(NAME|FROM)": "it has an import inside a function",
    r"STORE_GLOBAL|STORE_DEREF|Cannot resolve setattr": "it changes something outside itself",
    r"Untyped global name '(\w+)'.*?<class '(?:\w+\.)*(\w+)'>": r"it uses \1, which is a \2",
    r"name '(\w+)' is not defined": r"nothing is named \1",
    r"Unknown attribute '(\w+)'|Use of unsupported NumPy function '[\w.]*?(\w+)'": r"it uses .\1\2",
    r"variable '\$": "it has := in a condition",
    r"Cannot unify|Can't unify": "one name, or its answer, holds different kinds of thing at different times",
    r"a view has a fraction": "a view is given a fraction for a field that is declared as a whole number",
    r"function (whole|as_number)": "its answer is not always a whole number",
    r"Type of variable '\w+' cannot be determined|imprecise type": "the kind of a value is unclear",
    r"No implementation of function Function\(<(?:built-in function|function|class) '?([a-zA-Z]\w*)": (
        r"it uses \1 on a kind of value that has no compiled form"
    ),
}


def _cause(complaint: str) -> str:
    for pattern, meaning in _CAUSES.items():
        if found := re.search(pattern, complaint, re.S):
            return found.expand(meaning)
    return "it does something that has no compiled form"


def _is_the_users(file: str) -> bool:
    path = Path(file)
    is_own = not (is_ours(file) or is_ours(str(path.resolve())) or "numba" in path.parts)
    return file.endswith((".py", ">")) and is_own


def why_not(error: Exception, code: CodeType | None) -> str:
    """The innermost place in the user's own code that numba names, and the cause."""
    complaint = re.sub(r"\x1b\[\d+m", "", str(error))
    places = re.findall(r'File "([^"]+)", line (\d+)', complaint)
    own = [(file, int(line)) for file, line in places if _is_the_users(file) and not is_library(Path(file))]
    if not (own or code):
        return "It is not a plain Python function."
    file, line = own[0] if own or not code else (code.co_filename, code.co_firstlineno)
    if code and Path(file).name == Path(code.co_filename).name:
        file = code.co_filename  # numba gives it from the working folder
    linecache.checkcache(file)
    text = linecache.getline(file, line).strip()[:80] if own else ""
    return f"{file}, line {line}: {_cause(complaint)}" + (f", in: {text}" if text else ".")
