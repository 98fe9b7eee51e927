"""What an instruction's text tells: its registers, and where it leads."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

# Gives a whole register by name: a lane's share of a vector, or None if it is missing.
Reader = Callable[[str], "int | None"]

NUMBERED = re.compile(r"\b(s|v|a|ttmp)(?:(\d+)\b|\[(\d+):(\d+)\])")
NAMED = re.compile(r"\b(m0|(vcc|exec|flat_scratch|xnack_mask)(_lo|_hi)?)\b")
NO_RESULT = re.compile(
    r"s_(cmp|bitcmp|setpc|rfe|cbranch|dcache|setvskip|set_gpr_idx)|.*_store_"
    r"|ds_(?!read|.*_rtn_|swizzle|b?permute|consume|append|ordered_count)"
)
TWO_RESULTS = re.compile(r"v_(\w+_co_|div_scale_|mad_[iu]64_|swap_)")
IGNORES_EXEC = re.compile(r"s_|v_(readlane|writelane|readfirstlane)_")
CALLS = ("s_call_b64", "s_swappc_b64")
# For a branch: the register that decides, its bits that count, and whether any is set.
CONDITIONS = {
    "s_cbranch_scc0": ("status", 1, False),
    "s_cbranch_scc1": ("status", 1, True),
    "s_cbranch_vccz": ("vcc", -1, False),
    "s_cbranch_vccnz": ("vcc", -1, True),
    "s_cbranch_execz": ("exec", -1, False),
    "s_cbranch_execnz": ("exec", -1, True),
}


class Operand(NamedTuple):
    register: str
    is_result: bool


class Instruction:
    def __init__(self, address: int, size: int, text: str) -> None:
        self.address, self.end = address, address + size
        self.text: str = re.split("#|//|;", text)[0].strip()
        mnemonic, _, rest = self.text.partition(" ")
        self.mnemonic: str = mnemonic
        self._rest: str = rest
        self.is_barrier = self.mnemonic == "s_barrier"
        self.is_call = self.mnemonic in CALLS
        results = self._result_count()
        # Modifiers follow the last operand after a space.
        self.operands = [
            Operand(register, place < results)
            for place, operand in enumerate(self._rest.split(", "))
            for register in _registers(operand.partition(" ")[0])
        ]

    def _result_count(self) -> int:
        """How many of the leading operands it writes."""
        words = self._rest.split()
        if "_atomic_" in self.mnemonic:
            return int("glc" in words)
        if "lds" in words or NO_RESULT.match(self.mnemonic):
            return 0
        return 2 if TWO_RESULTS.match(self.mnemonic) else 1

    def runs_in(self, lane: int, exec_mask: int) -> bool:
        return bool(IGNORES_EXEC.match(self.mnemonic) or exec_mask >> lane & 1)

    def branch_target(self) -> int | None:
        if self.mnemonic != "s_branch" and self.mnemonic not in CONDITIONS:
            return None
        words = (int(self._rest, 0) + 0x8000) % 0x10000 - 0x8000
        return self.end + 4 * words

    def successor(self, read: Reader) -> int | None:
        """Where a wave that is about to run it goes next. None for a call or return."""
        if self.is_call or self.mnemonic == "s_setpc_b64":
            return None
        if self.mnemonic in CONDITIONS:
            register, bits, wanted = CONDITIONS[self.mnemonic]
            if bool((read(register) or 0) & bits) != wanted:
                return self.end
        target = self.branch_target()
        return self.end if target is None else target


def _registers(operand: str) -> list[str]:
    if found := NUMBERED.search(operand):
        file, only, first, last = found.groups()
        numbers = range(int(only or first), int(only or last) + 1)
        return [f"{file}{number}" for number in numbers]
    return [found[0]] if (found := NAMED.search(operand)) else []


def value(register: str, read: Reader) -> int | None:
    """A wave lists `vcc` and the like only as a whole."""
    if not register.endswith(("_lo", "_hi")):
        return read(register)
    whole, shift = read(register[:-3]), 32 if register.endswith("_hi") else 0
    return None if whole is None else whole >> shift & 0xFFFF_FFFF
