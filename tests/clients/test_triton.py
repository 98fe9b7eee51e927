"""Triton's kernels for gfx90a give right answers."""

from functools import partial

import traced
from harness import rocm


def tests(client):
    # One runtime gets kernels with buffer instructions, and the other those with global ones.
    for runtime, buffers in [("7", "1"), ("6.3", "0")]:
        variables = {
            "TRITON_CACHE_DIR": client.scratch / "triton",
            "TRITON_LIBHIP_PATH": rocm(runtime) / "lib/libamdhip64.so",
            "AMDGCN_USE_BUFFER_OPS": buffers,
        }
        yield (
            f"computes rightly on ROCm {runtime}, with a true trace",
            partial(kernels_are_right, client, runtime, variables),
        )


def kernels_are_right(client, runtime, variables, folder):
    traced.run(client, folder, runtime, ["triton_program.py"], variables)
