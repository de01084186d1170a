"""An NVIDIA GPU, through its driver. Nothing loads that until a `Gpu` is asked for."""

import threading
import weakref
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.gpu import NotOnGpuError
from cardsim.compiler.gpu.code import PTX
from cardsim.compiler.gpu.entry import BLOCK_THREADS, ENTRY

BLOCKS_A_PROCESSOR = 16  # as many as one can hold, so that it has work while some wait for memory


class Memory:
    """Bytes on a GPU, which are freed with this."""

    def __init__(self, gpu: "Gpu", size: int) -> None:
        self.size, self.address = size, int(gpu.call("cuMemAlloc", max(size, 1)))
        weakref.finalize(self, gpu.free, self.address).atexit = False


class Gpu:
    """The first GPU that the driver lists. `CUDA_VISIBLE_DEVICES` chooses another."""

    target = PTX

    def __init__(self) -> None:
        try:
            self._driver = import_module("cuda.bindings.driver")
        except ImportError:
            raise NotOnGpuError(
                "it needs NVIDIA's bindings, which come with the extra cardsim[gpu]."
                " In a copy of cardsim's source, run: pip install '.[gpu]'"
            ) from None
        try:
            self._checked("cuInit", 0)
        except RuntimeError:  # the bindings found no library
            raise NotOnGpuError("this machine has no NVIDIA driver") from None
        device = self._checked("cuDeviceGet", 0)
        self.name: str = self._checked("cuDeviceGetName", 128, device).partition(b"\0")[0].decode()
        processors = self._driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
        self.most_blocks: int = BLOCKS_A_PROCESSOR * self._checked("cuDeviceGetAttribute", processors, device)
        self._context = self._checked("cuDevicePrimaryCtxRetain", device)
        self.turn = threading.RLock()  # hold it while using `scratch`
        self._scratch: dict[str, Memory] = {}
        self._functions: dict[bytes, Any] = {}

    def _checked(self, name: str, *args: Any) -> Any:
        status, *results = getattr(self._driver, name)(*args)
        if status:
            said = self._driver.cuGetErrorString(status)[1] or b"unknown error"
            raise NotOnGpuError(f"the driver says '{said.decode()}' (from {name})")
        return results[0] if results else None

    def call(self, name: str, *args: Any) -> Any:
        """One of the driver's functions, from any thread."""
        self._checked("cuCtxSetCurrent", self._context)
        return self._checked(name, *args)

    def free(self, address: int) -> None:
        """Give memory back. If that fails, whatever uses the GPU next will say why."""
        self._driver.cuCtxSetCurrent(self._context)
        self._driver.cuMemFree(address)

    def scratch(self, name: str, size: int) -> int:
        """The address of some bytes that are used again for each job of this name."""
        if name not in self._scratch or self._scratch[name].size < size:
            self._scratch.pop(name, None)  # first, so that there need not be room for both
            self._scratch[name] = Memory(self, size)
        return self._scratch[name].address

    def write(self, address: int, array: NDArray[Any]) -> None:
        """Copy a contiguous array to the GPU."""
        if array.size:
            self.call("cuMemcpyHtoD", address, array.ctypes.data, array.nbytes)

    def read(self, address: int, words: int) -> NDArray[np.int64]:
        """Copy some words from the GPU."""
        array = np.empty(words, np.int64)
        if words:
            self.call("cuMemcpyDtoH", array.ctypes.data, address, array.nbytes)
        return array

    def function(self, code: bytes) -> Any:
        """The entry of some code, which the driver compiles for this GPU and keeps."""
        if code not in self._functions:
            module = self.call("cuModuleLoadData", code + b"\0")
            self._functions[code] = self.call("cuModuleGetFunction", module, ENTRY.encode())
        return self._functions[code]

    def launch(self, function: Any, count: int, parameters: list[int]) -> None:
        """Run an entry on enough threads for so many indexes, and wait for it."""
        blocks = min(-(-count // BLOCK_THREADS), self.most_blocks)
        words = np.array(parameters, np.int64)
        addresses = words.ctypes.data + 8 * np.arange(len(words), dtype=np.int64)
        self.call(
            "cuLaunchKernel", function, blocks, 1, 1, BLOCK_THREADS, 1, 1, 0, 0, addresses.ctypes.data, 0
        )
        self.call("cuCtxSynchronize")


@cache
def the_gpu() -> Gpu:
    """This process's GPU."""
    return Gpu()
