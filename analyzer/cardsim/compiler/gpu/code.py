"""A kernel's code for a GPU, from the drafts in the cache. Making it needs no GPU, driver or toolkit."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from llvmlite import binding

from cardsim.compiler import linking, machine, selection
from cardsim.compiler.gpu import NotOnGpuError
from cardsim.compiler.gpu.entry import BLOCK_THREADS, ENTRY, LIST_BYTES, THREAD, THREADS, Roles, entry
from cardsim.compiler.gpu.fitting import fitted, refuse_unfit
from cardsim.compiler.machine import Compiled
from cardsim.compiler.specialise import BODY, Layout, NoDraftError, linked

MOST_OWN_BYTES = 1 << 17  # of one thread. A driver sets this much aside for every thread that can run at once


class Target(NamedTuple):
    """What the code is made for."""

    name: str
    machine: Callable[[], Any]
    convention: str  # by which the entry is called
    threads: str  # LLVM code that defines `THREAD` and `THREADS`
    emit: Callable[[Any, Any], bytes]  # from the machine and a module


def _nvptx() -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    return binding.Target.from_triple("nvptx64-nvidia-cuda").create_target_machine("sm_75", opt=3)


_PTX_THREADS = f"""
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()

define i64 @{THREAD}() alwaysinline {{
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %within = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %before = mul i32 %block, {BLOCK_THREADS}
  %thread = add i32 %before, %within
  %wide = zext i32 %thread to i64
  ret i64 %wide
}}
define i64 @{THREADS}() alwaysinline {{
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %threads = mul i32 %blocks, {BLOCK_THREADS}
  %wide = zext i32 %threads to i64
  ret i64 %wide
}}"""

# The driver compiles this for its own GPU. LLVM marks every sum and product as rounded, so none is fused.
PTX = Target(
    "sm_75", _nvptx, "ptx_kernel", _PTX_THREADS, lambda gpu, module: gpu.emit_assembly(module).encode()
)


def ordinals(answers: linking.Named) -> dict[str, int]:
    """What each answer is known by on a GPU, where it has no address."""
    return {symbol: n for n, symbol in enumerate(sorted(set[str]().union(*answers.values())), 1)}


def _roles(module: Any, layout: Layout, summed: Collection[int]) -> Roles:
    """A region is shared if it is marked read-only, or if LLVM has found that nothing writes to it."""
    _, *regions = module.get_function(BODY).arguments
    shared = {n for n, each in enumerate(regions) if {b"readonly", b"readnone"} & set(each.attributes)}
    copied = sorted(set(range(len(regions))) - shared - {*layout.read_only, *summed})
    roles = Roles(copied, sorted(summed), "PyThread_tss_get" in linking.needs_of(module))
    size = sum(layout.sizes[each] for each in (*copied, *summed)) + (LIST_BYTES if roles.has_block else 0)
    if size > MOST_OWN_BYTES:
        raise NotOnGpuError(f"each thread would need {size >> 10:,} KB, and may have {MOST_OWN_BYTES >> 10}")
    return roles


def _build(target: Target, general: str, layout: Layout, summed: Collection[int], answers: Any) -> Compiled:
    try:
        module = fitted(linked(general, layout, answers, ordinals(answers)))
    except NoDraftError:
        raise NotOnGpuError(
            "its code is not in the cache, which cannot be written or does not keep code with large arrays"
        ) from None
    gpu = target.machine()
    module.triple, module.data_layout = gpu.triple, str(gpu.target_data)
    linking.define_selection(module, selection.by_halving())
    linking.hide_all_but(module, BODY)
    for level in (1, 2):  # only the second may find which regions are never written
        linking.optimise(module, level, gpu, vectors=False)
    for text in entry(layout, _roles(module, layout, summed), target.convention), target.threads:
        linking.link_text(module, text)
    linking.hide_all_but(module, ENTRY)
    for level in (1, 3):
        linking.optimise(module, level, gpu, vectors=False)
    refuse_unfit(module)
    return Compiled(target.emit(gpu, module), [])


def code_for(
    target: Target, general: str, layout: Layout, summed: Collection[int], answers: linking.Named
) -> bytes:
    """The code of a kernel with this symbol, for one layout of its arguments and these answers."""
    symbol = f"gpu_{layout.fingerprint(target.name, general, sorted(summed), answers)}"
    return machine.obtain(symbol, lambda _: _build(target, general, layout, summed, answers)).code
