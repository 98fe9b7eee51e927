"""JAX's ROCm plug-in sets up its tracer on the SDK, and its profile of jax_program.py is true.

The plug-in gives up tracing at the first set-up call that fails, and shows a kernel only if it has
also the record of the HIP call that launched it.
"""

import gzip
import json
import sys
from functools import partial

import traced
import truth
from harness import HERE, search_path
from truth import Span, require_equal


def tests(client):
    yield "profiles truly", partial(the_profile_is_true, client, [])
    shim = client.stage / "lib/libwavetap_hip.so"
    yield "profiles truly with the shim", partial(the_profile_is_true, client, [shim])
    yield "agrees with its CPU back end, with a true trace", partial(cpu_agrees, client)


def jax_variables(client):
    return {
        **client.python_variables(),
        "LD_LIBRARY_PATH": search_path(client.stage / "lib", client.libraries),
        "JAX_PLATFORMS": "rocm,cpu",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }


def cpu_agrees(client, folder):
    variables = {
        **jax_variables(client),
        # Tuning runs hundreds of kernels.
        "XLA_FLAGS": "--xla_gpu_autotune_level=0",
        "MIOPEN_USER_DB_PATH": folder,
        "MIOPEN_CUSTOM_CACHE_DIR": folder,
    }
    traced.run(client, folder, "7", ["jax_answers.py"], variables)


def the_profile_is_true(client, preload, folder):
    variables = {
        **jax_variables(client),
        "TF_CPP_MIN_LOG_LEVEL": "0",
        "TF_CPP_VMODULE": "rocm_tracer=1",
    }
    command = [sys.executable, HERE / "jax_program.py"]
    output = client.run(
        folder, "7", command, variables, ["--gpus=1", "--kernel-ns=300000"], preload
    )
    complaints = [
        line
        for line in output.splitlines()
        if line[:1] in "WEF" and " rocm_tracer.cc:" in line
    ]
    require_equal("the tracer's warnings", complaints, [])

    (path,) = folder.glob("profile/plugins/profile/*/*.trace.json.gz")
    events = json.loads(gzip.decompress(path.read_bytes()))["traceEvents"]
    (gpu,) = (
        event["pid"]
        for event in events
        if event.get("args") == {"name": "/device:GPU:0"}
    )
    spans = [
        Span.of_trace_event(event)
        for event in events
        if event.get("ph") == "X" and event["pid"] == gpu
    ]

    kernels = [
        span
        for span in truth.kernels(folder)
        if not span.name.startswith("__amd_rocclr_")
    ]
    require_equal("kernels that ran", len(kernels), 25)
    truth.require_same_timeline(spans, kernels, own_origin=True)
    launches = [
        event for event in events if event.get("name") == "hipModuleLaunchKernel"
    ]
    require_equal("launch calls", len(launches), len(kernels))

    # This JAX draws no copy on the GPU's line, but gives its call the size from the copy's record.
    require_equal("copies, there and back", len(truth.read(folder, "copy")), 2)
    (call,) = (event for event in events if event.get("name") == "hipMemcpyHtoDAsync")
    assert f" size:{4 << 20} " in call["args"]["memcpy_details"], call
