"""An install, checked and read into memory."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from . import notices, project
from .binaries import Needs
from .project import PackageError

DOCUMENTS = "share/doc/wavetap"


@dataclass(frozen=True)
class File:
    content: bytes
    executable: bool = False

    @property
    def mode(self) -> int:
        return 0o755 if self.executable else 0o644


@dataclass(frozen=True)
class Link:
    target: str


# By path, with `/` between the parts. Folders are implied.
Entries = dict[str, Union[File, Link]]


@dataclass(frozen=True)
class Tree:
    entries: Entries
    needs: Needs

    @staticmethod
    def read(prefix: Path) -> Tree:
        prefix = prefix.resolve()
        _check_is_ours(prefix)
        entries: Entries = {}
        needs = Needs()
        for folder in ("bin", "include", "lib", "share"):
            for path in sorted((prefix / folder).rglob("*")):
                name = path.relative_to(prefix).as_posix()
                if path.is_symlink():
                    entries[name] = _read_link(path, name)
                elif path.is_file() and path.suffix != ".pyc":
                    content = path.read_bytes()
                    entries[name] = File(content, bool(path.stat().st_mode & 0o100))
                    if content.startswith(b"\x7fELF"):
                        needs.add(prefix, name)
        entries[f"{DOCUMENTS}/LICENSE"] = File(project.read_text("LICENSE").encode())
        entries[f"{DOCUMENTS}/THIRD-PARTY"] = File(notices.text().encode())
        return Tree(entries, needs)


def _check_is_ours(prefix: Path) -> None:
    for part in ("bin/wavetap", "lib/libwavetap_capture.so", "include/wavetap"):
        if not (prefix / part).exists():
            raise PackageError(f"{prefix} has no {part}: scripts/install makes that")
    others = sorted(set(os.listdir(prefix / "bin")) - {"wavetap", "rocprofv3"})
    if others:
        raise PackageError(f"{prefix} holds more than wavetap, such as bin/{others[0]}")
    found = project.output_of(prefix / "bin/wavetap", "--version").strip()
    if found != f"wavetap {project.version()}":
        raise PackageError(f"{prefix} holds {found}, not {project.version()}")


def _read_link(path: Path, name: str) -> Link:
    target = os.readlink(path)
    beside = path.parent / target
    if "/" in target or beside.is_symlink() or not beside.is_file():
        raise PackageError(f"{name} is a link to {target}, not to a file beside it")
    return Link(target)
