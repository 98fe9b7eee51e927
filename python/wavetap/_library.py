"""The roctx library, if anything could be listening.

An untraced process gets none. Ours brings a `librocprofiler-register.so.0` along, which
the loader would then give to a ROCm that is imported later, in place of its own.
"""

from __future__ import annotations

import ctypes
import os
import threading
import warnings

from ._paths import library_dir

SONAME = "librocprofiler-sdk-roctx.so.1"


class _Thread(threading.local):
    def __init__(self) -> None:
        self.open: list[str] = []


class Roctx:
    """The calls keep the GIL: getting it back can take far longer than they do."""

    def __init__(self, library: ctypes.PyDLL) -> None:
        self._library = library
        self._mark, self._push = library.roctxMarkA, library.roctxRangePushA
        self._start, self._stop = library.roctxRangeStartA, library.roctxRangeStop
        self._pop = library.roctxRangePop
        self._start.restype, self._stop.argtypes = ctypes.c_uint64, [ctypes.c_uint64]
        self._thread = _Thread()

    def mark(self, name: str) -> None:
        self._mark(_encode(name))

    def push(self, name: str) -> None:
        self._thread.open.append(name)
        self._push(_encode(name))

    def pop(self) -> None:
        """Never ends a range that C code pushed, or that began before we were loaded."""
        if names := self._thread.open:
            names.pop()
            self._pop()

    def depth(self) -> int:
        return len(self._thread.open)

    def pop_to(self, depth: int) -> list[str]:
        """Ends this thread's ranges above that depth. Gives them, outermost first."""
        names = self._thread.open[depth:]
        for _ in names:
            self.pop()
        return names

    def start(self, name: str) -> int:
        return int(self._start(_encode(name)))

    def stop(self, range_id: int) -> None:
        self._stop(range_id)

    def control(self, function: str) -> None:
        """Thread 0 is all of them. ROCm's older libroctx64 lacks these functions."""
        if call := getattr(self._library, function, None):
            call(ctypes.c_uint64(0))


def _encode(name: str) -> bytes:
    return name.replace("\0", "\\x00").encode("utf-8", "backslashreplace")


def load() -> Roctx:
    """The process's own roctx if it has one, and otherwise ours."""
    process = ctypes.PyDLL(None)
    if hasattr(process, "roctxRangePushA"):
        return Roctx(process)
    try:
        return Roctx(ctypes.PyDLL(SONAME, mode=os.RTLD_NOLOAD))
    except OSError:
        return Roctx(ctypes.PyDLL(str(library_dir() / SONAME)))


def _load_if_traced() -> Roctx | None:
    process = ctypes.PyDLL(None)
    signs = ("roctxRangePushA", "rocprofiler_configure")
    if os.environ.get("ROCP_TOOL_LIBRARIES") or any(hasattr(process, s) for s in signs):
        try:
            return load()
        except (OSError, AttributeError) as error:
            warnings.warn(f"wavetap: no range will be recorded: {error}", stacklevel=1)
    return None


active = _load_if_traced()
