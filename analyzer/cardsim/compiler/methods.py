"""Let compiled code call the methods, and read the properties, of any named tuple or `Member`.

numba's own `overload_method` goes by name alone, so two classes could not both have a `score`.
"""

from collections.abc import Callable
from functools import cache, partial
from inspect import Parameter, Signature
from typing import Any

from numba import types
from numba.extending import lower_builtin, lower_getattr

from cardsim.compiler.decorators import FOR_EACH, NARRATORS
from cardsim.compiler.dependencies import methods_of
from cardsim.compiler.internals import (
    METHOD,
    imputils,
    is_compiling_checked_code,
    is_our_turn,
    load_runtime,
    templates,
)
from cardsim.compiler.sets import MemberType

Compile = Callable[[Any, bool], Any]  # gives a function's compiled form, with checks or without
_WHOLE_NUMBERS = types.Integer, types.IntEnumMember


def _signature_of_marked(method: Any, owner: Any, kinds: Any, keywords: Any) -> Any:
    """A narrator takes anything. A `for_each` method takes so many whole numbers, and then its option."""
    given = [*kinds, *keywords.values()]
    if method in NARRATORS:
        return templates.signature(types.none, *given, recvr=owner)
    ((option, default),) = method.__kwdefaults__.items()
    if set(keywords) - {option} or not all(isinstance(each, _WHOLE_NUMBERS) for each in given):
        return None
    items = [Parameter(f"item{index}", Parameter.POSITIONAL_ONLY) for index in range(len(kinds))]
    written = Signature([*items, Parameter(option, Parameter.POSITIONAL_OR_KEYWORD, default=default)])
    return templates.signature(types.none, *[types.int64] * (len(kinds) + 1), recvr=owner).replace(
        pysig=written
    )


def _call_for_each(context: Any, builder: Any, step: Any, signature: Any, args: Any) -> Any:
    typing, (owner, *items, option) = context.typing_context, args
    function = typing.resolve_value_type(step)
    one = typing.resolve_function_type(function, (signature.args[0], types.int64, types.int64), {})
    for item in items:
        context.get_function(function, one)(builder, [owner, item, option])
    return context.get_dummy_value()


def _callee(compiled: Compile, typing: Any, owner: Any, name: str, checked: bool) -> Any:
    member = methods_of(owner.instance_class)[name]
    return typing.resolve_value_type(compiled(getattr(member, "fget", member), checked))


def offer_methods(compiled: Compile) -> None:
    """Teach numba the members of named tuples. This is done once."""

    callee = partial(_callee, compiled)

    def call(context: Any, builder: Any, name: str, signature: Any, args: Any) -> Any:
        if step := FOR_EACH.get(methods_of(signature.args[0].instance_class)[name]):
            return _call_for_each(context, builder, compiled(step, False), signature, args)
        function = callee(context.typing_context, signature.args[0], name, context.enable_boundscheck)
        return context.get_function(function, signature)(builder, args)

    def typed(typing: Any, name: str, kinds: tuple[Any, ...], keywords: Any) -> Any:
        function = callee(typing, kinds[0], name, is_compiling_checked_code())
        return typing.resolve_function_type(function, kinds, keywords)

    @cache
    def method(name: str) -> type:
        def generic(self: Any, kinds: Any, keywords: Any) -> Any:
            member = methods_of(self.this.instance_class)[name]
            if member in NARRATORS or member in FOR_EACH:
                return _signature_of_marked(member, self.this, kinds, keywords)
            signature = typed(self.context, name, (self.this, *kinds), keywords)
            return signature and signature.as_method()

        key = METHOD + name
        lower_builtin(key, types.VarArg(types.Any))(
            lambda context, builder, *rest: call(context, builder, name, *rest)
        )
        return type(name, (templates.AbstractTemplate,), {"key": key, "generic": generic})

    @cache
    def offer_property(name: str) -> None:
        @lower_getattr(MemberType, name)  # type: ignore[untyped-decorator]
        @lower_getattr(types.BaseNamedTuple, name)  # type: ignore[untyped-decorator]
        def read(context: Any, builder: Any, owner: Any, value: Any) -> Any:
            if name in getattr(owner, "fields", ()):  # another class has a field of this name
                place = owner.fields.index(name)
                return imputils.impl_ret_borrowed(
                    context, builder, owner[place], builder.extract_value(value, place)
                )
            function = callee(context.typing_context, owner, name, context.enable_boundscheck)
            signature = context.typing_context.resolve_function_type(function, (owner,), {})
            return call(context, builder, name, signature, [value])

    def generic_resolve(self: Any, owner: Any, name: str) -> Any:
        member = methods_of(owner.instance_class).get(name) if is_our_turn() else None
        if not isinstance(member, property):
            return member and types.BoundFunction(method(name), owner)
        offer_property(name)
        result = typed(self.context, name, (owner,), {}).return_type
        load_runtime()
        return result

    _resolve_attributes(generic_resolve)


def _resolve_attributes(resolve: Callable[..., Any]) -> None:
    for kind in types.BaseNamedTuple, MemberType:
        members = {"key": kind, "generic_resolve": resolve}
        templates.infer_getattr(type("Members", (templates.AttributeTemplate,), members))
