"""Runs Triton kernels on two GPUs under Proton, and leaves its profiles in the current folder.

Proton must show every kernel but `unprofiled`: the session `tree` in tree.hatchet, and the
later session `trace` in trace.chrome_trace.
"""

import argparse
import ctypes
import importlib
import sys

from answers import require_close

COUNT = 4 * 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", choices=["rocprofiler", "roctracer"])
    parser.add_argument(
        "first", choices=["proton", "hip"], help="which of them starts first"
    )
    parser.add_argument("roctx", help="the library that marks ranges")
    args = parser.parse_args()

    import triton
    from hip_driver import Array, Driver, Hip
    from triton_kernels import fill, scale, unprofiled

    if args.first == "proton":
        importlib.import_module("triton.profiler")

    hip = Hip()
    roctx = ctypes.CDLL(args.roctx)
    driver = Driver(hip)
    triton.runtime.driver.set_active(driver)
    arrays = []
    for gpu in (1, 0):
        driver.set_current_device(gpu)
        arrays.insert(0, Array(hip, "float32", range(COUNT)))
        # So a queue and a loaded kernel exist before any session.
        unprofiled[(1,)](arrays[0])
        fill.warmup(arrays[0], 1.0, grid=(1,))._init_handles()
        hip.call("hipDeviceSynchronize")

    assert ("triton._C.libproton" in sys.modules) == (args.first == "proton")
    proton = importlib.import_module("triton.profiler")

    session = proton.start("tree", backend=args.backend)
    with proton.scope("step"):
        for _ in range(100):
            fill[(4,)](arrays[0], 1.0)
        roctx.roctxRangePushA(b"outer")
        scale[(4,)](arrays[0], 2.0)
        roctx.roctxRangePushA(b"inner")
        for _ in range(3):
            scale[(4,)](arrays[0], 2.0)
        roctx.roctxRangePop()
        roctx.roctxRangePop()
    proton.deactivate(session)
    unprofiled[(1,)](arrays[0])
    hip.call("hipDeviceSynchronize")
    proton.activate(session)
    driver.set_current_device(1)
    with proton.scope("second gpu"):
        for _ in range(7):
            scale[(4,)](arrays[1], 2.0)
    proton.finalize()

    require_close("GPU 1's array", arrays[1].read(), [n << 7 for n in range(COUNT)])
    driver.set_current_device(0)
    require_close("GPU 0's array", arrays[0].read(), [0] + [16] * (COUNT - 1))
    unprofiled[(1,)](arrays[0])
    streams = [hip.create("hipStreamCreate") for _ in range(2)]
    proton.start("trace", backend=args.backend, data="trace")
    for _ in range(10):
        for stream, kernel in zip(streams, (fill, scale)):
            driver.stream = stream
            kernel[(4,)](arrays[0], 3.0)
    proton.finalize()


if __name__ == "__main__":
    main()
