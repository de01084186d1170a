"""How a function is given a compiled form that is written as LLVM instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin

from cardsim.compiler.internals import templates

WORD = ir.IntType(64)
Build = Callable[..., Any]


def typed(function: Any, signature_of: Callable[..., Any]) -> None:
    """`signature_of` maps argument types to (result, *arguments), or None. It goes before numba's own."""

    def generic(self: Any, kinds: Any, keywords: Any) -> Any:
        found = None if keywords else signature_of(*kinds)
        return found and templates.signature(*found)

    members = {"key": function, "generic": generic, "metadata": {"target": "cpu"}, "prefer_literal": True}
    template = type(str(getattr(function, "__name__", function)), (templates.AbstractTemplate,), members)
    if isinstance(function, str):
        templates.infer(template)
    else:
        templates.infer_global(function, types.Function(template))


def define(function: Callable[..., Any], result: Callable[..., Any], build: Build) -> None:
    """Give a function a compiled form. `result` maps argument types to its type, or None to refuse them."""

    def signature_of(*given: Any) -> Any:
        kinds = [types.unliteral(kind) for kind in given]
        returned = result(*kinds)
        return None if returned is None else (returned, *kinds)

    typed(function, signature_of)
    lower_builtin(function, types.VarArg(types.Any))(build)


def is_whole(kind: Any) -> bool:
    """Whether a type can hold no fraction."""
    return isinstance(kind, types.Integer | types.Boolean)


def on_words(
    function: Callable[..., int], result: Any = lambda *kinds: types.int64
) -> Callable[[Build], None]:
    """Define a function from 64-bit integers to one."""

    def register(build: Build) -> None:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            return build(context, builder, *(context.cast(builder, *pair, types.int64) for pair in pairs))

        define(function, lambda *kinds: result(*kinds) if all(map(is_whole, kinds)) else None, lower)

    return register
