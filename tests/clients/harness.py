"""Installs a client, and runs programs with it on the virtual GPU."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPO = HERE.parent.parent
SCRIPTS = REPO / "scripts"
WATCHDOG_SECONDS = 300
# Any line of wavetap's but the heading of its summary.
WARNING = re.compile(
    r"^wavetap:(?! \S+ kernel dispatch(?:es)? in 1 process$).*", re.MULTILINE
)

# A test gets an empty folder, and fails by raising.
Test = Callable[[Path], None]
Words = Sequence[str | Path]
Variables = Mapping[str, str | Path]


class Failure(Exception):
    """A failure whose message says all, with no need of a traceback."""


def search_path(*folders: str | Path) -> str:
    return ":".join(map(str, folders))


def ask(*command: str | Path) -> str:
    """Runs one of our scripts, with its progress shown, and returns what it prints."""
    variables = {**os.environ, "PYTHON": sys.executable}
    done = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, env=variables, check=False
    )
    if done.returncode:
        raise Failure(
            f"{shlex.join(map(str, command))} ended with status {done.returncode}"
        )
    return done.stdout.strip()


def rocm(runtime: str) -> Path:
    return Path(ask(SCRIPTS / "get-rocm", runtime))


def stage() -> Path:
    """The install under test."""
    if given := os.environ.get("WAVETAP_STAGE"):
        if not Path(given, "bin/wavetap").is_file():
            raise Failure(f"WAVETAP_STAGE is {given}, which has no bin/wavetap")
        return Path(given).resolve()
    prefix = REPO / os.environ.get("CARGO_TARGET_DIR", "target") / "stage"
    ask(SCRIPTS / "install", prefix)
    return prefix


def succeed(folder: Path, command: Words, variables: Variables) -> str:
    """Runs a command in `folder` under a watchdog, and returns its output and errors together."""
    words = [
        "env",
        *(f"{name}={value}" for name, value in variables.items()),
        *map(str, command),
    ]
    repeat = f"cd {shlex.quote(str(folder))} && {shlex.join(words)}"
    (folder / "command").write_text(f"{repeat}\n")
    with (folder / "output").open("w") as log:
        process = subprocess.Popen(
            words, cwd=folder, stdout=log, stderr=log, process_group=0
        )
    try:
        problem = (
            f"status {status}" if (status := process.wait(WATCHDOG_SECONDS)) else None
        )
    except subprocess.TimeoutExpired:
        problem = f"no end after {WATCHDOG_SECONDS} s"
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    output = (folder / "output").read_text(errors="replace")
    if problem:
        raise Failure(f"{problem}: {repeat}\n{output[-4000:]}")
    return output


@dataclass(frozen=True)
class Client:
    name: str
    folder: Path
    stage: Path
    # For what its tests share, such as compiled kernels.
    scratch: Path

    @classmethod
    def install(cls, name: str, stage: Path, scratch: Path) -> "Client":
        (scratch / name).mkdir()
        return cls(name, Path(ask(HERE / "install", name)), stage, scratch / name)

    def run(
        self,
        folder: Path,
        runtime: str,
        command: Words,
        variables: Variables,
        flags: Words,
        preload: Sequence[Path] = (),
    ) -> str:
        """Runs a command on a GPU whose clock drifts, set further by the `flags` of `wavetap vgpu`.

        Leaves truth.csv in `folder`. A warning from wavetap fails the run.
        """
        words: list[str | Path] = [SCRIPTS / "with-rocm", runtime]
        for library in preload:
            words += ["--preload", library]
        words += [
            "--",
            self.stage / "bin/wavetap",
            "vgpu",
            "--truth=truth.csv",
            "--drift-ppm=200",
        ]
        output = succeed(folder, [*words, *flags, "--", *command], variables)
        if warnings := WARNING.findall(output):
            raise Failure("\n".join(warnings))
        return output

    @property
    def libraries(self) -> Path:
        """The folder of those that were installed from Debian for this client."""
        return self.folder / "root/usr/lib/x86_64-linux-gnu"

    def python_variables(self) -> Variables:
        """Variables that let Python import the client, and keep its byte code out of the checkout."""
        return {
            "PYTHONPATH": self.folder / "python",
            "PYTHONPYCACHEPREFIX": self.scratch / "pycache",
        }
