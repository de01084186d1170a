import ast
from pathlib import Path

import pytest

from cardsim.compiler import internals
from cardsim.compiler.internals import MEMBERS

PUBLIC = {"numba", "numba.extending"}


@pytest.mark.parametrize("owner", MEMBERS, ids=lambda owner: owner.__name__)
def test_numba_still_has_the_private_names_that_we_lean_on(owner):
    assert [name for name in MEMBERS[owner] if not hasattr(owner, name)] == []


def private_uses(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.ImportFrom(module) if module.startswith("numba") and module not in PUBLIC:
                yield module
            case ast.Attribute(ast.Name("self"), _) | ast.Attribute(_, "_fields" | "_handle" | "_is_set"):
                pass
            case ast.Attribute(_, name) if name == "call_conv" or (name[0] == "_" and name[1] != "_"):
                yield name


def test_no_other_module_of_the_compiler_uses_any():
    home = Path(internals.__file__)
    found = {path.name: list(private_uses(path)) for path in home.parent.rglob("*.py")}
    assert found.pop(home.name) and {name: uses for name, uses in found.items() if uses} == {}
