"""A traced function, and where its waves must be stopped.

A wave stops before each traced instruction, for its sources, and before the next one,
for its results. It never stops at a barrier: GDB steps a wave off a breakpoint with
all others held, and that step would wait for them for ever. A barrier changes no
register, so the stop after it serves instead.
"""

from __future__ import annotations

from .instruction import Instruction


class Listing:
    def __init__(self, label: str, code: list[Instruction], offsets: range) -> None:
        self._label = label
        self._start = code[0].address if code else 0
        self._offsets = offsets
        self.instructions = {instruction.address: instruction for instruction in code}
        self._ending_at = {instruction.end: instruction for instruction in code}

    def is_traced(self, instruction: Instruction) -> bool:
        return instruction.address - self._start in self._offsets

    def heading(self, instruction: Instruction) -> str:
        return f"{self._label}+{instruction.address - self._start}: {instruction.text}"

    def stops(self) -> list[int]:
        traced = list(filter(self.is_traced, self.instructions.values()))
        wanted = {self._past_barriers(it.address) for it in traced}
        wanted |= {self._past_barriers(it.end) for it in traced}
        # Only the branch that leads there tells whether a wave met a barrier.
        beyond = {self._past_barriers(it.address) for it in traced if it.is_barrier}
        for instruction in self.instructions.values():
            target = instruction.branch_target()
            if target is not None and self._past_barriers(target) in beyond:
                wanted.add(instruction.address)
        return sorted(wanted & self.instructions.keys())

    def barriers_passed(
        self, address: int, heading_for: int | None
    ) -> list[Instruction]:
        """Of a wave now at `address`, whose last stop led to `heading_for`."""
        passed: list[Instruction] = []
        while address != heading_for:
            before = self._ending_at.get(address)
            if before is None or not before.is_barrier:
                break
            passed.insert(0, before)
            address = before.address
        return passed

    def _past_barriers(self, address: int) -> int:
        while address in self.instructions and self.instructions[address].is_barrier:
            address = self.instructions[address].end
        return address
