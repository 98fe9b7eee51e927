"""Decorated code does what it did before. This runs both traced and untraced."""

from __future__ import annotations

import asyncio
import inspect
import pickle
import types
import unittest
import weakref
from collections.abc import AsyncGenerator, Generator
from typing import Any

from wavetap import roctx


@roctx.range
@roctx.marked("add")
def add(a: int, /, b: int = 2, *, function: int = 0) -> int:
    """Adds."""
    return a + b + function


@roctx.range
@roctx.marked("echo")
def echo(log: list[str]) -> Generator[Any, Any, str]:
    try:
        yield (yield "first")
    except KeyError:
        yield "caught"
    finally:
        log.append("closed")
    return "result"


@roctx.range
@roctx.marked("echo")
async def async_echo(log: list[str]) -> AsyncGenerator[Any, Any]:
    try:
        yield (yield "first")
    except KeyError:
        yield "caught"
    finally:
        await asyncio.sleep(0)
        log.append("closed")


@roctx.range
@roctx.marked("wait")
async def wait(event: asyncio.Event) -> str:
    try:
        await event.wait()
    except asyncio.CancelledError:
        return "cancelled"
    return "set"


class Tensor:
    pass


class Functions(unittest.TestCase):
    def test_arguments_results_and_identity_are_kept(self) -> None:
        self.assertEqual(add(1, function=4), 7)
        self.assertEqual((add.__name__, add.__doc__), ("add", "Adds."))
        self.assertEqual(list(inspect.signature(add).parameters)[:2], ["a", "b"])
        self.assertIs(pickle.loads(pickle.dumps(add)), add)

    def test_each_stays_the_kind_of_function_that_it_was(self) -> None:
        self.assertTrue(inspect.isgeneratorfunction(echo))
        self.assertTrue(inspect.isasyncgenfunction(async_echo))
        self.assertTrue(inspect.iscoroutinefunction(wait))

    def test_no_exception_is_swallowed(self) -> None:
        for scope in (roctx.range, roctx.process_range, roctx.marked):
            with self.assertRaises(KeyError), scope("x"):
                raise KeyError
        with self.assertRaises(StopIteration):
            roctx.range("x")(next)(iter([]))

    def test_what_is_no_name_or_no_function_is_refused(self) -> None:
        takers: list[Any] = [roctx.range, roctx.process_range, roctx.mark, roctx.marked]
        for taker in takers:
            with self.assertRaisesRegex(TypeError, "must be a str, not bytes"):
                taker(b"x")
        others: list[Any] = [Tensor, staticmethod(add), classmethod(add), property(add)]
        for other in others:
            with self.assertRaisesRegex(TypeError, "only a function"):
                roctx.range("x")(other)


class Generators(unittest.TestCase):
    def test_send_throw_and_return_pass_through(self) -> None:
        steps = echo([])
        seen = [next(steps), steps.send("sent"), steps.throw(KeyError())]
        self.assertEqual(seen, ["first", "sent", "caught"])
        with self.assertRaises(StopIteration) as end:
            next(steps)
        self.assertEqual(end.exception.value, "result")

    def test_closing_runs_the_cleanup_at_once(self) -> None:
        log: list[str] = []
        steps = echo(log)
        next(steps)
        steps.close()
        self.assertEqual(log, ["closed"])

    def test_no_item_is_kept_alive(self) -> None:
        @roctx.range
        def tensors() -> Generator[Tensor, None, None]:
            yield Tensor()

        @roctx.range
        async def async_tensors() -> AsyncGenerator[Tensor, None]:
            yield Tensor()

        async def main() -> None:
            plain, other = tensors(), async_tensors()
            items = [weakref.ref(next(plain)), weakref.ref(await other.asend(None))]
            self.assertEqual([item() for item in items], [None, None])

        asyncio.run(main())


class Coroutines(unittest.TestCase):
    def test_results_and_cancellation_pass_through(self) -> None:
        async def main() -> list[str]:
            event = asyncio.Event()
            tasks = [asyncio.create_task(wait(event)) for _ in range(2)]
            await asyncio.sleep(0)
            tasks[0].cancel()
            event.set()
            return await asyncio.gather(*tasks)

        self.assertEqual(asyncio.run(main()), ["cancelled", "set"])

    def test_a_generator_that_could_be_awaited_still_can(self) -> None:
        @roctx.range
        @types.coroutine
        def old_style() -> Generator[None, None, int]:
            yield
            return 5

        async def main() -> int:
            return await old_style()

        self.assertEqual(asyncio.run(main()), 5)

    def test_asend_athrow_and_aclose_pass_through(self) -> None:
        async def main() -> None:
            log: list[str] = []
            steps = async_echo(log)
            seen = [await steps.asend(None), await steps.asend("sent")]
            seen.append(await steps.athrow(KeyError()))
            await steps.aclose()
            self.assertEqual(seen + log, ["first", "sent", "caught", "closed"])

        asyncio.run(main())

    def test_the_loop_closes_abandoned_generators_once_and_quietly(self) -> None:
        log: list[str] = []
        kept = [async_echo(log) for _ in range(8)]

        async def main() -> None:
            loop = asyncio.get_running_loop()
            loop.set_exception_handler(lambda _, context: log.append(str(context)))
            for steps in kept:
                await steps.asend(None)

        asyncio.run(main())
        self.assertEqual(log, ["closed"] * 8)


if __name__ == "__main__":
    unittest.main()
