"""Adds the command amdgpu_trace to GDB: `source` this file."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
try:
    import wavetap_gdb.command
finally:
    del sys.path[0]

wavetap_gdb.command.Command()
