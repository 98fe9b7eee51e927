"""Keeps GDB from unwinding a wave by DWARF.

LLVM's call frame information for GPU code has no rule for a frame's address. GDB then
ends with the internal error "Unknown CFA rule" at the first step in code built with -g.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import gdb  # type: ignore[import-not-found, import-untyped, unused-ignore]
import gdb.unwinder  # type: ignore[import-not-found, import-untyped, unused-ignore]


class _FrameId(NamedTuple):
    sp: Any
    pc: Any


class _Outermost(gdb.unwinder.Unwinder):  # type: ignore[misc]
    """Makes a wave's frame its last, as GDB does without debug information."""

    def __call__(self, frame: Any) -> object:
        if not frame.architecture().name().startswith("amdgcn"):
            return None
        block = gdb.block_for_pc(int(frame.read_register("pc")))
        if block is None:
            return None
        while block.superblock and not block.superblock.is_static:
            block = block.superblock
        return frame.create_unwind_info(_FrameId(gdb.Value(0), gdb.Value(block.start)))


def guard() -> None:
    gdb.unwinder.register_unwinder(None, _Outermost("wavetap"), replace=True)
