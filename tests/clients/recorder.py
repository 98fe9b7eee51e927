"""The SDK tool of the tracer's tests, tests/programs/tracer/recorder.c, and what it writes."""

import struct
from pathlib import Path

from harness import REPO, SCRIPTS, Client, succeed
from truth import Span

# Of a row's twelve numbers: the kernel, the agent, the start and the end.
ROW = struct.Struct("8x2Q32x2Q24x")


def build(client: Client, folder: Path) -> Path:
    """The library to preload, built once for each client."""
    tool = client.scratch / "librecorder.so"
    if not tool.exists():
        source, lib = REPO / "tests/programs/tracer/recorder.c", client.stage / "lib"
        flags = [f"-I{client.stage}/include", f"-L{lib}", "-lrocprofiler-sdk"]
        succeed(folder, [SCRIPTS / "rocm-cc", "5.2", tool, source, *flags], {})
    return tool


def events(folder: Path, name: str) -> list[dict[str, str]]:
    lines = [line.split() for line in (folder / "events.log").read_text().splitlines()]
    return [
        dict(word.split("=", 1) for word in words[1:])
        for words in lines
        if words[0] == name
    ]


def dispatches(folder: Path) -> list[Span]:
    gpus = {int(gpu["agent"]): int(gpu["number"]) for gpu in events(folder, "gpu")}
    names = {
        int(symbol["id"]): symbol["name"].removesuffix(".kd")
        for symbol in events(folder, "symbol")
    }
    rows = ROW.iter_unpack((folder / "recorder.records").read_bytes())
    return [
        Span(gpus[agent], names[kernel], start, end)
        for kernel, agent, start, end in rows
    ]
