"""What compiled code needs in order to make lists and arrays, without the time that importing numba takes."""

import re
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


# numba's lists start with no room, and are moved as they grow. These start with room for a hand of cards.
_ROOMY_LISTS = """
declare i8* @NRT_MemInfo_new_varsize_dtor_plain(i64, i8*)
declare i8* @NRT_MemInfo_varsize_realloc_plain(i8*, i64)

define i8* @NRT_MemInfo_new_varsize_dtor(i64 %size, i8* %dtor) {
  %is_small = icmp ult i64 %size, 160
  %room = select i1 %is_small, i64 160, i64 %size
  %info = call i8* @NRT_MemInfo_new_varsize_dtor_plain(i64 %room, i8* %dtor)
  ret i8* %info
}

define i8* @NRT_MemInfo_varsize_realloc(i8* %info, i64 %size) {
  %fields = bitcast i8* %info to i64*
  %place = getelementptr i64, i64* %fields, i64 4
  %room = load i64, i64* %place
  %fits = icmp ule i64 %size, %room
  br i1 %fits, label %stay, label %move
stay:
  %data = call i8* @NRT_MemInfo_data_fast(i8* %info)
  ret i8* %data
move:
  %moved = call i8* @NRT_MemInfo_varsize_realloc_plain(i8* %info, i64 %size)
  ret i8* %moved
}
"""


def link_reference_counts(module: Any) -> None:
    """Give an LLVM module its own copy of the small functions that count references and size lists."""
    names = re.findall(r"define \S+ @(\w+)", _REFERENCE_COUNTS + _ROOMY_LISTS)
    if any(function.name in names for function in module.functions):
        counts = binding.parse_assembly(_REFERENCE_COUNTS + _ROOMY_LISTS)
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
        binding.add_symbol(f"NRT_{name}_plain", address)
