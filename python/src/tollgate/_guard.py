"""The decorator's wrappers, one for each kind of function."""

import inspect
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import aclosing, closing
from dataclasses import replace
from functools import partial, wraps
from itertools import islice
from typing import Any

from ._call import Call, Output
from ._client import Client
from ._io import run_now

MAX_YIELDS = 1_000_000
ENDLESS = f"The tool yielded more than {MAX_YIELDS:,} values."


def arguments(signature: inspect.Signature, ignored: Collection[str], args: Any, kwargs: Any) -> dict[str, Any]:
    """A call's arguments by name, as the tool will have them. A default counts, unless it is None."""
    given = signature.bind(*args, **kwargs).arguments
    named: dict[str, Any] = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD and name in given and named.keys().isdisjoint(given[name]):
            named |= given[name]
        elif name in given:
            named[name] = given[name]
        elif parameter.default is not parameter.empty and parameter.default is not None:
            named[name] = parameter.default
    if (first := next(iter(signature.parameters), None)) in ("self", "cls"):
        ignored = {first, *ignored}
    return {name: value for name, value in named.items() if name not in ignored}


async def called(function: Callable[[], Any]) -> Any:
    return function()


async def awaited(function: Callable[[], Any]) -> Any:
    result = function()
    return await result if inspect.isawaitable(result) else result


async def _drained(function: Callable[[], Any]) -> list[Any]:
    with closing(function()) as generator:
        parts = list(islice(generator, MAX_YIELDS + 1))
    if len(parts) > MAX_YIELDS:
        raise OverflowError(ENDLESS)
    return parts


async def _drained_async(function: Callable[[], Any]) -> list[Any]:
    parts = []
    async with aclosing(function()) as generator:
        async for part in generator:
            parts.append(part)
            if len(parts) > MAX_YIELDS:
                raise OverflowError(ENDLESS)
    return parts


def _take_apart(parts: list[Any]) -> Output:
    """Chunks of text go as the parts of a message, which the gate scans both apart and joined."""
    if not all(isinstance(part, str | bytes) for part in parts):
        return Output(parts)
    return Output([{"text": part} for part in parts], lambda clean: [part["text"] for part in clean])


def guarded(
    function: Callable[..., Any], call_of: Callable[[Any, Any], Call], blocking: Client, awaiting: Client
) -> Callable[..., Any]:
    """A function of the same kind. A generator's values are scanned together, since a secret may span two."""

    def run(client: Client, drive: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        call = call_of(args, kwargs)
        if drive in (_drained, _drained_async):
            call = replace(call, take_apart=_take_apart)
        return call.run(client, partial(drive, partial(function, *args, **kwargs)))

    def plain(*args: Any, **kwargs: Any) -> Any:
        return run_now(run(blocking, called, args, kwargs))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await run(awaiting, awaited, args, kwargs)

    def generator(*args: Any, **kwargs: Any) -> Iterator[Any]:
        yield from run_now(run(blocking, _drained, args, kwargs))

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        for part in await run(awaiting, _drained_async, args, kwargs):
            yield part

    kinds: list[tuple[Callable[[Any], bool], Callable[..., Any]]] = [
        (inspect.iscoroutinefunction, coroutine),
        (inspect.isgeneratorfunction, generator),
        (inspect.isasyncgenfunction, async_generator),
    ]
    wrapper = next((each for is_kind, each in kinds if is_kind(function) or is_kind(type(function).__call__)), plain)
    return wraps(function)(wrapper)
