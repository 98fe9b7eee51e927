"""The lane trace inside GDB. `command`, `dbgapi`, `frames` and `launches` need GDB."""


class TraceError(Exception):
    """Its text is a sentence for the user."""
