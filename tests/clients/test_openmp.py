"""LLVM's OpenMP runtime drives HSA by itself, and a tool gets each of its dispatches."""

import os
import struct
from collections import Counter
from functools import partial

import truth
from harness import HERE, REPO, SCRIPTS, search_path, succeed
from truth import Span, require_equal


def tests(client):
    for runtime in ("5.2", "6.3", "7"):
        yield (
            f"every dispatch is traced on ROCm {runtime}",
            partial(every_dispatch_is_traced, client, runtime),
        )


def library_path(client):
    usr = client.folder / "root/usr"
    return search_path(
        usr / "lib/llvm-19/lib", usr / "lib/x86_64-linux-gnu", client.stage / "lib"
    )


def build(client, folder):
    """Builds the program, and the recording tool of the tracer's tests, once."""
    program, tool = client.scratch / "offload", client.scratch / "librecorder.so"
    llvm = client.folder / "root/usr/lib/llvm-19"
    if not program.exists():
        # Without ROCm's device libraries, LLVM 19 links this only at -O2 and above.
        flags = ["-O2", "-fopenmp", "--offload-arch=gfx90a", "-nogpulib"]
        sources = [HERE / "offload.c", llvm / "lib/libomptarget.devicertl.a"]
        variables = {
            "LD_LIBRARY_PATH": library_path(client),
            "PATH": search_path(llvm / "bin", *os.get_exec_path()),
        }
        succeed(
            folder, [llvm / "bin/clang", *flags, *sources, "-o", program], variables
        )
    if not tool.exists():
        flags = [
            f"-I{client.stage}/include",
            f"-L{client.stage}/lib",
            "-lrocprofiler-sdk",
        ]
        source = REPO / "tests/programs/tracer/recorder.c"
        succeed(folder, [SCRIPTS / "rocm-cc", "5.2", tool, source, *flags], {})
    return program, tool


def events(folder, name):
    lines = [line.split() for line in (folder / "events.log").read_text().splitlines()]
    return [
        dict(word.split("=", 1) for word in words[1:])
        for words in lines
        if words[0] == name
    ]


def recorded(folder):
    gpus = {int(gpu["agent"]): int(gpu["number"]) for gpu in events(folder, "gpu")}
    names = {
        int(symbol["id"]): symbol["name"].removesuffix(".kd")
        for symbol in events(folder, "symbol")
    }
    rows = struct.iter_unpack(
        "8x2Q32x2Q24x", (folder / "recorder.records").read_bytes()
    )
    return [
        Span(gpus[agent], names[kernel], start, end)
        for kernel, agent, start, end in rows
    ]


def every_dispatch_is_traced(client, runtime, folder):
    program, tool = build(client, folder)
    variables = {
        "LD_LIBRARY_PATH": library_path(client),
        "OMP_TARGET_OFFLOAD": "mandatory",
        "recorder_OPTIONS": "final_flush",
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

    # ROCr's own kernels, with which it loads code, have no name and no queue that a tool can see.
    ran = [span for span in truth.read(folder) if span.name]
    regions = Counter((span.gpu, span.name.split("_")[-2]) for span in ran)
    wanted = {
        (gpu, name): n
        for gpu in (0, 1)
        for name, n in [("fill", 50), ("scale", 40), ("shift", 10)]
    }
    require_equal("the regions that ran", regions, wanted)
    truth.require_same_timeline(recorded(folder), ran)
