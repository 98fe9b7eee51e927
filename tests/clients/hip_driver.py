"""Lets Triton compile and launch without PyTorch, which it needs only for devices and memory.

The compiler, the loader and the launcher stay Triton's own.
"""

import ctypes
import os

from triton.backends.amd.driver import HIPDriver, HIPLauncher, HIPUtils

HOST_TO_DEVICE = 1


class Hip:
    """The HIP runtime, loaded locally as Python extensions load it. A failed call raises."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL(os.environ["TRITON_LIBHIP_PATH"])

    def call(self, name: str, *args: object) -> None:
        status = getattr(self._library, name)(*args)
        if status:
            raise RuntimeError(f"{name} returned {status}")

    def create(self, name: str, *args: object) -> int:
        """Calls a function whose first argument receives a handle, and returns that."""
        handle = ctypes.c_void_p()
        self.call(name, ctypes.byref(handle), *args)
        return handle.value or 0


class Floats:
    """An array on the current GPU, with the two members that Triton reads of a tensor."""

    dtype = "float32"

    def __init__(self, hip: Hip, count: int) -> None:
        zeros = (ctypes.c_float * count)()
        size = ctypes.c_size_t(ctypes.sizeof(zeros))
        self._address = hip.create("hipMalloc", size)
        hip.call(
            "hipMemcpy", ctypes.c_void_p(self._address), zeros, size, HOST_TO_DEVICE
        )

    def data_ptr(self) -> int:
        return self._address


class Driver(HIPDriver):
    """Triton's HIP driver. Kernels go to `stream`, on the current GPU."""

    def __init__(self, hip: Hip) -> None:
        # The base class's constructor imports PyTorch.
        self.utils = HIPUtils()
        self.launcher_cls = HIPLauncher
        self.stream = 0
        self._hip = hip

    def get_current_device(self) -> int:
        device = ctypes.c_int()
        self._hip.call("hipGetDevice", ctypes.byref(device))
        return device.value

    def set_current_device(self, device: int) -> None:
        self._hip.call("hipSetDevice", device)

    def get_current_stream(self, device: int) -> int:
        return self.stream
