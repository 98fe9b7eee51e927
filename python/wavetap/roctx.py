"""Ranges and marks in the program's own trace. Untraced, they load and record nothing.

A wrong argument raises the same error whether or not the program is traced.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

from . import _decorate, _library

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _not_a_name(name: object) -> TypeError:
    return TypeError(f"a name must be a str, not {type(name).__name__}")


class _Named:
    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        if not isinstance(name, str):
            raise _not_a_name(name)
        self._name = name


class Range(_Named):
    """What `range` gives. Any number of threads may be in one, any number of times."""

    __slots__ = ()

    def __enter__(self) -> None:
        if roctx := _library.active:
            roctx.push(self._name)

    def __exit__(self, *error: object) -> None:
        if roctx := _library.active:
            roctx.pop()

    def __call__(self, function: _Function) -> _Function:
        _decorate.check(function)
        name = self._name

        @functools.wraps(function)
        def plain(*args: Any, **kwargs: Any) -> Any:
            if not (roctx := _library.active):
                return function(*args, **kwargs)
            roctx.push(name)
            try:
                return function(*args, **kwargs)
            finally:
                roctx.pop()

        resumable = _decorate.resumable(function, lambda: _SuspendedRanges(name))
        return cast(_Function, resumable or plain)


class _SuspendedRanges:
    """A generator's range, and those open inside it, which leave the thread with it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._inner: list[str] = []
        self._depth: int | None = None

    def __enter__(self) -> None:
        if roctx := _library.active:
            self._depth = roctx.depth()
            for name in (self._name, *self._inner):
                roctx.push(name)

    def __exit__(self, *error: object) -> None:
        if (roctx := _library.active) and self._depth is not None:
            self._inner = roctx.pop_to(self._depth)[1:]


@overload
def range(name: str, /) -> Range: ...
@overload
def range(function: _Function, /) -> _Function: ...
def range(name: Any, /) -> Any:
    """A range on this thread: `with range("x"):`, `@range("x")`, or just `@range`.

    Kernels and copies that are launched inside have it as their marker. A decorated
    generator or `async` function gets one range for each stretch that it runs.
    """
    if isinstance(name, str) or not callable(name):
        return Range(name)
    return Range(getattr(name, "__qualname__", type(name).__qualname__))(name)


class process_range(_Named):
    """`with process_range("x"):` is a range of the whole process.

    It may span `await` and `yield`, overlap others, and end on another thread.
    """

    __slots__ = ("_ids",)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._ids: list[int] = []

    def __enter__(self) -> None:
        if roctx := _library.active:
            self._ids.append(roctx.start(self._name))

    def __exit__(self, *error: object) -> None:
        if (roctx := _library.active) and self._ids:
            roctx.stop(self._ids.pop())


def mark(name: str) -> None:
    """Marks this moment."""
    if not isinstance(name, str):
        raise _not_a_name(name)
    if roctx := _library.active:
        roctx.mark(name)


class marked(_Named):
    """`@marked("x")` marks the start of each call, and `with marked("x"):` a block's."""

    __slots__ = ()

    def __enter__(self) -> None:
        mark(self._name)

    def __exit__(self, *error: object) -> None:
        pass

    def __call__(self, function: _Function) -> _Function:
        _decorate.check(function)

        @functools.wraps(function)
        def plain(*args: Any, **kwargs: Any) -> Any:
            mark(self._name)
            return function(*args, **kwargs)

        resumable = _decorate.resumable(function, lambda: _FirstStretch(self._name))
        return cast(_Function, resumable or plain)


class _FirstStretch:
    def __init__(self, name: str) -> None:
        self._unmarked = [name]

    def __enter__(self) -> None:
        if self._unmarked:
            mark(self._unmarked.pop())

    def __exit__(self, *error: object) -> None:
        pass


def pause() -> None:
    """Asks the tracer to record nothing until `resume`."""
    if roctx := _library.active:
        roctx.control("roctxProfilerPause")


def resume() -> None:
    """Ends a `pause`, or the one of `wavetap run --start-paused`."""
    if roctx := _library.active:
        roctx.control("roctxProfilerResume")


def enable() -> None:
    """Loads roctx for a profiler that starts inside the program. May raise OSError."""
    _library.active = _library.active or _library.load()
