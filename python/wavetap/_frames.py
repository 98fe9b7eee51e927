"""A capture as pandas data frames, by way of the command's Parquet export."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ._paths import command

if TYPE_CHECKING:
    import pandas

KernelNames = Literal["demangled", "mangled", "truncated"]


class CaptureError(Exception):
    """The capture cannot be read. The message is the command's."""


class CaptureWarning(UserWarning):
    """The capture lacks something, which its table `notes` also says."""


def data_frame(
    capture: str | os.PathLike[str],
    table: str = "kernels",
    *,
    kernel_names: KernelNames = "demangled",
) -> pandas.DataFrame:
    """One table of the capture that `wavetap run -o` made, in order of time."""
    return _read(capture, table, kernel_names)[table]


def data_frames(
    capture: str | os.PathLike[str], *, kernel_names: KernelNames = "demangled"
) -> dict[str, pandas.DataFrame]:
    """Every table, by name, for the price of one export."""
    return _read(capture, None, kernel_names)


def _read(
    capture: str | os.PathLike[str], only: str | None, kernel_names: str
) -> dict[str, pandas.DataFrame]:
    # A program that only marks ranges does not wait for these imports.
    import subprocess
    import tempfile

    try:
        import pandas  # noqa: F401
        import pyarrow.dataset  # noqa: F401
    except ImportError as error:
        advice = "data frames need pandas and pyarrow: pip install pandas pyarrow"
        raise ImportError(f"wavetap's {advice} ({error})", name=error.name) from error

    with tempfile.TemporaryDirectory(prefix="wavetap-") as folder:
        flags = ["--format=parquet", f"--kernel-names={kernel_names}", "-o", folder]
        export = subprocess.run(
            [command(), "export", *flags, "--", capture],
            capture_output=True,
            check=False,
        )
        if export.returncode:
            said = export.stderr.decode(errors="replace").strip()
            silent = f"the export ended with status {export.returncode}"
            raise CaptureError(said.removeprefix("wavetap: ") or silent)
        tables = sorted(path.name for path in Path(folder).iterdir())
        if only is not None and only not in tables:
            raise ValueError(f"no table '{only}'; there are {', '.join(tables)}")
        wanted = [name for name in tables if only is None or name in (only, "notes")]
        frames = {name: _frame(Path(folder, name)) for name in wanted}

    for _, notes in frames["notes"].groupby("kind"):
        more = f" (and {len(notes) - 1} more like it)" if len(notes) > 1 else ""
        text = f"{os.fspath(capture)}: {notes['description'].iloc[0]}{more}"
        warnings.warn(text, CaptureWarning, stacklevel=3)
    return frames


def _frame(folder: Path) -> pandas.DataFrame:
    import pandas
    import pyarrow.dataset

    # Left to guess, Arrow takes a host called 1234 for a number.
    keys = pyarrow.schema([("host", pyarrow.string()), ("rank", pyarrow.int64())])
    partitioning = pyarrow.dataset.partitioning(keys, flavor="hive")
    table = pyarrow.dataset.dataset(folder, partitioning=partitioning).to_table()
    if "start_ns" in table.column_names:
        table = table.sort_by("start_ns")
    # By default one missing value makes a column of floats, which round nanoseconds.
    return table.to_pandas(types_mapper={pyarrow.int64(): pandas.Int64Dtype()}.get)
