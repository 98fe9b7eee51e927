"""The command's arguments, which are those of `wavetap lanes`."""

from __future__ import annotations

import argparse
import re
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from . import TraceError
from .symbol import Symbol

USAGE = (
    "amdgpu_trace SYMBOL LANE FILE [MIN [MAX]] "
    "[--dispatch N] [--group X[,Y[,Z]]] [--wave N]"
)
LANES = 64
WAVES_IN_A_GROUP = 16
NO_LIMIT = 1 << 64


class WaveName(NamedTuple):
    dispatch: int
    group: tuple[int, ...]
    place: int

    def __str__(self) -> str:
        group = ",".join(map(str, self.group))
        return f"dispatch={self.dispatch} group={group} wave={self.place}"


@dataclass(frozen=True)
class Request:
    symbol: Symbol
    lane: int
    file: str
    offsets: range
    # The parts of a WaveName, with None for any.
    waves: tuple[int | None, tuple[int, ...] | None, int | None]

    def admits(self, name: WaveName) -> bool:
        return all(wanted in (None, part) for wanted, part in zip(self.waves, name))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TraceError(message)


def parse(words: list[str]) -> Request:
    parser = _Parser("amdgpu_trace", add_help=False, allow_abbrev=False)
    for name in ("SYMBOL", "LANE", "FILE"):
        parser.add_argument(name)
    for name in ("MIN", "MAX"):
        parser.add_argument(name, nargs="?", default="0")
    for flags in (["--dispatch"], ["--group", "--workgroup"], ["--wave"]):
        parser.add_argument(*flags)
    try:
        return _request(parser.parse_intermixed_args(words))
    except TraceError as error:
        raise TraceError(f"{error}\nusage: {USAGE}") from None


def _request(given: argparse.Namespace) -> Request:
    first, last = _number("MIN", given.MIN), _number("MAX", given.MAX)
    if 0 < last < first:
        raise TraceError(f"MAX is {last}, which is less than MIN, {first}")
    dispatch, group, place = given.dispatch, given.group, given.wave
    return Request(
        Symbol(given.SYMBOL),
        _number("LANE", given.LANE, LANES),
        given.FILE,
        range(first, last + 1 if last else NO_LIMIT),
        (
            None if dispatch is None else _number("--dispatch", dispatch),
            None if group is None else _coordinates(group),
            None if place is None else _number("--wave", place, WAVES_IN_A_GROUP),
        ),
    )


def _number(name: str, text: str, limit: int = NO_LIMIT) -> int:
    if re.fullmatch("[0-9]{1,20}", text) and int(text) < limit:
        return int(text)
    bounds = "" if limit == NO_LIMIT else f" from 0 to {limit - 1}"
    raise TraceError(f"{name} is a decimal number{bounds}, not `{text}`")


def _coordinates(text: str) -> tuple[int, ...]:
    parts = text.split(",")
    if len(parts) > 3:
        raise TraceError("--group takes up to three numbers, such as 4 or 4,1,0")
    return tuple(_number("--group", part.strip()) for part in [*parts, "0", "0"][:3])
