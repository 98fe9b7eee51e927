"""The install under one folder, to be unpacked anywhere."""

from __future__ import annotations

import gzip
import io
import tarfile
from pathlib import Path, PurePosixPath

from . import binaries, project
from .tree import Entries, File, Link, Tree


def write(tree: Tree, folder: Path) -> Path:
    top = f"wavetap-{project.version()}"
    path = folder / f"{top}-x86_64-glibc{binaries.dotted(tree.needs.glibc)}.tar.gz"
    archive(path, top, tree.entries)
    return path


def archive(path: Path, top: str, entries: Entries) -> None:
    """Nothing of the builder's goes in: no user, umask, or order of a folder."""
    time = project.timestamp()
    members = {PurePosixPath(top, name): entry for name, entry in entries.items()}
    folders = {parent for name in members for parent in name.parents if parent.name}
    zipped = gzip.GzipFile(path, "wb", compresslevel=6, mtime=time)
    with zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        for name in sorted({*members, *folders}):
            info, entry, content = tarfile.TarInfo(str(name)), members.get(name), None
            info.mtime, info.mode = time, 0o755
            if isinstance(entry, File):
                info.mode, info.size = entry.mode, len(entry.content)
                content = io.BytesIO(entry.content)
            elif isinstance(entry, Link):
                info.type, info.linkname = tarfile.SYMTYPE, entry.target
            else:
                info.type = tarfile.DIRTYPE
            tar.addfile(info, content)
