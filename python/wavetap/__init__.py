"""Annotates a program for wavetap, the AMD GPU tracer, and reads its captures.

    from wavetap import roctx

    @roctx.range("step")
    def step(batch): ...

After `wavetap run -o capture -- python train.py`:

    wavetap.data_frame("capture").groupby("marker").duration_ns.sum()
"""

from . import roctx
from ._frames import CaptureError, CaptureWarning, data_frame, data_frames
from ._paths import command, include_dir, library_dir, prefix

__all__ = [
    "CaptureError",
    "CaptureWarning",
    "command",
    "data_frame",
    "data_frames",
    "include_dir",
    "library_dir",
    "prefix",
    "roctx",
]
