"""What the virtual GPU really ran, and the comparison of a client's timeline with it."""

import csv
import statistics
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import Failure

# The longest that the device takes over a clock sample, which bounds the error of any time.
CLOCK_SAMPLE_NS = 10_000


@dataclass(frozen=True, order=True)
class Span:
    """A kernel or a copy. Times are in nanoseconds."""

    gpu: int
    name: str
    start: int
    end: int

    @classmethod
    def of_trace_event(cls, event: Mapping[str, Any]) -> "Span":
        """From Chrome's trace format, which counts microseconds, for a run on GPU 0."""
        start, end = event["ts"] * 1000, (event["ts"] + event["dur"]) * 1000
        return cls(0, event["name"].removesuffix(".kd"), round(start), round(end))


def read(folder: Path, kind: str) -> list[Span]:
    """The rows of one kind in the folder's truth.csv, in the order of their starts, without `.kd`."""
    with (folder / "truth.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == kind]
    spans = [
        Span(
            int(row["gpu"]),
            row["name"].removesuffix(".kd"),
            int(row["start_ns"]),
            int(row["end_ns"]),
        )
        for row in rows
    ]
    return sorted(spans, key=lambda span: span.start)


def kernels(folder: Path) -> list[Span]:
    """The dispatches, but for ROCr's own, which have no name and no queue that a tool can see."""
    return [span for span in read(folder, "dispatch") if span.name]


def require_equal(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure(f"{what}:\n  found  {found}\n  wanted {wanted}")


def require_same_timeline(
    found: list[Span], true: list[Span], *, own_origin: bool = False
) -> None:
    """Requires one span for each true one, with its GPU, name and times.

    With `own_origin`, the client counts time from a moment of its own choice.
    """
    counts = [
        Counter((span.gpu, span.name) for span in spans) for spans in (found, true)
    ]
    require_equal("counts by GPU and name", *counts)
    pairs = list(zip(sorted(found), sorted(true), strict=True))
    if not pairs:
        raise Failure("nothing ran on the GPU")
    origin, bound = 0, CLOCK_SAMPLE_NS
    if own_origin:
        # The estimate of the origin has an error of its own.
        origin, bound = (
            statistics.median_low(a.start - b.start for a, b in pairs),
            2 * bound,
        )
    for span, row in pairs:
        error = max(
            abs(span.start - origin - row.start), abs(span.end - origin - row.end)
        )
        if error > bound:
            raise Failure(
                f"{error} ns off, counting from {origin}:\n  found  {span}\n  wanted {row}"
            )
