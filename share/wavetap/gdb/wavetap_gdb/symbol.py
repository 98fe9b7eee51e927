"""Which functions the user means."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum

from . import TraceError

# In the name of each kernel that HIP brings along for its copies and fills.
RUNTIME_MARK = "rocclr"


@dataclass(frozen=True)
class Function:
    symbol: str
    # Demangled, with its parameters.
    signature: str
    # In the ELF file's own addresses.
    span: range

    @property
    def name(self) -> str:
        """Demangled, without parameters or return type."""
        return bare_name(self.signature)


class Fit(IntEnum):
    """A better fit rules out every worse one."""

    NONE = 0
    LOOSE = 1
    EXACT = 2


class Symbol:
    """A function's address, its name, or else a regular expression."""

    def __init__(self, text: str) -> None:
        if not text.strip():
            raise TraceError("SYMBOL is a name, a regular expression or an address")
        if text.startswith("0x") and not re.fullmatch("0x[0-9a-fA-F]{1,16}", text):
            raise TraceError("an address has up to 16 hexadecimal digits after 0x")
        self.text = text
        self._address = int(text, 16) if text.startswith("0x") else None
        try:
            self._pattern: re.Pattern[str] | None = re.compile(text)
        except re.error:
            self._pattern = None

    def choose(
        self, functions: list[Function], load_address: int
    ) -> tuple[Fit, dict[range, str]]:
        """The best fit in one code object, and the labels of those that have it."""
        fits = {function: self._fit(function, load_address) for function in functions}
        best = max(fits.values(), default=Fit.NONE)
        uses = Counter(function.name for function in functions)
        return best, {
            function.span: function.signature
            if uses[function.name] > 1
            else function.name
            for function in functions
            if best and fits[function] == best
        }

    def _fit(self, function: Function, load_address: int) -> Fit:
        if self._address is None:
            names = (function.symbol, function.signature, function.name)
            wanted = _unspaced(re.sub(r"\.kd$", "", self.text))
            is_exact = wanted in map(_unspaced, names)
            is_loose = bool(self._pattern and any(map(self._pattern.search, names)))
        else:
            is_exact = self._address - load_address in function.span
            is_loose = self._address in function.span
        if is_exact:
            return Fit.EXACT
        is_in_reach = RUNTIME_MARK in self.text or RUNTIME_MARK not in function.symbol
        return Fit.LOOSE if is_loose and is_in_reach else Fit.NONE


def _unspaced(name: str) -> str:
    """Demanglers differ in their spaces, and in printing a template's return type."""
    return re.sub(r"^void |\s", "", name)


def bare_name(signature: str) -> str:
    # What is in brackets is masked, so that only the outermost level is searched.
    masked = re.sub(
        r"\boperator(\(\)|[<>=*-]+ ?| [\w ]+)|\(anonymous namespace\)",
        lambda found: "_" * len(found[0]),
        signature,
    )
    depth, start, end = 0, 0, len(signature)
    last_space = -1
    for place, letter in enumerate(masked):
        if depth == 0 and letter == " ":
            last_space = place
        if depth == 0 and letter == "(":
            start, end = last_space + 1, place
        depth += (letter in "(<[{") - (letter in ")>]}")
    return signature[start:end]
