"""Keeps new waves from starting while GDB steps a wave off a breakpoint.

GDB takes the breakpoint out for that step. A wave that starts meanwhile can run past
it, and GDB ends with an internal error when it finds a wave that it has not stopped.
"""

from __future__ import annotations

import contextlib
import threading
from typing import Any

import gdb  # type: ignore[import-not-found, import-untyped, unused-ignore]

from . import TraceError, dbgapi

# GDB tells nobody when the step is over, so we look this often.
POLL_SECONDS = 0.02

_held: set[int] = set()


def hold(thread: Any) -> None:
    """Call it at a wave's stop. It lasts until all waves run freely, or the user looks."""
    process = dbgapi.process_of(thread.ptid[2])
    if process not in _held:
        dbgapi.hold_new_waves(process, True)
        _held.add(process)
        _look_later(thread.inferior, process)


def _look_later(inferior: Any, process: int) -> None:
    timer = threading.Timer(
        POLL_SECONDS, gdb.post_event, [lambda: _look(inferior, process)]
    )
    timer.daemon = True
    with gdb.blocked_signals():
        timer.start()


def _look(inferior: Any, process: int) -> None:
    threads = inferior.threads() if inferior.is_valid() else ()
    waves = [thread for thread in threads if dbgapi.is_wave(thread.ptid)]
    is_stepping = not all(dbgapi.runs_freely(wave.ptid[2]) for wave in waves)
    if is_stepping and not any(wave.is_stopped() for wave in waves):
        _look_later(inferior, process)
        return
    _held.remove(process)
    # The process may have gone.
    with contextlib.suppress(TraceError):
        dbgapi.hold_new_waves(process, False)
