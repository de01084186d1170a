"""The compiled form of a record: a pointer, whose attributes are loads and stores."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_getattr_generic, lower_setattr_generic, models, register_model

from cardsim.compiler.defining import WORD, define
from cardsim.compiler.internals import templates
from cardsim.compiler.primitives.pointers import ints_at
from cardsim.compiler.primitives.records import Field, record_at
from cardsim.compiler.sets import type_of

_KINDS = {float: types.float64, bool: types.boolean, np.ndarray: types.Array(types.int64, 1, "C")}


class RecordType(types.Type):  # type: ignore[misc]
    """The address of a record."""

    def __init__(self, layout: Any) -> None:
        self.fields: dict[str, Field] = layout.__annotations__
        super().__init__(f"record({layout.__name__}, {self.fields})")

    def kind_of(self, name: str) -> Any:
        """A field's type, or None if there is no such field."""
        field = self.fields.get(name)
        return field and (_KINDS.get(field.kind) or type_of(field.kind))


register_model(RecordType)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))
_members = {"key": RecordType, "generic_resolve": lambda self, record, name: record.kind_of(name)}
templates.infer_getattr(type("Fields", (templates.AttributeTemplate,), _members))
define(record_at, lambda address, layout: RecordType(layout.instance_class), lambda *lowered: lowered[-1][0])


@lower_getattr_generic(RecordType)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, record: Any, address: Any, name: str) -> Any:
    field, kind = record.fields[name], record.kind_of(name)
    start = builder.add(address, WORD(8 * field.start))
    if field.kind is np.ndarray:
        shape = types.UniTuple(types.int64, 1)
        array_at = context.get_function(ints_at, templates.signature(kind, types.int64, shape))
        return array_at(builder, [start, context.make_tuple(builder, shape, [WORD(field.length)])])
    word = builder.xor(builder.load(builder.inttoptr(start, WORD.as_pointer())), WORD(field.first))
    if field.kind is float:
        return builder.bitcast(word, ir.DoubleType())
    return context.cast(builder, word, types.int64, kind)


@lower_setattr_generic(RecordType)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    record, given = signature.args
    field, kind = record.fields[name], record.kind_of(name)
    if field.kind is np.ndarray:
        raise TypeError("it replaces an array in its memory")
    value = context.cast(builder, args[1], given, kind)
    word = (
        builder.bitcast(value, WORD)
        if field.kind is float
        else context.cast(builder, value, kind, types.int64)
    )
    start = builder.inttoptr(builder.add(args[0], WORD(8 * field.start)), WORD.as_pointer())
    builder.store(builder.xor(word, WORD(field.first)), start)
