"""Joining and optimising LLVM modules. None of this needs numba.

A kernel puts a view to an answer through a function that is only declared. It is defined last: to call any
answer by its address or, in a kernel that is specialised, to call its own few by name.
"""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

from llvmlite import binding

from cardsim.compiler.machine import Compiled, keeping_conditional_moves, target
from cardsim.compiler.selection import SELECT, SELECT_BIT

CALL = "cardsim.call."
ADDRESS = "numba.dynamic.globals"  # variables that hold an address in this process; unused ones drop out
AT = ".at"  # added to an answer's symbol: its address in this process
FAILED = -1  # numba's status for an exception that needs no description

Named = Mapping[str, Sequence[str]]  # by caller: the symbols of all its answers


def caller_of(view: type) -> str:
    """The name of the function that calls the answers to this view."""
    return CALL + blake2b(repr((view.__name__, view._fields)).encode(), digest_size=8).hexdigest()  # type: ignore[attr-defined]


def link_text(module: Any, text: str) -> None:
    """Add some LLVM code to a module."""
    more = binding.parse_assembly(text)
    more.triple, more.data_layout = module.triple, module.data_layout
    module.link_in(more)


def _by_address(kinds: str, arguments: str) -> str:
    return f"""%answer = inttoptr i64 %code to i32 ({kinds})*
        %status = call i32 %answer({arguments})
        ret i32 %status"""


def _by_name(symbols: Sequence[str], arguments: str, codes: Mapping[str, int]) -> str:
    """The last answer needs no test. With none, the decision is never put, and its view drops out."""
    if not symbols:
        return f"ret i32 {FAILED}"
    tests = "".join(
        f"""%is{n} = icmp eq i64 %code, {codes.get(symbol) or f"ptrtoint (i8* @{symbol}{AT} to i64)"}
        br i1 %is{n}, label %yes{n}, label %no{n}
        yes{n}: %status{n} = call i32 @{symbol}({arguments})
        ret i32 %status{n}
        no{n}: """
        for n, symbol in enumerate(symbols[:-1])
    )
    return f"{tests}%status = call i32 @{symbols[-1]}({arguments})\n ret i32 %status"


def define_calls(module: Any, answers: Named | None = None, codes: Mapping[str, int] = {}) -> None:
    """Define each caller that a module declares. An answer is known by its address, unless it has a code."""
    callers = [each for each in module.functions if each.is_declaration and each.name.startswith(CALL)]
    for caller in callers:
        name, kinds = caller.name, [str(each.type) for each in caller.arguments][:-1]
        arguments = ", ".join(f"{kind} %a{n}" for n, kind in enumerate(kinds))
        symbols = (answers or {}).get(name, ())
        declared = "".join(
            f"declare i32 @{symbol}({', '.join(kinds)})\n@{symbol}{AT} = external global i8\n"
            for symbol in symbols
        )
        body = (
            _by_address(", ".join(kinds), arguments)
            if answers is None
            else _by_name(symbols, arguments, codes)
        )
        link_text(module, f"{declared}define i32 @{name}({arguments}, i64 %code) alwaysinline {{{body}}}")
        module.get_function(name).linkage = "internal"


def define_selection(module: Any, text: str) -> None:
    """Give a module one of the forms in `selection`, if it needs one."""
    if any(each.name in (SELECT, SELECT_BIT) for each in module.functions):
        link_text(module, text)
        for name in SELECT, SELECT_BIT:
            module.get_function(name).linkage = "internal"


def hide_all_but(module: Any, symbol: str) -> None:
    """Leave one symbol visible, so that the rest can be inlined and dropped."""
    for value in (*module.functions, *module.global_variables):
        if not (value.is_declaration or value.name.startswith(ADDRESS)):
            value.linkage = "external" if value.name == symbol else "internal"


def optimise(module: Any, level: int, machine: Any, vectors: bool = True) -> None:
    """Run LLVM's passes for a target machine. Only level 3 works on loops."""
    options = binding.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization, options.loop_unrolling = level == 3 and vectors, level == 3
    options.slp_vectorization = False
    passes = binding.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)


def needs_of(module: Any) -> list[str]:
    """The symbols that it only declares."""
    return [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]


def assembled(module: Any, returns: str, wide: bool = False, draft: bytes = b"") -> Compiled:
    """The object file of an optimised module."""
    needs = [name for name in needs_of(module) if not name.startswith("llvm.")]
    keep = not any(each.name.startswith(ADDRESS) for each in module.global_variables)
    with keeping_conditional_moves():
        code = target(wide).emit_object(module)
    return Compiled(code, needs, returns, keep, draft)
