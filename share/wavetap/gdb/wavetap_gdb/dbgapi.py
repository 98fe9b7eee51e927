"""Calls of GDB's own debugger library, for what GDB doesn't offer to Python."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from ctypes import byref, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple

from . import TraceError
from .arguments import WaveName
from .instruction import Instruction
from .recorder import Wave

# The values of <amd-dbgapi/amd-dbgapi.h>.
PROCESS_NONE = c_uint64(0)
PROCESS_INFO_OS_ID = 6
CODE_OBJECT_INFO_PROCESS = 1
CODE_OBJECT_INFO_URI_NAME = 2
CODE_OBJECT_INFO_LOAD_ADDRESS = 3
DISPATCH_INFO_OS_QUEUE_PACKET_ID = 5
WAVE_INFO_STATE = 1
WAVE_INFO_DISPATCH = 5
WAVE_INFO_QUEUE = 6
WAVE_INFO_PROCESS = 8
WAVE_INFO_WORKGROUP_COORD = 12
WAVE_INFO_WAVE_NUMBER_IN_WORKGROUP = 13
WAVE_STATE_RUN = 1
WAVE_CREATION_NORMAL = 0
WAVE_CREATION_STOP = 1

LONGEST_INSTRUCTION = 20
INSTRUCTION_ALIGNMENT = 4

_gdb = ctypes.PyDLL(None)


class CodeObject(NamedTuple):
    id: int
    uri: str
    load_address: int


def require() -> None:
    if not hasattr(_gdb, "amd_dbgapi_initialize"):
        raise TraceError(
            "this GDB was built without AMD GPU support; `wavetap lanes` needs no GDB"
        )


def _call(name: str, *arguments: object) -> None:
    if status := _gdb[f"amd_dbgapi_{name}"](*arguments):
        raise TraceError(f"amd_dbgapi_{name} failed with status {status}")


def _info(subject: str, handle: int, query: int, kind: Any = c_uint64) -> Any:
    answer = kind()
    size = c_size_t(ctypes.sizeof(answer))
    _call(f"{subject}_get_info", c_uint64(handle), query, size, byref(answer))
    return answer


def _take_text(pointer: c_void_p) -> str:
    """The library allocates with GDB's malloc."""
    text = ctypes.string_at(pointer).decode(errors="replace")
    _gdb.free(pointer)
    return text


def code_objects(pid: int) -> Iterator[CodeObject]:
    count, array = c_size_t(), ctypes.POINTER(c_uint64)()
    _call("process_code_object_list", PROCESS_NONE, byref(count), byref(array), None)
    handles = array[: count.value]
    _gdb.free(array)
    for handle in handles:
        process = _info("code_object", handle, CODE_OBJECT_INFO_PROCESS).value
        if _info("process", process, PROCESS_INFO_OS_ID, c_int).value == pid:
            uri = _info("code_object", handle, CODE_OBJECT_INFO_URI_NAME, c_void_p)
            address = _info("code_object", handle, CODE_OBJECT_INFO_LOAD_ADDRESS)
            yield CodeObject(handle, _take_text(uri), address.value)


def is_wave(ptid: tuple[int, int, int]) -> bool:
    """GDB's thread id of a wave is (pid, 1, the library's handle)."""
    return ptid[1] == 1 and ptid[2] != 0


def process_of(handle: int) -> int:
    return int(_info("wave", handle, WAVE_INFO_PROCESS).value)


def runs_freely(handle: int) -> bool:
    try:
        return bool(
            _info("wave", handle, WAVE_INFO_STATE, c_int).value == WAVE_STATE_RUN
        )
    except TraceError:
        return False


def hold_new_waves(process: int, is_held: bool) -> None:
    mode = WAVE_CREATION_STOP if is_held else WAVE_CREATION_NORMAL
    _call("process_set_wave_creation", c_uint64(process), mode)


def wave(handle: int) -> Wave | None:
    """None for a wave that began before GDB came, on a GPU that then notes nothing."""
    try:
        dispatch = _info("wave", handle, WAVE_INFO_DISPATCH).value
        name = WaveName(
            _info("dispatch", dispatch, DISPATCH_INFO_OS_QUEUE_PACKET_ID).value,
            tuple(_info("wave", handle, WAVE_INFO_WORKGROUP_COORD, c_uint32 * 3)),
            _info("wave", handle, WAVE_INFO_WAVE_NUMBER_IN_WORKGROUP, c_uint32).value,
        )
        return Wave(handle, _info("wave", handle, WAVE_INFO_QUEUE).value, name)
    except TraceError:
        return None


def disassemble(machine: int, start: int, code: bytes) -> Iterator[Instruction]:
    """Leaves out the words that are no instruction."""
    architecture, offset = c_uint64(), 0
    _call("get_architecture", machine, byref(architecture))
    while piece := code[offset : offset + LONGEST_INSTRUCTION]:
        address, size, text = start + offset, c_uint64(len(piece)), c_void_p()
        arguments = (c_uint64(address), byref(size), piece, byref(text), None, None)
        try:
            _call("disassemble_instruction", architecture, *arguments)
        except TraceError:
            offset += INSTRUCTION_ALIGNMENT
        else:
            yield Instruction(address, size.value, _take_text(text))
            offset += size.value
