"""`python -m wavetap`, and the wheel's `wavetap`: becomes the real command.

The traced program inherits from this process, so what Python changed is undone first.
"""

import os
import signal
import sys
from pathlib import Path

from ._paths import command


def main() -> None:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    _restore_locale()
    try:
        os.execv(command(), ["wavetap", *sys.argv[1:]])
    except OSError as error:
        print(f"wavetap: cannot run {command()}: {error.strerror}", file=sys.stderr)
        sys.exit(2)


def _restore_locale() -> None:
    """Python sets LC_CTYPE when it starts in the C locale."""
    try:
        given = Path("/proc/self/environ").read_bytes().split(b"\0")
    except OSError:
        return
    os.environb.pop(b"LC_CTYPE", None)
    for name, _, value in (variable.partition(b"=") for variable in given):
        if name == b"LC_CTYPE":
            os.environb[name] = value


if __name__ == "__main__":
    main()
