"""Triton's Proton shows each kernel of proton_program.py under its scope, with its true time."""

import json
import sys
from functools import partial

import recorder
import truth
from harness import HERE, rocm
from truth import Span, require_equal

# The session `tree`, in the order of launch: path, GPU and count.
TREE = [
    ("step/fill", 0, 100),
    ("step/outer/scale", 0, 1),
    ("step/outer/inner/scale", 0, 3),
    ("second gpu/scale", 1, 7),
]
# The later session `trace` has this many kernels.
IN_TRACE = 20
SDK_ROCTX, OLD_ROCTX = "librocprofiler-sdk-roctx.so.1", "libroctx64.so.4"


def tests(client):
    roctx = SDK_ROCTX if client.name == "proton" else OLD_ROCTX
    for situation, runtime, first, preload, roctx_library in [
        ("before HIP", "7", "proton", None, roctx),
        ("after HIP has started", "7", "hip", None, OLD_ROCTX),
        ("before HIP, with the shim", "7", "proton", "shim", OLD_ROCTX),
        ("after HIP has started, with the shim", "7", "hip", "shim", roctx),
        ("after another tool, which loses nothing", "7", "hip", "tool", roctx),
        ("before HIP", "6.3", "proton", None, OLD_ROCTX),
        ("after HIP has started", "6.3", "hip", None, roctx),
    ]:
        test = partial(
            profiles_are_true, client, runtime, first, preload, roctx_library
        )
        yield f"profiles are true on ROCm {runtime} when loaded {situation}", test


def profiles_are_true(client, runtime, first, preload, roctx, folder):
    lib = client.stage / "lib"
    backend = "rocprofiler" if client.name == "proton" else "roctracer"
    variables = {
        **client.python_variables(),
        "LD_LIBRARY_PATH": lib,
        "TRITON_CACHE_DIR": client.scratch / "triton",
        "TRITON_LIBHIP_PATH": rocm(runtime) / "lib/libamdhip64.so",
        # For these, Triton 3.6 asks PyTorch how large each array is.
        "AMDGCN_USE_BUFFER_OPS": "0",
    }
    libraries = [lib / "libwavetap_hip.so"] if preload == "shim" else []
    if preload == "tool":
        libraries = [recorder.build(client, folder)]
    command = [sys.executable, HERE / "proton_program.py", backend, first, lib / roctx]
    flags = ["--gpus=2", "--kernel-ns=fill=200000", "--kernel-ns=scale=700000"]
    client.run(folder, runtime, command, variables, flags, libraries)

    ran = truth.kernels(folder)
    profiled = [span for span in ran if span.name in ("fill", "scale")]
    check_tree(folder, profiled[:-IN_TRACE])
    check_trace(folder, profiled[-IN_TRACE:])
    if preload == "tool":
        truth.require_same_timeline(recorder.dispatches(folder), ran)


def kernels_below(node, path=()):
    for child in node["children"]:
        here = (*path, child["frame"]["name"])
        if child["metrics"].get("count"):
            yield "/".join(here), child["metrics"]
        yield from kernels_below(child, here)


def check_tree(folder, ran):
    root, devices = json.loads((folder / "tree.hatchet").read_text())
    kernels = dict(kernels_below(root))
    found = [
        (path, int(metrics["device_id"]), metrics["count"])
        for path, metrics in kernels.items()
    ]
    require_equal("paths, GPUs and counts", sorted(found), sorted(TREE))
    require_equal(
        "architectures", {gpu["arch"] for gpu in devices["HIP"].values()}, {"gfx90a"}
    )
    for path, gpu, count in TREE:
        own = [span for span in ran if span.gpu == gpu and path.endswith(span.name)][
            :count
        ]
        ran = [span for span in ran if span not in own]
        require_equal(f"true dispatches of {path}", len(own), count)
        time, true_time = (
            kernels[path]["time (ns)"],
            sum(span.end - span.start for span in own),
        )
        assert abs(time - true_time) <= true_time / 100, (path, time, true_time)
    require_equal("dispatches that the profile lacks", ran, [])


def check_trace(folder, ran):
    # Triton 3.6 writes a document for each stream, one to a line.
    documents = (folder / "trace.chrome_trace").read_text().splitlines()
    events = [event for line in documents for event in json.loads(line)["traceEvents"]]
    kernels = [event for event in events if event.get("cat") == "kernel"]
    spans = [Span.of_trace_event(kernel) for kernel in kernels]
    truth.require_same_timeline(spans, ran, own_origin=True)
    lanes = {(kernel["name"], kernel["tid"]) for kernel in kernels}
    assert len(lanes) == len({lane for _, lane in lanes}) == 2, (
        f"each kernel has its own stream: {lanes}"
    )
