"""What a traced program's ranges look like in a data frame."""

from __future__ import annotations

import os
import subprocess
import sys
import unittest
import warnings
from pathlib import Path

import pandas
import wavetap


def trace(capture: str, *program: str | Path, **variables: str) -> int:
    run = [wavetap.command(), "run", "--virtual-gpu", f"-o={capture}", "--"]
    command = [*run, sys.executable, "-B", *program]
    return subprocess.run(command, env=os.environ | variables, check=False).returncode


class Annotated(unittest.TestCase):
    frames: dict[str, pandas.DataFrame]

    @classmethod
    def setUpClass(cls) -> None:
        assert trace("annotated", Path(__file__).with_name("annotated.py")) == 0
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", wavetap.CaptureWarning)
            cls.frames = wavetap.data_frames("annotated")

    def test_each_kernel_has_the_range_that_its_own_code_was_in(self) -> None:
        kernels = self.frames["kernels"]
        self.assertEqual(list(kernels.grid_x), list(range(1, 15)))
        expected = "bare block bare - held - held batches left right stream - - -"
        self.assertEqual(" ".join(kernels.marker.fillna("-")), expected)
        self.assertEqual(set(kernels.name), {"model::layer()"})

    def test_every_range_ends_and_a_generator_has_one_for_each_stretch(self) -> None:
        markers = self.frames["markers"]
        self.assertTrue(markers.end_ns.notna().all())
        counts = markers[markers.kind == "thread_range"].name.value_counts().to_dict()
        once = dict.fromkeys(["bare", "block", "fails", "main thread"], 1)
        twice = dict.fromkeys(["batches", "held", "left", "right"], 2)
        self.assertEqual(counts, {**once, **twice, "task": 4, "stream": 3})

    def test_process_ranges_overlap(self) -> None:
        markers = self.frames["markers"]
        left, right = markers[markers.kind == "process_range"].itertuples()
        self.assertEqual((left.name, right.name), ("all of left", "all of right"))
        self.assertTrue(left.start_ns < right.start_ns < left.end_ns < right.end_ns)

    def test_a_mark_is_made_once_and_keeps_all_of_an_odd_name(self) -> None:
        markers = self.frames["markers"]
        names = list(markers[markers.kind == "mark"].name)
        self.assertEqual(names, ["first batch", "é \\x00 \\udc80"])

    def test_kernel_names_can_be_left_mangled(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", wavetap.CaptureWarning)
            kernels = wavetap.data_frame(Path("annotated"), kernel_names="mangled")
        self.assertTrue(kernels.name.str.startswith("_ZN5model5layer").all())


class Incomplete(unittest.TestCase):
    def test_a_killed_program_gives_a_warning_and_exact_times(self) -> None:
        program = (
            "import os; from wavetap import roctx; roctx.mark('before')\n"
            "with roctx.range('open'): os.kill(os.getpid(), 9)"
        )
        self.assertEqual(trace("-killed", "-c", program, SLURM_PROCID="3"), -9)
        with self.assertWarnsRegex(wavetap.CaptureWarning, "-killed: ") as caught:
            markers = wavetap.data_frame("-killed", "markers")
        self.assertEqual(caught.filename, __file__)
        self.assertEqual(list(markers.name), ["before", "open"])
        self.assertEqual(list(markers.end_ns.isna()), [False, True])
        self.assertEqual(markers.end_ns.dtype, pandas.Int64Dtype())
        self.assertEqual(set(markers["rank"]), {3})
        self.assertEqual(set(markers.host), {os.uname().nodename})

    def test_a_capture_of_nothing_has_columns_and_no_rows(self) -> None:
        self.assertEqual(trace("empty", "-c", ""), 0)
        kernels = wavetap.data_frame("empty")
        self.assertTrue(kernels.empty and "duration_ns" in kernels)
        with self.assertRaisesRegex(ValueError, "no table 'kernel'; there .* kernels"):
            wavetap.data_frame("empty", "kernel")

    def test_a_folder_that_is_no_capture_is_named(self) -> None:
        with self.assertRaisesRegex(wavetap.CaptureError, "nowhere"):
            wavetap.data_frame("nowhere")


if __name__ == "__main__":
    unittest.main()
