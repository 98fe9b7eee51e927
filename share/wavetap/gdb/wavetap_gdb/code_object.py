"""A code object's ELF file: where it is, and its symbols."""

from __future__ import annotations

import os
import struct
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote_to_bytes

from . import TraceError

SYMBOL_TABLES = (2, 11)
STT_FUNC = 2
EF_AMDGPU_MACH = 0xFF


class Image(NamedTuple):
    machine: int
    # Symbols with their spans, in the ELF file's own addresses.
    functions: list[tuple[str, range]]
    kernel_descriptors: list[str]


class _Section(NamedTuple):
    kind: int
    address: int
    offset: int
    size: int
    link: int


def load(uri: str, read_memory: Callable[[int, int], bytes]) -> Image:
    try:
        return _parse(_fetch(uri, read_memory))
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise TraceError(f"cannot read the code object {uri}: {error}") from None


def _fetch(uri: str, read_memory: Callable[[int, int], bytes]) -> bytes:
    place, _, query = uri.replace("?", "#", 1).partition("#")
    scheme, _, path = place.partition("://")
    fields = dict(parse_qsl(query))
    offset, size = int(fields.get("offset", "0"), 0), int(fields.get("size", "-1"), 0)
    if scheme == "memory" and size >= 0:
        return read_memory(offset, size)
    if scheme != "file":
        raise ValueError("its name has an unknown form")
    if not os.path.isfile(unquote_to_bytes(path)):
        raise ValueError("there is no such plain file")
    with open(unquote_to_bytes(path), "rb") as file:
        file.seek(offset)
        return file.read(size)


def _parse(data: bytes) -> Image:
    if not data.startswith(b"\x7fELF\x02\x01"):
        raise ValueError("it is no 64-bit ELF file")
    table, flags, stride, count = struct.unpack_from("<QI6xHH", data, 40)
    sections = [
        _Section(*struct.unpack_from("<4xI8xQQQI", data, table + index * stride))
        for index in range(count)
    ]
    symbols = sorted(set(_symbols(data, sections)))
    starts = [address for address, _, kind, _, _ in symbols if kind == STT_FUNC]
    image = Image(flags & EF_AMDGPU_MACH, [], [])
    for address, name, kind, size, section in symbols:
        if name.endswith(".kd"):
            image.kernel_descriptors.append(name)
        elif kind == STT_FUNC:
            later = bisect_right(starts, address)
            # Hand-written assembly often states no size.
            ends = [address + size] if size else starts[later : later + 1]
            end = min([*ends, section.address + section.size])
            image.functions.append((name, range(address, end)))
    return image


def _symbols(
    data: bytes, sections: list[_Section]
) -> Iterator[tuple[int, str, int, int, _Section]]:
    for table in sections:
        if table.kind not in SYMBOL_TABLES:
            continue
        rows = data[table.offset : table.offset + table.size]
        for name_at, info, index, address, size in struct.iter_unpack("<IBxHQQ", rows):
            if 0 < index < len(sections):
                start = sections[table.link].offset + name_at
                name = data[start : data.index(0, start)].decode(errors="replace")
                yield address, name, info & 0xF, size, sections[index]
