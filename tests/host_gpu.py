"""A stand-in for NVIDIA's driver, which runs the GPU's entry on this processor, one thread after another.

All else is the product's own: the linking, the entry, the launching and the merging.
"""

# ruff: noqa: N802
import ctypes
import sys
from types import SimpleNamespace

import numpy as np
from llvmlite import binding

from cardsim.compiler import linking, machine
from cardsim.compiler.gpu import code, cuda, entry

OK, OUT_OF_MEMORY, NO_DEVICE = 0, 2, 100
SAID = {OUT_OF_MEMORY: b"out of memory", NO_DEVICE: b"no CUDA-capable device is detected"}
POSITION = f"{linking.ADDRESS}.position"  # the thread that is running, and how many there are
_THREADS = f"@{POSITION} = global [2 x i64] zeroinitializer\n" + "".join(
    f"""define i64 @{name}() alwaysinline {{
      %value = load i64, i64* getelementptr ([2 x i64], [2 x i64]* @{POSITION}, i64 0, i64 {place})
      ret i64 %value
    }}"""
    for place, name in enumerate([entry.THREAD, entry.THREADS])
)


def _emit(host, module):
    """The count of its parameters, as a driver finds it in PTX, and then its object file."""
    return b"%d\n" % len(list(module.get_function(entry.ENTRY).arguments)) + host.emit_object(module)


HOST = code.Target("host", machine.target, "", _THREADS, _emit)


class Driver:
    """Its memory begins as rubbish, and nothing may be copied outside what was allocated."""

    CUdevice_attribute = SimpleNamespace(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT=16)

    def __init__(self):
        self.blocks, self.launches, self.room, self.at_start = {}, [], 1 << 30, OK
        self._engines = []

    def _within(self, address, size):
        assert any(start <= address <= start + len(block) - size for start, block in self.blocks.items())
        return address

    def cuInit(self, flags):
        return (self.at_start,)

    def cuGetErrorString(self, status):
        return OK, SAID[status]

    def cuDeviceGet(self, number):
        return OK, number

    def cuDeviceGetName(self, size, device):
        return OK, b"Host".ljust(size, b"\0")

    def cuDeviceGetAttribute(self, attribute, device):
        return OK, 1

    def cuDevicePrimaryCtxRetain(self, device):
        return OK, "context"

    def cuCtxSetCurrent(self, context):
        return (OK,)

    def cuCtxSynchronize(self):
        return (OK,)

    def cuMemAlloc(self, size):
        if size > self.room:
            return OUT_OF_MEMORY, 0
        block = np.full(size, 0xA5, np.uint8)
        self.blocks[block.ctypes.data] = block
        return OK, block.ctypes.data

    def cuMemFree(self, address):
        self.blocks = {start: block for start, block in self.blocks.items() if start != address}
        return (OK,)

    def cuMemcpyHtoD(self, to, source, size):
        ctypes.memmove(self._within(to, size), source, size)
        return (OK,)

    def cuMemcpyDtoH(self, to, source, size):
        ctypes.memmove(to, self._within(source, size), size)
        return (OK,)

    def cuMemsetD8(self, address, value, size):
        ctypes.memset(self._within(address, size), value, size)
        return (OK,)

    def cuModuleLoadData(self, image):
        count, _, text = image[:-1].partition(b"\n")
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine.target())
        engine.add_object_file(binding.ObjectFileRef.from_data(text))
        engine.finalize_object()
        self._engines.append(engine)
        return OK, (engine, int(count))

    def cuModuleGetFunction(self, module, name):
        engine, count = module
        call = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * count)(engine.get_function_address(name.decode()))
        call.position = (ctypes.c_int64 * 2).from_address(engine.get_global_value_address(POSITION))
        return OK, call

    def cuLaunchKernel(self, function, blocks, _y, _z, threads, _ty, _tz, shared, stream, parameters, extra):
        addresses = (ctypes.c_int64 * len(function.argtypes)).from_address(parameters)
        values = [ctypes.c_int64.from_address(each).value for each in addresses]
        self.launches.append(values[3])
        for thread in reversed(range(blocks * threads)):  # so that nothing can rely on their order
            function.position[:] = thread, blocks * threads
            function(*values)
        return (OK,)


def install(monkeypatch):
    """Make this the process's GPU, until the test ends."""
    driver = Driver()
    monkeypatch.setitem(sys.modules, "cuda.bindings.driver", driver)
    monkeypatch.setattr(cuda.Gpu, "target", HOST)
    monkeypatch.setattr(cuda, "BLOCKS_A_PROCESSOR", 1)
    monkeypatch.setattr(cuda, "the_gpu", cuda.cache(cuda.Gpu))
    return driver
