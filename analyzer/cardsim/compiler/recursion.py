"""A limit on the depth of compiled recursion, which would otherwise overflow the stack and end the process.

Each call that a function makes to itself goes through a wrapper that counts the depth, for its own thread.
Past the limit it fails as an exception does, and the trial is played again in Python to find the line.
"""

import re
from typing import Any

from llvmlite import binding

from cardsim.compiler.allocation import BLOCK, KEY
from cardsim.compiler.linking import FAILED

DEEPEST = 2000  # twice Python's own limit
COUNTED = ".counted"  # ends the name of a wrapper

_WRAPPER = f"""
define internal i32 @"{{name}}{COUNTED}"({{arguments}}) noinline {{{{
  %block = call %Block* @PyThread_tss_get(i8* @{KEY})
  %depth.at = getelementptr %Block, %Block* %block, i32 0, i32 3
  %depth = load i64, i64* %depth.at
  %is_too_deep = icmp sgt i64 %depth, {DEEPEST}
  br i1 %is_too_deep, label %fail, label %go_on
fail:
  ret i32 {FAILED}
go_on:
  %deeper = add i64 %depth, 1
  store i64 %deeper, i64* %depth.at
  %status = call i32 @"{{name}}"({{arguments}})
  store i64 %depth, i64* %depth.at
  ret i32 %status
}}}}
"""


def limited(module: Any) -> Any:
    """An unoptimised LLVM module, with every function that calls itself held to `DEEPEST` calls."""
    text, wrappers = "", []
    for function in (each for each in module.functions if not each.is_declaration):
        itself = rf'(call i32 )@"?{re.escape(function.name)}"?\('
        if re.search(itself, str(function)):
            text = re.sub(itself, rf'\1@"{function.name}{COUNTED}"(', text or str(module))
            arguments = ", ".join(f"{each.type} %a{index}" for index, each in enumerate(function.arguments))
            wrappers.append(_WRAPPER.format(name=function.name, arguments=arguments))
    return binding.parse_assembly("".join([text, BLOCK, *wrappers])) if wrappers else module
