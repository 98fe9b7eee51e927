"""Runs a client's Python program under `wavetap run`, and compares its trace with the truth."""

import csv
import sys
from pathlib import Path

import truth
from harness import HERE, Client, Variables, Words, succeed
from truth import Span


def run(
    client: Client, folder: Path, runtime: str, program: Words, variables: Variables
) -> None:
    """`program` is a file in this folder and its arguments. Its trace must have every dispatch."""
    wavetap = client.stage / "bin/wavetap"
    script, *arguments = program
    command = [wavetap, "run", "--output=capture", "--", sys.executable, HERE / script]
    variables = {**client.python_variables(), **variables}
    client.run(folder, runtime, [*command, *arguments], variables, ["--gpus=1"])

    export = folder / "export"
    export.mkdir()
    flags = ["--format=csv", "--kernel-names=mangled", "--output=."]
    succeed(export, [wavetap, "export", "../capture", *flags], {})
    (path,) = export.glob("*/*_kernel_trace.csv")
    with path.open() as file:
        spans = [
            Span(
                0,
                row["Kernel_Name"].removesuffix(".kd"),
                int(row["Start_Timestamp"]),
                int(row["End_Timestamp"]),
            )
            for row in csv.DictReader(file)
        ]
    truth.require_same_timeline(spans, truth.kernels(folder))
