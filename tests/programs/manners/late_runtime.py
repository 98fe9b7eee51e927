"""Takes the tracer out of HSA_TOOLS_LIB, and only then loads and starts a runtime."""

import ctypes
import os
import sys

del os.environ["HSA_TOOLS_LIB"]
sys.exit(ctypes.CDLL(sys.argv[1]).hsa_init())
