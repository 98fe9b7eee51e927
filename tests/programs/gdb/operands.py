"""usage: operands.py FILE

Marks up each instruction in FILE as amdgpu_trace understands it: whether it runs in an
inactive lane, and its registers, with `=` before a result.
"""

import sys
from pathlib import Path

from wavetap_gdb.instruction import Instruction

for text in Path(sys.argv[1]).read_text().splitlines():
    instruction = Instruction(0, 4, text)
    marked = ("=" * it.is_result + it.register for it in instruction.operands)
    print(str(instruction.runs_in(0, 0)).lower(), *marked)
