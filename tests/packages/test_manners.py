"""What importing the package, or starting the command through it, does to a process."""

from __future__ import annotations

import os
import subprocess
import sys
import unittest
from pathlib import Path

import wavetap

LOADED = """
with roctx.range("x"), roctx.process_range("y"):
    roctx.mark("z")
    roctx.pause()
maps = open("/proc/self/maps").read()
print("librocprofiler" in maps, "pandas" in sys.modules)
"""


def output_of(*command: str | Path, **variables: str) -> str:
    environment = {"PYTHONPATH": os.environ["PYTHONPATH"], **variables}
    return subprocess.check_output(command, env=environment, text=True)


def python(program: str, **variables: str) -> str:
    imports = "import ctypes, sys, wavetap; from wavetap import roctx\n"
    return output_of(sys.executable, "-B", "-c", imports + program, **variables)


class Importing(unittest.TestCase):
    def test_an_untraced_process_gets_no_library_and_no_pandas(self) -> None:
        self.assertEqual(python(LOADED), "False False\n")

    def test_a_tool_or_a_request_brings_roctx_in(self) -> None:
        tool = str(wavetap.library_dir() / "libtool_example.so")
        self.assertEqual(python(LOADED, ROCP_TOOL_LIBRARIES=tool), "True False\n")
        self.assertEqual(python("roctx.enable()" + LOADED), "True False\n")
        pushed = (
            "with roctx.range('x'): print(ctypes.CDLL(SONAME).roctxRangePushA(b''))"
        ).replace("SONAME", "'librocprofiler-sdk-roctx.so.1'")
        self.assertEqual(python(pushed, LD_PRELOAD=tool), "1\n")

    def test_a_range_from_before_roctx_was_loaded_ends_nobody_elses(self) -> None:
        program = """
with roctx.range("early"), roctx.process_range("early"):
    roctx.enable()
    c = ctypes.CDLL("librocprofiler-sdk-roctx.so.1")
    c.roctxRangePushA(b"of C code")
print(c.roctxRangePop())"""
        self.assertEqual(python(program), "0\n")

    def test_a_missing_pandas_or_pyarrow_is_named_with_the_fix(self) -> None:
        for module in ("pandas", "pyarrow"):
            program = f"""
sys.modules["{module}"] = None
try: wavetap.data_frame("capture")
except ImportError as error: print(error)"""
            self.assertIn("pip install pandas pyarrow", python(program))

    def test_the_paths_lead_to_the_install(self) -> None:
        self.assertTrue((wavetap.include_dir() / "rocprofiler-sdk/fwd.h").is_file())
        self.assertTrue((wavetap.library_dir() / "librocprofiler-sdk.so").is_file())
        self.assertEqual(wavetap.command(), wavetap.prefix() / "bin/wavetap")


class Command(unittest.TestCase):
    def test_the_program_inherits_what_it_would_without_python(self) -> None:
        show = 'echo "${LC_CTYPE-unset}" "$@"; exec grep ^Sig[IB] /proc/self/status'
        arguments = ["run", "--", "/bin/sh", "-c", show, "sh", "-m", "é"]
        for variables in ({}, {"LC_CTYPE": "C"}):
            self.assertEqual(
                output_of(sys.executable, "-Bm", "wavetap", *arguments, **variables),
                output_of(wavetap.command(), *arguments, **variables),
            )

    def test_the_exit_status_is_the_programs(self) -> None:
        command = [sys.executable, "-Bm", "wavetap", "run", "--", "sh", "-c", "exit 7"]
        self.assertEqual(subprocess.run(command, check=False).returncode, 7)


if __name__ == "__main__":
    unittest.main()
