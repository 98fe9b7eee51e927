"""tinygrad's HIP back end trains a network as its CPU back end does, and is traced completely."""

import json
import sys
from functools import partial

import traced
from answers import require_close
from harness import HERE, rocm, succeed

PROGRAM = "tinygrad_program.py"


def tests(client):
    for runtime in ("6.3", "7"):
        test = partial(training_follows_the_cpu, client, runtime)
        yield f"trains to the CPU's loss on ROCm {runtime}, with a true trace", test


def losses(folder, device):
    return json.loads((folder / "losses.json").read_text())[device]


def losses_on_the_cpu(client):
    folder = client.scratch / "cpu"
    if not (folder / "losses.json").exists():
        folder.mkdir(exist_ok=True)
        variables = {"DEV": "CPU", "CC": rocm("5.2") / "bin/clang", "CACHELEVEL": "0"}
        command = [sys.executable, HERE / PROGRAM]
        succeed(folder, command, {**client.python_variables(), **variables})
    return losses(folder, "CPU")


def training_follows_the_cpu(client, runtime, folder):
    wanted = losses_on_the_cpu(client)
    assert wanted[-1] < wanted[0] / 2, f"the network learns nothing: {wanted}"

    variables = {"DEV": "HIP", "ROCM_PATH": rocm(runtime), "CACHELEVEL": "0"}
    if runtime == "7":
        # Debian's package has no link without a version.
        comgr = rocm(runtime) / "lib/libamd_comgr.so.3"
        variables |= {"COMGR_PATH": comgr, "COMGR_3_PATH": comgr}
    traced.run(client, folder, runtime, [PROGRAM], variables)
    require_close("the loss at each step", losses(folder, "HIP"), wanted, 1e-5)
