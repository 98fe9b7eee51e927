"""The Python package, with the install inside it as `wavetap/_prefix`.

It adds one module and one command to an environment, both called `wavetap`.
"""

from __future__ import annotations

import base64
import hashlib
import stat
import time
import zipfile
from pathlib import Path, PurePosixPath

from . import project
from .tree import DOCUMENTS, File, Link, Tree

# The command goes by the name that it is called under.
ALIAS = b"""\
#!/usr/bin/env bash
exec -a "${0##*/}" "$(dirname "$(readlink -f "$0")")/wavetap" "$@"
"""


def metadata() -> str:
    return f"""\
Metadata-Version: 2.1
Name: wavetap
Version: {project.version()}
Summary: {project.SUMMARY}
License: MIT
Classifier: Operating System :: POSIX :: Linux
Classifier: Typing :: Typed
Requires-Python: >=3.9
Provides-Extra: pandas
Requires-Dist: pandas>=1.5; extra == "pandas"
Requires-Dist: pyarrow>=12; extra == "pandas"
Description-Content-Type: text/plain

{project.DESCRIPTION}"""


def info_folder() -> str:
    return f"wavetap-{project.version()}.dist-info"


def write(tree: Tree, folder: Path) -> Path:
    major, minor = tree.needs.glibc
    tag = f"py3-none-manylinux_{major}_{minor}_x86_64"
    sources = project.REPO / "python/wavetap"
    files = {
        f"wavetap/{source.name}": File(source.read_bytes())
        for source in sorted([*sources.glob("*.py"), sources / "py.typed"])
    }
    for name in tree.entries:
        place = "wavetap/_prefix/" + name
        if name.startswith(DOCUMENTS):
            place = info_folder() + name.removeprefix(DOCUMENTS)
        files[place] = _as_file(tree, name)
    for name, text in {
        "METADATA": metadata(),
        "WHEEL": "Wheel-Version: 1.0\nGenerator: wavetap_build\n"
        f"Root-Is-Purelib: false\nTag: {tag}\n",
        "entry_points.txt": "[console_scripts]\nwavetap = wavetap.__main__:main\n",
    }.items():
        files[f"{info_folder()}/{name}"] = File(text.encode())
    record = f"{info_folder()}/RECORD"
    rows = [f"{name},{_digest(it)},{len(it.content)}\n" for name, it in files.items()]
    files[record] = File("".join([*rows, f"{record},,\n"]).encode())

    path = folder / f"wavetap-{project.version()}-{tag}.whl"
    date = time.gmtime(project.timestamp())[:6]
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in files.items():
            info = zipfile.ZipInfo(name, date)
            info.external_attr = (stat.S_IFREG | file.mode) << 16
            archive.writestr(info, file.content, zipfile.ZIP_DEFLATED)
    return path


def _as_file(tree: Tree, name: str) -> File:
    """A wheel holds no links. Only a copy of a library serves both `-l` and `dlopen`."""
    entry = tree.entries[name]
    if not isinstance(entry, Link):
        return entry
    if name.startswith("bin/"):
        return File(ALIAS, executable=True)
    return _as_file(tree, str(PurePosixPath(name).with_name(entry.target)))


def _digest(file: File) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.content).digest())
    return "sha256=" + digest.decode().rstrip("=")
