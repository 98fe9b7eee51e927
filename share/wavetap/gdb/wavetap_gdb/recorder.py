"""Turns the stops of waves into the lines of a trace."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from . import TraceError
from .arguments import WaveName
from .instruction import Instruction, Reader, value
from .listing import Listing


class Wave(NamedTuple):
    id: int
    queue: int
    name: WaveName


@dataclass
class _Line:
    """The results are None until the instruction has run."""

    heading: str
    instruction: Instruction
    values: list[int | None]

    def read(self, read: Reader, *, results: bool) -> None:
        for place, (register, is_result) in enumerate(self.instruction.operands):
            if is_result == results:
                self.values[place] = value(register, read)

    def __str__(self) -> str:
        pairs = zip(self.instruction.operands, self.values)
        known = ", ".join(f"{it.register}={v:#x}" for it, v in pairs if v is not None)
        return f"{self.heading}: {known}" if known else self.heading


class Recorder:
    """`source_of` gives an address's FILE:LINE, if it has one."""

    def __init__(
        self, path: str, lane: int, source_of: Callable[[int], str | None]
    ) -> None:
        self._path, self._lane, self._source_of = path, lane, source_of
        try:
            self._file = open(path, "wb", buffering=0)  # noqa: SIM115 - see close
        except OSError as error:
            raise self._failure(error) from None
        self._forget()

    def _forget(self) -> None:
        self.size = 0
        self._waiting: dict[Wave, _Line] = {}
        self._heading_for: dict[Wave, int | None] = {}
        self._queues: list[int] = []
        self._last: Wave | None = None
        self._last_source: str | None = None

    def arrive(self, wave: Wave, listing: Listing, address: int, read: Reader) -> None:
        """The wave is about to run the instruction at one of the listing's stops."""
        if waiting := self._waiting.pop(wave, None):
            waiting.read(read, results=True)
            self._log(wave, waiting)
        passed = listing.barriers_passed(address, self._heading_for.pop(wave, None))
        for barrier in filter(listing.is_traced, passed):
            self._log(wave, _Line(listing.heading(barrier), barrier, []))

        instruction = listing.instructions[address]
        if instruction.mnemonic != "s_endpgm":
            self._heading_for[wave] = instruction.successor(read)
        is_run = instruction.runs_in(self._lane, read("exec") or 0)
        if not (is_run and listing.is_traced(instruction)):
            return
        operands = instruction.operands
        line = _Line(listing.heading(instruction), instruction, [None] * len(operands))
        line.read(read, results=False)
        if instruction.is_call:
            # The next stop may come after the callee has used these registers.
            results = sum(operand.is_result for operand in operands)
            halves = [instruction.end & 0xFFFF_FFFF, instruction.end >> 32]
            line.values[:results] = halves if results == 2 else [instruction.end]
        elif any(operand.is_result for operand in operands):
            self._waiting[wave] = line
            return
        self._log(wave, line)

    def fault(self, wave: Wave, what: str) -> None:
        """An instruction that faults has no results."""
        if waiting := self._waiting.pop(wave, None):
            self._log(wave, waiting)
        if wave in self._heading_for:
            self._write(wave, None, f"# fault {what}")

    def start_over(self) -> bool:
        """Forgets what is written, and says whether the file could: a pipe can't."""
        try:
            if self.size:
                self._file.truncate(0)
                self._file.seek(0)
        except OSError:
            self._waiting.clear()
            return False
        self._forget()
        return True

    def close(self) -> None:
        self._file.close()

    def _log(self, wave: Wave, line: _Line) -> None:
        self._write(wave, self._source_of(line.instruction.address), str(line))

    def _write(self, wave: Wave, source: str | None, line: str) -> None:
        if wave.queue not in self._queues:
            self._queues.append(wave.queue)
        lines = []
        if self._last and wave.queue != self._last.queue:
            lines.append(f"# queue {self._queues.index(wave.queue) + 1}")
        if wave != self._last:
            lines.append(f"# wave {wave.name}")
            self._last, self._last_source = wave, None
        if source not in (None, self._last_source):
            lines.append(f"# source {source}")
            self._last_source = source
        rest = data = "\n".join([*lines, line, ""]).encode(errors="replace")
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            # A full disk may have taken half a line.
            with contextlib.suppress(OSError):
                self._file.truncate(self.size)
            raise self._failure(error) from None
        self.size += len(data)

    def _failure(self, error: OSError) -> TraceError:
        return TraceError(f"cannot write {self._path}: {error.strerror}")
