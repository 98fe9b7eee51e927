"""The install under /usr/lib/wavetap, where no loader or build looks unless told to.

Every path has `wavetap` in it, so none is also a ROCm package's.
"""

from __future__ import annotations

import gzip
import hashlib
import os
import tempfile
import textwrap
from pathlib import Path, PurePosixPath

from . import project
from .binaries import dotted
from .tree import DOCUMENTS, Entries, File, Link, Tree

PREFIX = "usr/lib/wavetap"
# Where Debian wants what the install has under another path.
PUBLIC = {
    "share/bash-completion/completions/wavetap": "bash-completion/completions/wavetap",
    "share/fish/vendor_completions.d/wavetap.fish": "fish/vendor_completions.d/wavetap.fish",
    "share/zsh/site-functions/_wavetap": "zsh/vendor-completions/_wavetap",
    f"{DOCUMENTS}/LICENSE": "doc/wavetap/copyright",
    f"{DOCUMENTS}/THIRD-PARTY": "doc/wavetap/THIRD-PARTY",
}


def write(tree: Tree, folder: Path) -> Path:
    entries = _lay_out(tree)
    files = {name: it.content for name, it in entries.items() if isinstance(it, File)}
    sums = "".join(
        f"{hashlib.md5(content, usedforsecurity=False).hexdigest()}  {name}\n"
        for name, content in sorted(files.items())
    )
    kibibytes = sum(len(content) // 1024 + 1 for content in files.values())
    entries["DEBIAN/md5sums"] = File(sums.encode())
    entries["DEBIAN/control"] = File(_control(tree, kibibytes).encode())

    path = folder.resolve() / f"wavetap_{project.version()}_amd64.deb"
    time = project.timestamp()
    with tempfile.TemporaryDirectory() as root:
        _unpack(entries, Path(root), time)
        build = ["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build"]
        project.output_of(*build, root, path, SOURCE_DATE_EPOCH=str(time))
    return path


def _lay_out(tree: Tree) -> Entries:
    entries: Entries = {"usr/bin/wavetap": Link("../lib/wavetap/bin/wavetap")}
    for name, entry in tree.entries.items():
        if name in PUBLIC:
            entries[f"usr/share/{PUBLIC[name]}"] = entry
        elif PurePosixPath(name).match("man1/wavetap*") and isinstance(entry, File):
            entries[f"usr/{name}.gz"] = File(gzip.compress(entry.content, mtime=0))
        else:
            entries[f"{PREFIX}/{name}"] = entry
    return entries


def _control(tree: Tree, kibibytes: int) -> str:
    maintainer = os.environ.get("DEBFULLNAME") or "The wavetap authors"
    if address := os.environ.get("DEBEMAIL"):
        maintainer = address if "<" in address else f"{maintainer} <{address}>"
    glibc, libgcc = dotted(tree.needs.glibc), dotted(tree.needs.libgcc)
    return f"""\
Package: wavetap
Version: {project.version()}
Architecture: amd64
Maintainer: {maintainer}
Installed-Size: {kibibytes}
Depends: libc6 (>= {glibc}), libgcc-s1 (>= {libgcc})
Section: devel
Priority: optional
Description: {project.SUMMARY}
{textwrap.indent(project.DESCRIPTION, " ")}"""


def _unpack(entries: Entries, root: Path, time: int) -> None:
    for name, entry in entries.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(entry, Link):
            path.symlink_to(entry.target)
        else:
            path.write_bytes(entry.content)
            path.chmod(entry.mode)
    for path in [root, *root.rglob("*")]:
        if path.is_dir():
            path.chmod(0o755)
        os.utime(path, (time, time), follow_symlinks=False)
