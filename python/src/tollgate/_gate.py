"""The two clients that users hold."""

import inspect
from collections.abc import Awaitable, Callable, Collection, Mapping
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeAlias, TypeVar, Unpack, cast, overload

import httpx

from ._agent import or_else
from ._call import Call, enclosing
from ._client import Client
from ._connection import Connection
from ._guard import arguments, awaited, called, guarded
from ._io import AsyncIo, BlockingIo, Work, run_now
from ._records import CallContext, Caller

P = ParamSpec("P")
T = TypeVar("T")
Tool = TypeVar("Tool", bound=Callable[..., Any])
PerCall: TypeAlias = T | Callable[[], T | None] | None


class BaseGate:
    """Either client can block and can await, so the decorator and the adapters take either."""

    def __init__(
        self,
        url: str,
        key: str,
        *,
        wait_for_approval_seconds: float = 0,
        timeout_seconds: float = 10,
        workspace: str | None = None,
        httpx_options: Mapping[str, Any] | None = None,
    ) -> None:
        """Connects when first asked.

        Args:
            url: Where the gate is served, as in `https://gate.example.com`.
            key: An agent's key, or the admin key.
            wait_for_approval_seconds: How long a held call waits for a person. By default it is refused at once.
            timeout_seconds: The longest that one request takes, with its retries.
            workspace: Which workspace the admin key acts in. Any other key knows its own.
            httpx_options: Passed to httpx's clients, such as `verify` or `proxy`.
        """
        # Calls that wait for a person each hold a connection, and must not keep the others waiting.
        options = {"limits": httpx.Limits(max_connections=None, max_keepalive_connections=20), **(httpx_options or {})}
        self._blocking_io, self._async_io = BlockingIo(options), AsyncIo(options)
        self._blocking, self._awaiting = (
            Client(Connection(io, url, key, workspace, timeout_seconds), wait_for_approval_seconds)
            for io in (self._blocking_io, self._async_io)
        )

    @overload
    def guard(self, function: Tool, /) -> Tool: ...

    @overload
    def guard(
        self,
        /,
        *,
        name: str | None = None,
        ignore: Collection[str] = (),
        agent: PerCall[str] = None,
        session: PerCall[str] = None,
        user: PerCall[str] = None,
        server: PerCall[str] = None,
        context: PerCall[CallContext] = None,
    ) -> Callable[[Tool], Tool]: ...

    def guard(self, function: Any = None, /, *, name: Any = None, ignore: Any = (), **caller: Any) -> Any:
        """Puts the gate before and after a function, a coroutine function or a generator of either kind.

            @gate.guard(agent="support", session=current_chat.get)
            def find_customer(name: str) -> Customer: ...

        The function then raises `GateRefusal` when it is denied or held, or its output is withheld.

        Args:
            name: The tool's name in the policy. Defaults to the function's.
            ignore: Parameters that the host fills, such as a connection. They are not sent, and neither is `self`.
            caller: Each is a value, or a function that gives it at the time of the call.
        """
        if unknown := caller.keys() - Caller.__annotations__.keys():
            raise TypeError(f"guard() takes no {min(unknown)}.")
        if function is None:
            return partial(self.guard, name=name, ignore=ignore, **caller)
        signature = inspect.signature(function)
        tool = name or getattr(function, "__name__", None)
        if tool is None:
            raise TypeError("This tool has no name of its own. Give guard() a name.")
        ignored = {ignore} if isinstance(ignore, str) else set(ignore)

        def call_of(args: Any, kwargs: Any) -> Call:
            now = cast(Caller, {field: value() if callable(value) else value for field, value in caller.items()})
            return _call(tool, arguments(signature, ignored, args, kwargs), now)

        return guarded(function, call_of, self._blocking, self._awaiting)


def _call(tool: str, args: Mapping[str, Any], caller: Caller) -> Call:
    return Call(tool, args, or_else(caller, enclosing.get()))


def _blocking(method: Callable[Concatenate[Client, P], Work[T]]) -> Callable[Concatenate[BaseGate, P], T]:
    def call(gate: BaseGate, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return run_now(method(gate._blocking, *args, **kwargs))

    wraps(method)(call)
    return call


def _awaiting(method: Callable[Concatenate[Client, P], Work[T]]) -> Callable[Concatenate[BaseGate, P], Work[T]]:
    async def call(gate: BaseGate, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await method(gate._awaiting, *args, **kwargs)

    wraps(method)(call)
    return call


class Gate(BaseGate):
    """A blocking client of `tollgate serve` or of a deployed gate. Threads may share it.

        gate = Gate("http://127.0.0.1:8787", os.environ["TOLLGATE_KEY"])

    When the gate cannot be asked, each method that decides denies with `GATE_ERROR`.
    """

    check = _blocking(Client.check)
    complete = _blocking(Client.complete)
    screen = _blocking(Client.screen)
    turn = _blocking(Client.turn)
    taint = _blocking(Client.taint)
    charge = _blocking(Client.charge)
    runnable_tools = _blocking(Client.runnable_tools)
    wait_for_approval = _blocking(Client.wait_for_approval)

    def run(self, tool: str, args: Mapping[str, Any], function: Callable[..., T], **caller: Unpack[Caller]) -> T:
        """Checks a call, runs `function(**args)` if it may, and scans what comes back.

            page = gate.run("fetch", {"url": url}, fetch, session="chat-1")

        Raises a `GateRefusal`, or the function's own error once sanitised.
        """
        execute = partial(called, partial(function, **args))
        return cast(T, run_now(_call(tool, args, caller).run(self._blocking, execute)))

    def close(self) -> None:
        """Closes the connections. A later request opens another."""
        self._blocking_io.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncGate(BaseGate):
    """`Gate` for asyncio.

        async with AsyncGate(url, key) as gate:
            decision = await gate.check("search", {"query": "tolls"})

    A task that is cancelled in `check`, `complete` or `run` closes its call before it ends.
    """

    check = _awaiting(Client.check)
    complete = _awaiting(Client.complete)
    screen = _awaiting(Client.screen)
    turn = _awaiting(Client.turn)
    taint = _awaiting(Client.taint)
    charge = _awaiting(Client.charge)
    runnable_tools = _awaiting(Client.runnable_tools)
    wait_for_approval = _awaiting(Client.wait_for_approval)

    async def run(
        self, tool: str, args: Mapping[str, Any], function: Callable[..., Awaitable[T] | T], **caller: Unpack[Caller]
    ) -> T:
        """As `Gate.run`. What `function` returns is awaited, if it can be."""
        execute = partial(awaited, partial(function, **args))
        return cast(T, await _call(tool, args, caller).run(self._awaiting, execute))

    async def aclose(self) -> None:
        """Closes the connections, as the end of `asyncio.run` does. A later request opens another."""
        self._blocking_io.close()
        await self._async_io.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
