"""The checkout, and what every package says about it."""

from __future__ import annotations

import os
import re
import subprocess
import time
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
SUMMARY = "Tracer for AMD GPU programs, compatible with ROCm's tracing libraries"
DESCRIPTION = """\
wavetap records a HIP or HSA program's kernels, copies, calls and roctx ranges,
exports them, and says where the time went. Its builds of rocprofiler-sdk,
roctx and roctracer stay in a folder of their own, and replace no file of ROCm.
"""


class PackageError(Exception):
    """Why no package can be made, in words for the user."""


def version() -> str:
    found = re.search(r'^version = "(.+)"$', read_text("Cargo.toml"), re.MULTILINE)
    if not found:
        raise PackageError("Cargo.toml has no version")
    return found[1]


def read_text(path: str) -> str:
    return (REPO / path).read_text(encoding="utf-8")


def timestamp() -> int:
    """The time of every file in a package. A zip file cannot say less than 1980."""
    given = os.environ.get("SOURCE_DATE_EPOCH") or str(int(time.time()))
    if not given.isdecimal():
        raise PackageError(f"SOURCE_DATE_EPOCH: '{given}' is not a number of seconds")
    return max(int(given), 315532800)


def output_of(*command: str | Path, **variables: str) -> str:
    """Runs a command in the checkout. Its complaints go to our standard error."""
    environment = {**os.environ, "LC_ALL": "C", **variables}
    try:
        done = subprocess.run(
            command, cwd=REPO, env=environment, stdout=subprocess.PIPE, check=False
        )
    except OSError as error:
        raise PackageError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise PackageError(f"{command[0]} failed with status {done.returncode}")
    return os.fsdecode(done.stdout)
