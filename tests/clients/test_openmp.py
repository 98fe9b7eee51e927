"""LLVM's OpenMP runtime drives HSA by itself, and a tool gets each of its dispatches."""

import os
from collections import Counter
from functools import partial

import recorder
import truth
from harness import HERE, search_path, succeed
from truth import require_equal

LAUNCHES_ON_EACH_GPU = {"fill": 50, "scale": 40, "shift": 10}


def tests(client):
    for runtime in ("5.2", "6.3", "7"):
        test = partial(every_dispatch_is_traced, client, runtime)
        yield f"computes rightly, and every dispatch is traced on ROCm {runtime}", test


def library_path(client):
    lib = client.folder / "root/usr/lib"
    return search_path(
        lib / "llvm-19/lib", lib / "x86_64-linux-gnu", client.stage / "lib"
    )


def build(client, folder):
    program, llvm = client.scratch / "offload", client.folder / "root/usr/lib/llvm-19"
    if not program.exists():
        # Without ROCm's device libraries, LLVM 19's linker crashes on this program at -O1.
        flags = ["-O2", "-fopenmp", "--offload-arch=gfx90a", "-nogpulib"]
        sources = [HERE / "offload.c", llvm / "lib/libomptarget.devicertl.a"]
        variables = {
            "LD_LIBRARY_PATH": library_path(client),
            "PATH": search_path(llvm / "bin", *os.get_exec_path()),
        }
        succeed(
            folder, [llvm / "bin/clang", *flags, *sources, "-o", program], variables
        )
    return program


def every_dispatch_is_traced(client, runtime, folder):
    program, tool = build(client, folder), recorder.build(client, folder)
    variables = {
        "LD_LIBRARY_PATH": library_path(client),
        "OMP_TARGET_OFFLOAD": "mandatory",
    }
    output = client.run(
        folder,
        runtime,
        [program],
        variables,
        ["--gpus=2", "--kernel-ns=100000"],
        [tool],
    )
    assert "2 GPUs\n" in output, output

    ran = truth.kernels(folder)
    # A region's kernel is named __omp_offloading_DEVICE_FILE_FUNCTION_LINE.
    regions = Counter((span.gpu, span.name.split("_")[-2]) for span in ran)
    wanted = {
        (gpu, name): count
        for gpu in (0, 1)
        for name, count in LAUNCHES_ON_EACH_GPU.items()
    }
    require_equal("the regions that ran", regions, wanted)
    truth.require_same_timeline(recorder.dispatches(folder), ran)
