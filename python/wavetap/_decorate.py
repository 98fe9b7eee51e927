"""Wraps a function of any kind in one of the same kind.

A generator or a coroutine shares its thread with others while it is suspended. So it is
in its scope only for each stretch that it runs.
"""

from __future__ import annotations

import functools
import inspect
import sys
import types
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from typing import Any, Protocol


class Scope(Protocol):
    """Belongs to one call, and is entered for each stretch of it."""

    def __enter__(self) -> None: ...

    def __exit__(self, *error: object) -> None: ...


class _Stretches(Generator[Any, Any, Any], Awaitable[Any]):
    """Stands for a generator, or for what is awaited, and resumes it in the scope."""

    def __init__(self, inner: Any, scope: Scope) -> None:
        self._inner, self._scope = inner, scope

    def __await__(self) -> Generator[Any, Any, Any]:
        return self

    def send(self, value: Any) -> Any:
        with self._scope:
            return self._inner.send(value)

    def throw(self, kind: Any, value: Any = None, traceback: Any = None) -> Any:
        with self._scope:
            return self._inner.throw(kind if value is None else value)

    def close(self) -> None:
        with self._scope:
            self._inner.close()


def resumable(
    function: Callable[..., Any], new_scope: Callable[[], Scope]
) -> Callable[..., Any] | None:
    """The wrapper of a generator or `async` function; None for any other."""

    def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        return (yield from _Stretches(function(*args, **kwargs), new_scope()))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await _Stretches(function(*args, **kwargs), new_scope())

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        inner, scope = function(*args, **kwargs), new_scope()
        step = _first_step(inner)
        while True:
            try:
                # In a list, so that we keep no item alive once it is handed on.
                item = [await _Stretches(step, scope)]
            except StopAsyncIteration:
                return
            try:
                step = inner.asend((yield item.pop()))
            except GeneratorExit:
                await _Stretches(inner.aclose(), scope)
                raise
            except BaseException as error:  # noqa: BLE001 - it is the inner one's
                step = inner.athrow(error)

    if inspect.iscoroutinefunction(function):
        return functools.wraps(function)(coroutine)
    if inspect.isasyncgenfunction(function):
        return functools.wraps(function)(async_generator)
    if not inspect.isgeneratorfunction(function):
        return None
    code = getattr(function, "__code__", None)
    if code and code.co_flags & inspect.CO_ITERABLE_COROUTINE:
        return functools.wraps(function)(types.coroutine(generator))
    return functools.wraps(function)(generator)


def _first_step(inner: AsyncGenerator[Any, Any]) -> Any:
    """Hides `inner` from the event loop, which would close it and its wrapper at once."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return inner.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


def check(function: object) -> None:
    """Refuses what would stop working once it was inside a plain function."""
    if isinstance(function, (type, staticmethod)) or not callable(function):
        raise TypeError(
            f"only a function can be decorated, not {function!r}; "
            "on a method, this goes below @staticmethod, @classmethod or @property"
        )
