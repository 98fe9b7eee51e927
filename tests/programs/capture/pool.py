"""pool.py HIP: fills device memory in workers of each kind, before the parent uses the GPU."""

import ctypes
import multiprocessing
import sys
from typing import Any


def fill(library: str, size: int) -> None:
    hip, memory = ctypes.CDLL(library), ctypes.c_void_p()
    assert hip.hipMalloc(ctypes.byref(memory), ctypes.c_size_t(size)) == 0
    assert hip.hipMemset(memory, 1, ctypes.c_size_t(size)) == 0
    assert hip.hipDeviceSynchronize() == 0


if __name__ == "__main__":
    for size, method in enumerate(["fork", "spawn", "forkserver"], 1):
        context: Any = multiprocessing.get_context(method)
        worker = context.Process(target=fill, args=(sys.argv[1], size << 10))
        worker.start()
        worker.join()
        assert worker.exitcode == 0
    fill(sys.argv[1], 4 << 10)
