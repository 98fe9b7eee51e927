"""A program with every kind of range. Each launch has a grid of its own size."""

import asyncio
import contextlib
import ctypes
import os
import threading
from collections.abc import AsyncIterator, Iterator

from wavetap import roctx

kernels = ctypes.CDLL(os.environ["KERNELS"])


def launch(grid: int) -> None:
    assert kernels.launch(grid) == 0


@roctx.range
def bare() -> None:
    launch(1)
    with roctx.range("block"):
        launch(2)
    launch(3)


@roctx.range("fails")
def fails() -> None:
    raise KeyError


@roctx.marked("first batch")
@roctx.range("batches")
def batches() -> Iterator[None]:
    with roctx.range("held"):
        launch(5)
        yield
        launch(7)
    launch(8)


@roctx.range("task")
async def task(name: str, grid: int) -> None:
    with roctx.process_range(f"all of {name}"), roctx.range(name):
        await asyncio.sleep(0)
        launch(grid)


@roctx.range("stream")
async def stream() -> AsyncIterator[None]:
    await asyncio.sleep(0)
    launch(11)
    yield


async def serve() -> None:
    await asyncio.gather(task("left", 9), task("right", 10))
    async for _ in stream():
        launch(12)


bare()
with contextlib.suppress(KeyError):
    fails()
launch(4)
for _ in batches():
    launch(6)
asyncio.run(serve())
with roctx.range("main thread"):
    other = threading.Thread(target=launch, args=[13])
    other.start()
    other.join()
roctx.pause()
launch(99)
roctx.resume()
with roctx.marked("é \0 \udc80"):
    launch(14)
