"""A limit on the depth of compiled recursion, which would otherwise overflow the stack and end the process.

Each call that a function makes to itself goes through a wrapper that counts the depth, for its own thread.
Past the limit it fails as an exception does, and the trial is played again in Python to find the line.
"""

import ctypes
import re
from functools import cache
from typing import Any

from llvmlite import binding

DEEPEST = 2000  # twice Python's own limit
DEPTH = "cardsim_recursion_depth"
_FAILED = -1  # numba's status for an exception that needs no description

_DECLARATIONS = f"""
@{DEPTH} = external global i8
declare i64 @PyThread_tss_get(i8*)
declare i32 @PyThread_tss_set(i8*, i64)
"""
_WRAPPER = f"""
define internal i32 @"{{name}}.counted"({{arguments}}) noinline {{{{
  %depth = call i64 @PyThread_tss_get(i8* @{DEPTH})
  %is_too_deep = icmp sgt i64 %depth, {DEEPEST}
  br i1 %is_too_deep, label %fail, label %go_on
fail:
  ret i32 {_FAILED}
go_on:
  %deeper = add i64 %depth, 1
  call i32 @PyThread_tss_set(i8* @{DEPTH}, i64 %deeper)
  %status = call i32 @"{{name}}"({{arguments}})
  call i32 @PyThread_tss_set(i8* @{DEPTH}, i64 %depth)
  ret i32 %status
}}}}
"""


def limited(module: Any) -> Any:
    """An unoptimised LLVM module, with every function that calls itself held to `DEEPEST` calls."""
    text, wrappers = "", []
    for function in (each for each in module.functions if not each.is_declaration):
        itself = rf'(call i32 )@"?{re.escape(function.name)}"?\('
        if re.search(itself, str(function)):
            text = re.sub(itself, rf'\1@"{function.name}.counted"(', text or str(module))
            arguments = ", ".join(f"{each.type} %a{index}" for index, each in enumerate(function.arguments))
            wrappers.append(_WRAPPER.format(name=function.name, arguments=arguments))
    return binding.parse_assembly("".join([text, _DECLARATIONS, *wrappers])) if wrappers else module


@cache
def provide() -> None:
    """Make the threads' counter, and put it where machine code can find it."""
    python = ctypes.PyDLL("python", handle=ctypes.pythonapi._handle)  # our own copy, whose types we may set
    python.PyThread_tss_alloc.restype = ctypes.c_void_p
    key = python.PyThread_tss_alloc()
    python.PyThread_tss_create(ctypes.c_void_p(key))
    binding.add_symbol(DEPTH, key)
    for name in ("PyThread_tss_get", "PyThread_tss_set"):
        binding.add_symbol(name, ctypes.cast(python[name], ctypes.c_void_p).value)
