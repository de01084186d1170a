"""The compiled forms of `Bits`, of its members and of the functions on them. All are plain 64-bit words."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, overload, register_model, typeof_impl

from cardsim.compiler.defining import WORD, Build, is_whole, on_words, typed
from cardsim.compiler.internals import (
    OVERRIDES,
    BaseContext,
    Conversion,
    CPUContext,
    cgutils,
    imputils,
    stop_with,
)
from cardsim.compiler.primitives import bits
from cardsim.compiler.primitives.bits import EVERY_BIT, Bits, Member
from cardsim.compiler.selection import SELECT, SELECT_BIT

_COMPARISONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}


class Word(types.Integer):  # type: ignore[misc]
    """A subclass of `int`. It serves wherever an int64 does."""

    is_catching = True  # a name that holds one of these at any time is taken to hold one always

    def __init__(self, kind: type) -> None:
        self.instance_class: Any = kind
        super().__init__(kind.__name__, 64, True)

    @property
    def key(self) -> type:
        kind: type = self.instance_class
        return kind

    def __str__(self) -> str:
        return "int64"  # numba finds an integer's dtype by this

    def cast_python_value(self, value: int) -> int:
        return int(value)

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.promote if other == types.int64 else typing.can_convert(types.int64, other)

    def can_convert_from(self, typing: Any, other: Any) -> Any:
        return Conversion.unsafe if is_whole(other) else None


class MemberType(Word):
    """A subclass of `Member`."""


class BitsType(Word, types.IterableType):  # type: ignore[misc]
    """A subclass of `Bits`."""

    @property
    def iterator_type(self) -> Any:
        return _Members(self.instance_class.member)


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, member: type) -> None:
        super().__init__(f"iter({member.__name__})", MemberType(member))


def type_of(kind: type) -> Any:
    """The compiled type of a subclass of `int`."""
    return (
        BitsType(kind)
        if issubclass(kind, Bits)
        else MemberType(kind)
        if issubclass(kind, Member)
        else types.int64
    )


for _kind in MemberType, BitsType:
    register_model(_kind)(models.IntegerModel)
register_model(_Members)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD.as_pointer()))
for _class in Member, Bits:
    typeof_impl.register(_class)(lambda value, context: type_of(type(value)))
imputils.lower_constant(Word)(lambda context, builder, kind, value: WORD(int(value)))


def _lowest_bit(builder: Any, cards: Any) -> Any:
    empty = builder.icmp_unsigned("==", cards, WORD(0))
    return builder.select(empty, WORD(-1), builder.cttz(cards, cgutils.false_bit))


def _highest_bit(builder: Any, cards: Any) -> Any:
    return builder.sub(WORD(63), builder.ctlz(cards, cgutils.false_bit))


def _member_type(cards: Any, *others: Any) -> Any:
    return MemberType(cards.instance_class.member) if isinstance(cards, BitsType) else types.int64


@on_words(bits.count)
def _count(context: Any, builder: Any, cards: Any) -> Any:
    return builder.ctpop(cards)


@on_words(bits.lowest, _member_type)
def _lowest(context: Any, builder: Any, cards: Any) -> Any:
    return _lowest_bit(builder, cards)


@on_words(bits.highest, _member_type)
def _highest(context: Any, builder: Any, cards: Any) -> Any:
    return _highest_bit(builder, cards)


def _running_counts(context: Any, builder: Any, cards: Any) -> Any:
    def every(byte: int, number: Any, shift: int = 0) -> Any:
        return builder.and_(builder.lshr(number, WORD(shift)), WORD(byte * bits.EACH_BYTE))

    twos = builder.sub(cards, every(0x55, cards, 1))
    fours = builder.add(every(0x33, twos), every(0x33, twos, 2))
    return builder.mul(every(0x0F, builder.add(fours, builder.lshr(fours, WORD(4)))), WORD(bits.EACH_BYTE))


on_words(bits.running_counts)(_running_counts)


def _select(builder: Any, name: str, cards: Any, index: Any, counts: Any) -> Any:
    select = cgutils.get_or_insert_function(builder.module, ir.FunctionType(WORD, [WORD] * 3), name)
    for attribute in "readnone", "nounwind":
        select.attributes.add(attribute)
    return builder.call(select, [cards, builder.and_(index, WORD(63)), counts])


@on_words(bits.only_nth)
def _only_nth(context: Any, builder: Any, cards: Any, index: Any, counts: Any) -> Any:
    return _select(builder, SELECT_BIT, cards, index, counts)


@on_words(bits.nth, _member_type)
def _nth(context: Any, builder: Any, cards: Any, index: Any) -> Any:
    if context.enable_boundscheck:  # our own kernels never ask for a member that is so far off
        is_near = builder.icmp_unsigned("<", index, WORD(64))
        cards, index = (builder.select(is_near, each, WORD(0)) for each in (cards, index))
    return _select(builder, SELECT, cards, index, _running_counts(context, builder, cards))


def _offer(function: Any, signature_of: Callable[..., Any], kinds: tuple[Any, ...], build: Any) -> None:
    typed(function, signature_of)
    lower_builtin(function, *kinds)(lambda context, builder, signature, args: build(builder, *args))


def _of_a_set(*kinds: Any) -> Any:
    """Whole numbers that are combined with a set make a set."""
    found = next((kind for kind in kinds if isinstance(kind, BitsType)), None)
    is_plain = all(isinstance(kind, types.Integer | types.Boolean) for kind in kinds)
    return (found,) * (len(kinds) + 1) if found and is_plain else None


def _of_one_set(result: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda *kinds: (
        (result(*kinds), *kinds) if len(kinds) == 1 and isinstance(kinds[0], BitsType) else None
    )


for _name, _instruction in ("and", "and_"), ("or", "or_"), ("xor", "xor"):
    for _function in getattr(operator, _instruction), getattr(operator, f"i{_name}"):
        _offer(_function, _of_a_set, (BitsType, BitsType), getattr(ir.IRBuilder, _instruction))
_offer(  # numba's own `int` would keep the class, and with it the meaning of `-` and `<`
    int,
    lambda *kinds: (
        (types.int64, *kinds) if [type(each) for each in kinds] in ([MemberType], [BitsType]) else None
    ),
    (Word,),
    lambda builder, word: word,
)
_offer(operator.invert, _of_a_set, (BitsType,), ir.IRBuilder.not_)
_offer(
    len,
    _of_one_set(lambda cards: types.int64),
    (BitsType,),
    lambda builder, cards: builder.ctpop(builder.and_(cards, WORD(EVERY_BIT))),
)
_offer(
    "getiter",
    _of_one_set(lambda cards: cards.iterator_type),
    (BitsType,),
    lambda builder, cards: cgutils.alloca_once_value(builder, builder.and_(cards, WORD(EVERY_BIT))),
)
for _sign, _name in _COMPARISONS.items():  # for numba's own `min` and `sort`, which ask for these by type
    lower_builtin(getattr(operator, _name), Word, Word)(
        lambda context, builder, signature, args, sign=_sign: builder.icmp_signed(sign, *args)
    )


def _with_a_set(result: Callable[[Any], Any], takes_members: bool) -> Callable[..., Any]:
    """The signature of `-` or of `<=`, whose meaning depends on which sides are sets."""

    def signature_of(*kinds: Any) -> Any:
        if len(kinds) != 2 or not _of_a_set(*kinds) or isinstance(kinds[0], MemberType):
            return None
        if isinstance(kinds[1], MemberType) and not takes_members:
            return None
        return result(_of_a_set(*kinds)[0]), *(
            each if isinstance(each, MemberType | BitsType) else types.int64 for each in kinds
        )

    return signature_of


def _are_sets(builder: Any, kinds: Any, args: Any) -> Any:
    """As `Bits._is_set`: a plain number counts as one unless it has a bit that no member has."""
    unused = next(kind for kind in kinds if isinstance(kind, BitsType)).instance_class.unused
    plain = next((value for kind, value in zip(kinds, args, strict=True) if kind == types.int64), WORD(0))
    return builder.icmp_unsigned("==", builder.and_(plain, WORD(unused)), WORD(0))


def _difference(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cards, others = args
    if isinstance(signature.args[1], MemberType):
        exists = builder.icmp_unsigned("<", others, WORD(63))
        return builder.select(exists, builder.and_(cards, builder.not_(builder.shl(WORD(1), others))), cards)
    left = builder.and_(cards, builder.not_(others))
    return builder.select(_are_sets(builder, signature.args, args), left, builder.sub(cards, others))


def _inclusion(sign: str) -> Build:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part, whole = args if "<" in sign else reversed(args)
        is_within = builder.icmp_unsigned("==", builder.and_(part, whole), part)
        if "=" not in sign:
            is_within = builder.and_(is_within, builder.icmp_unsigned("!=", part, whole))
        are_sets = _are_sets(builder, signature.args, args)
        return builder.select(are_sets, is_within, builder.icmp_signed(sign, *args))

    return build


_SIDES = (BitsType, BitsType), (BitsType, types.int64), (types.int64, BitsType)
for _function in operator.sub, operator.isub:
    typed(_function, _with_a_set(lambda cards: cards, takes_members=True))
    for _sides in *_SIDES, (BitsType, MemberType):
        lower_builtin(_function, *_sides)(_difference)
for _sign in "<", "<=", ">=", ">":
    _function = getattr(operator, _COMPARISONS[_sign])
    typed(_function, _with_a_set(lambda cards: types.boolean, takes_members=False))
    for _sides in _SIDES:
        lower_builtin(_function, *_sides)(_inclusion(_sign))


@lower_builtin("iternext", _Members)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", left, WORD(0)))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(builder.and_(left, builder.sub(left, WORD(1))), args[0])


def _extreme(find: Callable[[Any, Any], Any]) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cards = builder.and_(args[0], WORD(EVERY_BIT))
        with cgutils.if_unlikely(builder, builder.icmp_unsigned("==", cards, WORD(0))):
            stop_with(context, builder, ValueError)
        return find(builder, cards)

    return build


for _function, _find in (min, _lowest_bit), (max, _highest_bit):
    typed(_function, _of_one_set(_member_type))
    lower_builtin(_function, BitsType)(_extreme(_find))


def _unify_words(self: Any, typing: Any, other: Any) -> Any:
    """A name that holds a card at one time, and a plain number at another, holds a card."""
    words = {kind for kind in (self, other) if isinstance(kind, Word)}
    catching = {kind for kind in words if kind.is_catching}
    if words and is_whole(other):
        return catching.pop() if len(catching) == 1 else types.int64
    return types.Number.unify(self, typing, other)


def _unify_fields(self: Any, typing: Any, other: Any) -> Any:
    """Likewise for a name that holds a view at one time, and one made of plain numbers at another."""
    if getattr(other, "instance_class", None) is not self.instance_class:
        return None
    fields = [typing.unify_pairs(ours, theirs) for ours, theirs in zip(self, other, strict=True)]
    return None if None in fields else types.BaseTuple.from_types(fields, self.instance_class)


def _is_a_word(kind: Any) -> bool:
    return isinstance(kind, Word) or bool(kind == types.int64)


def _cast(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """One list of words as another, and one view as another of its class. numba casts anything else."""
    if all(isinstance(kind, types.List) and _is_a_word(kind.dtype) for kind in (given, wanted)):
        return value
    is_view = isinstance(given, types.BaseNamedTuple) and isinstance(wanted, types.BaseNamedTuple)
    if not is_view or given == wanted or given.instance_class is not wanted.instance_class:
        return BaseContext.cast(context, builder, value, given, wanted)
    fields = zip(cgutils.unpack_tuple(builder, value), given, wanted, strict=True)
    return context.make_tuple(builder, wanted, [context.cast(builder, *field) for field in fields])


OVERRIDES[types.Integer, "unify"] = _unify_words
OVERRIDES[types.BaseNamedTuple, "unify"] = _unify_fields
OVERRIDES[CPUContext, "cast"] = _cast


def _as_one_kind(items: Any) -> Any:
    """A tuple of cards and plain numbers, as one whose items are alike. Only those can be looped over."""
    is_mixed = isinstance(items, types.Tuple) and all(isinstance(item, types.Integer) for item in items)
    words = {item for item in items if isinstance(item, Word)} if is_mixed else ()
    is_one_kind = len(words) == 1 and min(words).is_catching
    return types.UniTuple(min(words) if is_one_kind else types.int64, len(items)) if words else None


def _item_of_mixed(items: Any, index: Any) -> Any:
    alike = type(index) is types.Integer and _as_one_kind(items)
    return (alike.dtype, alike, types.intp) if alike else None


typed("getiter", lambda items: (types.UniTupleIter(alike), alike) if (alike := _as_one_kind(items)) else None)
typed(operator.getitem, _item_of_mixed)


def _overload(function: Any, form: Any) -> None:
    overload(function, strict=False, prefer_literal=True, target="cpu")(form)


def offer_contents(compiled: Callable[[Any, bool], Any]) -> None:
    """Teach numba `card in cards` and `"QS" in cards`. A name that is written out costs no time."""

    def holds(cards: Any, member: Any) -> Any:
        if not isinstance(cards, BitsType):
            return None
        if is_whole(member):
            return lambda cards, member: 0 <= member < 63 and cards >> member & 1 == 1
        if isinstance(member, types.StringLiteral):
            mask = cards.instance_class.member.named(member.literal_value)
            return lambda cards, member: cards & mask != 0
        named = compiled(cards.instance_class.member.named, True)
        return (lambda cards, member: cards & named(member) != 0) if member == types.unicode_type else None

    _overload(operator.contains, holds)


def offer_names(compiled: Callable[[Any, bool], Any]) -> None:
    """Teach numba `card == "QS"`."""

    def is_named(one: Any, other: Any) -> Any:
        if isinstance(other, MemberType) and types.unliteral(one) == types.unicode_type:
            return lambda one, other: other == one
        if not isinstance(one, MemberType):
            return None
        if isinstance(other, types.StringLiteral):
            mask = one.instance_class.named(other.literal_value)
            return lambda one, other: one >= 0 and mask >> one & 1 == 1
        named = compiled(one.instance_class.named, True)
        is_text = other == types.unicode_type
        return (lambda one, other: one >= 0 and named(other) >> one & 1 == 1) if is_text else None

    def is_not_named(one: Any, other: Any) -> Any:
        return (lambda one, other: not one == other) if is_named(one, other) else None  # noqa: SIM201

    _overload(operator.eq, is_named)
    _overload(operator.ne, is_not_named)


def _no_text(value: Any = "") -> None:
    if isinstance(value, MemberType | BitsType):  # numba would give its digits, where Python gives its name
        raise TypeError("it turns cards into text")


for _spelling in str, repr:
    _overload(_spelling, _no_text)


@cache
def converter(kind: type) -> Callable[[Any], Any]:
    """What stands for one of these classes in compiled code: it makes a value from a number or a name."""

    def convert(value: Any) -> Any:
        raise NotImplementedError

    def signature_of(value: Any) -> Any:
        is_fit = is_whole(value) or isinstance(value, types.StringLiteral)
        return (type_of(kind), value) if is_fit else None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (given,) = signature.args
        if isinstance(given, types.StringLiteral):
            return WORD(int(kind(given.literal_value)))
        return context.cast(builder, args[0], given, types.int64)

    typed(convert, signature_of)
    lower_builtin(convert, types.Any)(build)
    return convert
