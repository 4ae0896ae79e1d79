"""The two ways to wait.

The client is written once, as coroutines over an `Io`. Those of `BlockingIo` never suspend, so `run_now` can run the
same code to its end without an event loop.
"""

import asyncio
import os
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import httpx

T = TypeVar("T")
Work: TypeAlias = Coroutine[Any, Any, T]


class Reply(NamedTuple):
    status: int
    content_type: str
    body: bytes


class Io(Protocol):
    async def send(self, request: httpx.Request, seconds: float) -> Reply:
        """Raises `TimeoutError` or one of httpx's errors."""

    async def sleep(self, seconds: float) -> None: ...

    async def shield(self, work: Work[T], undo: Callable[[T], Work[None]] | None = None) -> T:
        """Finishes `work` even if the caller is cancelled. Its outcome then goes to `undo`, not to the caller."""


def run_now(work: Work[T]) -> T:
    try:
        work.send(None)
    except StopIteration as end:
        outcome: T = end.value
        return outcome
    work.close()
    raise RuntimeError("A blocking call tried to wait for an event loop.")


class BlockingIo:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options
        # A forked process that shared its parent's connections could read the answer to another's call.
        self._clients: dict[int, httpx.Client] = {}

    async def send(self, request: httpx.Request, seconds: float) -> Reply:
        deadline = time.monotonic() + seconds
        process = os.getpid()
        client = self._clients.get(process) or self._clients.setdefault(process, httpx.Client(**self._options))
        request.extensions["timeout"] = httpx.Timeout(seconds).as_dict()
        response = client.send(request, stream=True, follow_redirects=False)
        try:
            chunks = []
            # httpx times each read, so an answer that trickles in would never be late.
            for chunk in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise TimeoutError
                chunks.append(chunk)
        finally:
            response.close()
        return Reply(response.status_code, response.headers.get("content-type", ""), b"".join(chunks))

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    async def shield(self, work: Work[T], undo: Callable[[T], Work[None]] | None = None) -> T:
        return await work

    def close(self) -> None:
        if client := self._clients.pop(os.getpid(), None):
            client.close()


class AsyncIo:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options
        # A connection belongs to the loop that opened it, and each `asyncio.run` makes a new loop.
        self._clients: dict[asyncio.AbstractEventLoop, AsyncGenerator[httpx.AsyncClient, None]] = {}

    async def _lend_client(self, loop: asyncio.AbstractEventLoop) -> AsyncGenerator[httpx.AsyncClient, None]:
        """A generator, because a loop closes its generators as it ends."""
        try:
            async with httpx.AsyncClient(**{**self._options, "timeout": None}) as client:
                while True:
                    yield client
        finally:
            self._clients.pop(loop, None)

    async def send(self, request: httpx.Request, seconds: float) -> Reply:
        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            self._clients[loop] = self._lend_client(loop)
        client = await anext(self._clients[loop])
        async with asyncio.timeout(seconds):
            response = await client.send(request, follow_redirects=False)
        return Reply(response.status_code, response.headers.get("content-type", ""), response.content)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def shield(self, work: Work[T], undo: Callable[[T], Work[None]] | None = None) -> T:
        task = asyncio.create_task(work)
        cancellation = None
        while not task.done():
            try:
                await asyncio.wait([task])
            except asyncio.CancelledError as error:
                cancellation = error
        if cancellation is None:
            return task.result()
        if not task.cancelled() and task.exception() is None and undo:
            await self.shield(undo(task.result()))
        raise cancellation

    async def close(self) -> None:
        if lender := self._clients.pop(asyncio.get_running_loop(), None):
            await lender.aclose()
