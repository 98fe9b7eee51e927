"""Lets Triton compile and launch without PyTorch, which it needs only for devices and memory.

The compiler, the loader and the launcher stay Triton's own.
"""

import ctypes
import os
import struct
from collections.abc import Sequence

from triton.backends.amd.driver import HIPDriver, HIPLauncher, HIPUtils

HOST_TO_DEVICE, DEVICE_TO_HOST = 1, 2
FORMATS = {
    "int8": "b",
    "int32": "i",
    "bfloat16": "H",
    "float16": "e",
    "float32": "f",
    "float64": "d",
}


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


class Array:
    """An array on the current GPU, with the members that Triton reads of a tensor."""

    def __init__(self, hip: Hip, dtype: str, values: Sequence[float]) -> None:
        self.dtype = dtype
        self._hip = hip
        self._format = f"{len(values)}{FORMATS[dtype]}"
        if dtype == "bfloat16":
            values = [struct.unpack("2xH", struct.pack("f", x))[0] for x in values]
        data = struct.pack(self._format, *values)
        self._size = ctypes.c_size_t(len(data))
        self._pointer = ctypes.c_void_p(hip.create("hipMalloc", self._size))
        hip.call("hipMemcpy", self._pointer, data, self._size, HOST_TO_DEVICE)

    def data_ptr(self) -> int:
        return self._pointer.value

    def ptr_range(self) -> int:
        return self._size.value

    def read(self) -> tuple[float, ...]:
        """Waits for the current GPU. A bfloat16 is given as its bits."""
        self._hip.call("hipDeviceSynchronize")
        data = ctypes.create_string_buffer(self._size.value)
        self._hip.call("hipMemcpy", data, self._pointer, self._size, DEVICE_TO_HOST)
        return struct.unpack(self._format, data)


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
