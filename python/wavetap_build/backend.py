"""The hooks of PEP 517, through which pip builds from a checkout or a git URL."""

from __future__ import annotations

import tempfile
from pathlib import Path

from . import project, tarball, wheel
from .tree import Entries, File, Tree


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    folder = Path(metadata_directory, wheel.info_folder())
    folder.mkdir()
    (folder / "METADATA").write_text(wheel.metadata(), encoding="utf-8")
    return folder.name


def build_wheel(
    wheel_directory: str,
    config_settings: object = None,
    metadata_directory: str | None = None,
) -> str:
    """It is for this machine, so any glibc will do. Its tag says which it needs."""
    try:
        with tempfile.TemporaryDirectory() as prefix:
            project.output_of(project.REPO / "scripts/install", prefix)
            return wheel.write(Tree.read(Path(prefix)), Path(wheel_directory)).name
    except project.PackageError as error:
        raise SystemExit(f"wavetap: {error}") from None


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The files that git tracks."""
    entries: Entries = {"PKG-INFO": File(wheel.metadata().encode())}
    for name in project.output_of("git", "ls-files", "-z").split("\0"):
        path = project.REPO / name
        if path.is_file():
            entries[name] = File(path.read_bytes(), bool(path.stat().st_mode & 0o100))
    top = f"wavetap-{project.version()}"
    tarball.archive(Path(sdist_directory, f"{top}.tar.gz"), top, entries)
    return f"{top}.tar.gz"
