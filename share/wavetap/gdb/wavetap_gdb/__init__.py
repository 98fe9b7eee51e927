"""The lane trace inside GDB. Only `command` and `dbgapi` need GDB to run."""


class TraceError(Exception):
    """Its text is a sentence for the user."""
