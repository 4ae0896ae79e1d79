"""One tool call, from the gate's leave to its scanned output. The decorator and every adapter run tools through it."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ._client import Client
from ._records import Caller, Completion, Decision, enforce, release, unscanned

enclosing: ContextVar[Caller | None] = ContextVar("tollgate_enclosing", default=None)
"""The caller of the governed tool that this code runs in. An agent that starts there is a sub-agent."""


class Output(NamedTuple):
    """The part of what a tool returned that can reach the model."""

    value: Any
    with_value: Callable[[Any], Any] = lambda value: value
    """Makes what the tool returned anew, around a sanitised value."""
    is_failure: bool = False


@dataclass(frozen=True)
class Call:
    tool: str
    args: Any
    caller: Caller
    take_apart: Callable[[Any], Output] = Output
    control_flow: tuple[type[Exception], ...] = ()
    """The exceptions with which a framework pauses or ends a run. They are not the tool's output."""

    async def admit(self, client: Client) -> Decision:
        return enforce(await client.check(self.tool, self.args, **self.caller))

    async def run(self, client: Client, execute: Callable[[], Awaitable[Any]]) -> Any:
        """Raises a `GateRefusal`, or the tool's own error once sanitised."""
        return release(await self.attempt(client, await self.admit(client), execute))

    async def attempt(self, client: Client, decision: Decision, execute: Callable[[], Awaitable[Any]]) -> Completion:
        """Runs an admitted call, and closes it however it ends.

        The caller raises what it must, so that no chain of errors and no frame of a traceback holds the raw output.
        """
        token = enclosing.set(self.caller)
        try:
            returned = await execute()
        except BaseException as error:
            return await self.fail(client, decision, error)
        finally:
            enclosing.reset(token)
        return await self.finish(client, decision, returned)

    async def fail(self, client: Client, decision: Decision, error: BaseException) -> Completion:
        if isinstance(error, Exception) and not isinstance(error, self.control_flow):
            return await client.complete(decision, error=error)
        await client.abandon(decision, f"The call was ended by {type(error).__name__}.")
        raise error

    async def finish(self, client: Client, decision: Decision, returned: Any) -> Completion:
        output = self.take_apart(returned)
        if output.is_failure:
            completion = await client.complete(decision, error=output.value)
        else:
            completion = await client.complete(decision, output.value)
        if not completion.allowed:
            return completion
        value = completion.error if output.is_failure else completion.result
        try:
            return replace(
                completion, result=returned if value is output.value else output.with_value(value), error=None
            )
        except Exception as cause:
            return unscanned(self.tool, cause)
