"""What the binaries need of the system that they are installed on."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from .project import PackageError, output_of

Version = tuple[int, ...]

# The parts of glibc and libgcc, all of which a manylinux wheel may count on.
SYSTEM = re.compile(
    r"lib(c|m|dl|rt|pthread|util|gcc_s)\.so\.\d|ld-linux-x86-64\.so\.2",
)
# Versions that name a feature of the loader, and the first release with it.
FEATURES = {
    "GLIBC_ABI_DT_RELR": "GLIBC_2.36",
    "GLIBC_ABI_DT_X86_64_PLT": "GLIBC_2.43",
    "GLIBC_ABI_GNU2_TLS": "GLIBC_2.43",
}
# Every manylinux policy since glibc 2.17's promises this much.
LATEST_LIBGCC = (4, 8, 0)


def parse_version(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


@dataclass
class Needs:
    """The oldest glibc and libgcc that serve, and a file that sets the former."""

    glibc: Version = (2, 17)
    glibc_user: str = "Rust's library"
    libgcc: Version = (3, 0)

    def add(self, prefix: Path, name: str) -> None:
        """Takes in a binary. It must work wherever the prefix is moved to."""
        listing = output_of("readelf", "-hdVW", prefix / name)
        if not re.search(r"Machine:.*X86-64", listing):
            raise PackageError(f"{name} is not for x86-64")
        for library in re.findall(r"\(NEEDED\).*\[(.*)\]", listing):
            is_ours = "/" not in library and (prefix / "lib" / library).exists()
            if not is_ours and not SYSTEM.fullmatch(library):
                raise PackageError(f"{name} needs {library}, which no package brings")
        for folders in re.findall(r"\((?:RPATH|RUNPATH)\).*?\[(.*)\]", listing):
            if set(folders.split(":")) != {"$ORIGIN"}:
                raise PackageError(f"{name} looks for libraries in {folders}")

        # The loader refuses a missing version even if only weak symbols have it.
        for wanted in re.findall(r"Name: ((?:GLIBC|GCC)_\S+) +Flags:", listing):
            owner, _, number = FEATURES.get(wanted, wanted).partition("_")
            if not re.fullmatch(r"\d+(\.\d+)+", number):
                raise PackageError(f"{name} needs {wanted}, of no known release")
            version = parse_version(number)
            if owner == "GCC":
                if version > LATEST_LIBGCC:
                    raise PackageError(f"{name} needs {wanted}, which is too recent")
                self.libgcc = max(self.libgcc, version)
            elif version[:2] > self.glibc:
                self.glibc, self.glibc_user = version[:2], name
