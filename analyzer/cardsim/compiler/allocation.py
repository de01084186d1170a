"""What compiled code needs in order to make lists and arrays, without the time that importing numba takes."""

import sys
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

from llvmlite import binding

_ALLOCATOR = "numba.core.runtime._nrt_python"

# numba compiles its own when it is imported, and they are atomic. What a trial makes stays on its thread.
_REFERENCE_COUNTS = """
declare void @NRT_MemInfo_call_dtor(i8*)

define void @NRT_incref(i8* %info) {
  %is_null = icmp eq i8* %info, null
  br i1 %is_null, label %done, label %count
count:
  %place = bitcast i8* %info to i64*
  %before = load i64, i64* %place
  %after = add i64 %before, 1
  store i64 %after, i64* %place
  br label %done
done:
  ret void
}

define void @NRT_decref(i8* %info) {
  %is_null = icmp eq i8* %info, null
  br i1 %is_null, label %done, label %count
count:
  %place = bitcast i8* %info to i64*
  %before = load i64, i64* %place
  %after = sub i64 %before, 1
  store i64 %after, i64* %place
  %is_last = icmp eq i64 %after, 0
  br i1 %is_last, label %free, label %done
free:
  call void @NRT_MemInfo_call_dtor(i8* %info)
  br label %done
done:
  ret void
}

define i8* @NRT_MemInfo_data_fast(i8* %info) {
  %fields = bitcast i8* %info to i8**
  %place = getelementptr i8*, i8** %fields, i64 3
  %data = load i8*, i8** %place
  ret i8* %data
}
"""


def link_reference_counts(module: Any) -> None:
    """Give an LLVM module its own copy of the small functions that count references."""
    names = ("NRT_incref", "NRT_decref", "NRT_MemInfo_data_fast")
    if any(function.name in names for function in module.functions):
        counts = binding.parse_assembly(_REFERENCE_COUNTS)
        counts.triple, counts.data_layout = module.triple, module.data_layout
        module.link_in(counts)
        for name in names:
            module.get_function(name).linkage = "internal"


@cache
def provide() -> None:
    """Load numba's allocator, which is a library of its own, and put it where machine code can find it."""
    if _ALLOCATOR not in sys.modules:
        numba = find_spec("numba")
        assert numba and numba.origin
        spec = PathFinder.find_spec(_ALLOCATOR, [str(Path(numba.origin).parent / "core" / "runtime")])
        assert spec
        sys.modules[_ALLOCATOR] = module_from_spec(spec)  # numba will find it there, and not load it again
    for name, address in sys.modules[_ALLOCATOR].c_helpers.items():
        binding.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)
