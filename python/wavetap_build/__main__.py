"""The work of scripts/package, which checks the arguments: PREFIX DIR GLIBC KIND..."""

import sys
import tempfile
from pathlib import Path

from . import binaries, deb, tarball, wheel
from .project import PackageError
from .tree import Tree

WRITERS = {"tarball": tarball.write, "deb": deb.write, "wheel": wheel.write}


def main(prefix: str, output: str, glibc: str, *kinds: str) -> None:
    tree = Tree.read(Path(prefix))
    if tree.needs.glibc > binaries.parse_version(glibc):
        floor = binaries.dotted(tree.needs.glibc)
        raise PackageError(
            f"{tree.needs.glibc_user} needs glibc {floor}, which is later than {glibc}: "
            f"build on an older system, such as Debian 12, or pass --glibc {floor}"
        )
    Path(output).mkdir(parents=True, exist_ok=True)
    # No package gets its name until all are whole.
    with tempfile.TemporaryDirectory(dir=output, prefix=".partial-") as drafts:
        written = [WRITERS[kind](tree, Path(drafts)) for kind in dict.fromkeys(kinds)]
        for draft in written:
            print(draft.replace(Path(output, draft.name)))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (PackageError, OSError) as error:
        sys.exit(f"package: {error}")
