"""Machine code for a function: from the cache if it is there, so that a warm run never imports numba."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding

from cardsim.compiler import allocation
from cardsim.compiler import cache as disk
from cardsim.compiler.dependencies import fingerprint
from cardsim.compiler.waiting import awaited
from cardsim.errors import notes

_NEED_AVX = ("avx", "fma", "f16c", "vaes", "vpclmulqdq", "xop", "evex", "sha512", "sm3", "sm4")
_lock = threading.Lock()


class Compiled(NamedTuple):
    """An object file with one entry point."""

    code: bytes
    needs: list[str]  # the symbols that it expects to find in the process
    returns: str = ""  # the `struct` code of a kernel's result
    keep: bool = True  # false if it holds addresses from this process
    draft: bytes = b""  # its LLVM code before loops were optimised, for specialising


class Loaded(NamedTuple):
    """Code that is ready to call."""

    address: int
    returns: str
    symbol: str


DRAFT = ".draft"  # added to a symbol, for its draft's place in the cache
_loaded: dict[str, Loaded] = {}
_build_seconds: list[float] = []


def seconds_compiling() -> float:
    """How long this process has spent on it so far."""
    return sum(_build_seconds)


@cache
def processor() -> tuple[str, str]:
    """The processor to compile for, and its features. numba's own setting picks another, as tests may."""
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return name, os.environ.get("NUMBA_CPU_FEATURES", "")
    name, features = binding.get_host_cpu_name(), binding.get_host_cpu_features()
    if os.environ.get("NUMBA_ENABLE_AVX", "").strip() == "0" and "avx" in features:
        name = "x86-64"  # the name of a newer processor would bring them back
        features.update({each: False for each in features if each.startswith(_NEED_AVX)})
    return name, features.flatten()


@contextmanager
def keeping_conditional_moves() -> Iterator[None]:
    """LLVM turns some into branches, and with shuffled cards no branch can be predicted.

    The option holds for the whole process, and slows other loops down, so it is put back at once.
    """
    is_x86 = binding.get_process_triple().startswith("x86")
    try:
        if is_x86:
            binding.set_option("cardsim", "-x86-cmov-converter=false")
        yield
    finally:
        if is_x86:
            binding.set_option("cardsim", "-x86-cmov-converter=true")


def target(wide: bool = False) -> Any:
    """LLVM's description of that processor, set up as numba sets it up."""
    name, features = processor()
    features += ",-prefer-256-bit" if wide and "+avx512bw" in features else ""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    kind = binding.Target.from_triple(binding.get_process_triple())
    reloc = "static" if kind.name.startswith("x86") else "pic" if kind.name.startswith("ppc") else "default"
    return kind.create_target_machine(name, features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True)


_engines: list[Any] = []


def _link(symbol: str, compiled: Compiled) -> Loaded:
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target())
    if allocation.KEY in compiled.needs:
        allocation.provide()
    if not all(map(binding.address_of_symbol, compiled.needs)):
        from cardsim.compiler.internals import load_runtime

        load_runtime()
    if missing := [name for name in compiled.needs if not binding.address_of_symbol(name)]:
        raise RuntimeError(f"it needs {missing[0]}, which compiled code cannot reach")
    engine.add_object_file(binding.ObjectFileRef.from_data(compiled.code))
    engine.finalize_object()
    _engines.append(engine)
    return Loaded(engine.get_function_address(symbol), compiled.returns, symbol)


@cache
def _announce() -> None:
    notes.info("Compiling for this machine. The code is kept, so later runs start at once.")


def _on_another_thread(work: Callable[[], Compiled]) -> Compiled:
    """Work on another thread: LLVM is deaf to Ctrl-C for seconds at a time."""
    future: Future[Compiled] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return awaited(future)


def obtain(symbol: str, build: Callable[[str], Compiled], announced: bool = True) -> Compiled:
    """The code of this name, from the cache or else newly built. It is not loaded."""
    if stored := disk.fetch(symbol):
        header, _, code = stored.partition(b"\n")
        return Compiled(code, *json.loads(header))
    if announced:
        _announce()
    began = time.perf_counter()
    compiled = _on_another_thread(lambda: build(symbol))
    _build_seconds.append(time.perf_counter() - began)
    if compiled.keep and compiled.draft:
        disk.store(symbol + DRAFT, compiled.draft)
    if compiled.keep:
        disk.store(symbol, json.dumps([compiled.needs, compiled.returns]).encode() + b"\n" + compiled.code)
    return compiled


def machine_code(function: Any, kinds: object, build: Callable[[str], Compiled]) -> Loaded:
    """The code for a function with arguments of these kinds. `build(symbol)` compiles it if need be."""
    name = "".join(sign for sign in function.__name__ if sign.isascii() and sign.isalnum())
    symbol = (
        f"{name}_{fingerprint(function, kinds, binding.get_process_triple(), processor(), disk.toolchain())}"
    )
    return load(symbol, build)


def load(symbol: str, build: Callable[[str], Compiled], announced: bool = True) -> Loaded:
    """The code of this name: from this process, from the cache, or else newly built."""
    with _lock:
        if symbol not in _loaded:
            _loaded[symbol] = _link(symbol, obtain(symbol, build, announced))
        return _loaded[symbol]


def symbol_at(address: int) -> str | None:
    """The name of the code that was loaded there."""
    return next((each.symbol for each in list(_loaded.values()) if each.address == address), None)
