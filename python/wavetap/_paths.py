"""Where the wheel's copy of the install is."""

from pathlib import Path

_PREFIX = Path(__file__).absolute().with_name("_prefix")


def prefix() -> Path:
    """The folder with bin/, lib/, include/ and share/, for CMAKE_PREFIX_PATH."""
    return _PREFIX


def command() -> Path:
    """The `wavetap` program itself, which starts no Python."""
    return _PREFIX / "bin/wavetap"


def library_dir() -> Path:
    """The libraries, with `cmake/` and `pkgconfig/` beside them."""
    return _PREFIX / "lib"


def include_dir() -> Path:
    """The C headers."""
    return _PREFIX / "include"
