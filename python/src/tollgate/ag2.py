"""Tollgate as middleware for AG2 1.x. It is written to AG2's source, and has not been run with AG2 itself."""

from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from copy import copy
from functools import partial
from typing import Any, Unpack

from ag2.annotations import Context
from ag2.events import (
    BaseEvent,
    BinaryInput,
    BuiltinToolCallEvent,
    DataInput,
    ModelRequest,
    ModelResponse,
    TextInput,
    ToolCallEvent,
    ToolErrorEvent,
    ToolResult,
    ToolResultEvent,
    ToolResultsEvent,
    UrlInput,
)
from ag2.exceptions import HumanInputError
from ag2.middleware import BaseMiddleware
from ag2.utils import AGENT_CONTEXT_DEPENDENCY_KEY

from ._agent import AgentOptions, Governor, or_else
from ._call import Call, Output, enclosing
from ._gate import BaseGate
from ._records import Caller, GateError, GateRefusal, undecided

__all__ = ["TollgateMiddleware", "govern"]

Next = Callable[[Any, Context], Awaitable[Any]]
# The field in which each kind of part holds what the model reads.
PART_FIELDS = ((TextInput, "content"), (DataInput, "data"), (BinaryInput, "data"), (UrlInput, "url"))
SUBTASK_TOOLS = ("run_subtask", "run_subtasks")
UNGOVERNED_SUBTASK = "A subtask's tools would run ungoverned. Give each the tool_hook, and set subtasks=True."

# The call that the agent's middleware has admitted, which a tool's own hook must not charge again.
_admitted: ContextVar[tuple[object, str, str] | None] = ContextVar("tollgate_admitted", default=None)


def govern(gate: BaseGate, *, subtasks: bool = False, **options: Unpack[AgentOptions]) -> "TollgateMiddleware":
    """A middleware factory that puts a gate before and after each tool, and before each model call.

        agent = Agent("support", config=config, tools=[refund], middleware=[govern(gate)])

    `agent` defaults to the agent's name, and `session` to the id of the conversation's stream.

    Args:
        subtasks: Lets `run_subtask` run. AG2 gives a subtask its parent's tools but not its middleware, so first give
            each tool the factory's `tool_hook`.
    """
    return TollgateMiddleware(gate, Governor(**options), subtasks)


class TollgateMiddleware:
    """AG2 calls this on every turn, for that turn's middleware."""

    def __init__(self, gate: BaseGate, governor: Governor, subtasks: bool) -> None:
        self._client = gate._awaiting
        self._governor = governor
        self._subtasks = subtasks

    def __call__(self, event: BaseEvent, context: Context) -> BaseMiddleware:
        return _Turn(event, context, self)

    @property
    def tool_hook(self) -> Callable[[Next, ToolCallEvent, Context], Awaitable[Any]]:
        """For `tool(function, middleware=[hook])`: governs that tool in subtasks too, under the parent's name."""

        # A plain function, since AG2 deep-copies any other hook.
        async def tollgate(call_next: Next, event: ToolCallEvent, context: Context) -> Any:
            if _admitted.get() == (context.stream.id, event.id, event.name):
                return await call_next(event, context)
            caller = self._caller(context, (enclosing.get() or Caller()).get("agent"))
            return await self._call_tool(caller, call_next, event, context)

        return tollgate

    def _caller(self, context: Context, name: str | None = None) -> Caller:
        name = name or getattr(context.dependencies.get(AGENT_CONTEXT_DEPENDENCY_KEY), "name", None)
        return or_else(self._governor.caller(context, name), {"session": str(context.stream.id)})

    async def _call_tool(self, caller: Caller, call_next: Next, event: ToolCallEvent, context: Context) -> Any:
        if event.name in SUBTASK_TOOLS and not self._subtasks:
            return _refused(event, UNGOVERNED_SUBTASK)
        try:
            # The tool runs on this parse, and not on the text.
            args = event.serialized_arguments
        except (ValueError, RecursionError):
            return _refused(event, "The arguments are not JSON.")
        call = Call(event.name, args, self._governor.using(event.name, caller), _take_apart, (HumanInputError,))
        token = _admitted.set((context.stream.id, event.id, event.name))
        try:
            return await call.run(self._client, partial(call_next, event, context))
        except GateRefusal as refusal:
            # A new one, since AG2 shows the model an error's traceback.
            return ToolErrorEvent.from_call(event, GateRefusal(refusal.decision))
        finally:
            _admitted.reset(token)


class _Turn(BaseMiddleware):
    def __init__(self, event: BaseEvent, context: Context, factory: TollgateMiddleware) -> None:
        super().__init__(event, context)
        self._factory = factory
        self._client, self._governor = factory._client, factory._governor
        self._caller = factory._caller(context)
        self._has_read_history = False

    async def on_turn(self, call_next: Next, event: BaseEvent, context: Context) -> ModelResponse:
        # AG2 also sends requests of its own, such as a background task's result.
        is_users = isinstance(event, ModelRequest) and getattr(event, "origin", "user") == "user"
        words = [part.content for part in event.parts if isinstance(part, TextInput)] if is_users else None
        await self._governor.start_turn(self._client, self._caller, words)
        return await call_next(event, context)

    async def on_llm_call(self, call_next: Next, events: Sequence[BaseEvent], context: Context) -> ModelResponse:
        client, governor, caller = self._client, self._governor, self._caller
        agent = context.dependencies.get(AGENT_CONTEXT_DEPENDENCY_KEY)
        model = getattr(getattr(agent, "config", None), "model", None)
        await governor.before_model(client, caller, model)
        if not self._has_read_history:
            results = [each for event in events for each in _results_in(event)]
            await governor.assume_read(client, caller, [each.name for each in results])
            self._has_read_history = True

        # A tool that the provider runs is only reported, once it has run.
        provided: list[str] = []

        async def note(event: BuiltinToolCallEvent) -> None:
            provided.append(event.name)

        with context.stream.where(BuiltinToolCallEvent).sub_scope(note):
            response = await call_next(events, context)
        answerer, usage = model or response.model or "unknown", response.usage
        await governor.after_model(client, caller, answerer, usage.prompt_tokens, usage.completion_tokens)
        await governor.assume_read(client, caller, provided)
        if not (model or governor.model):
            # A model that only its reply names could not be cleared beforehand.
            await governor.before_model(client, caller, answerer)
        return response

    async def on_tool_execution(self, call_next: Next, event: ToolCallEvent, context: Context) -> Any:
        return await self._factory._call_tool(self._caller, call_next, event, context)


def _results_in(event: BaseEvent) -> list[ToolResultEvent]:
    if isinstance(event, ToolResultsEvent):
        return list(event.results)
    return [event] if isinstance(event, ToolResultEvent) else []


def _refused(event: ToolCallEvent, why: str) -> ToolErrorEvent:
    return ToolErrorEvent.from_call(event, GateRefusal(undecided(event.name, GateError(why))))


def _field_of(part: object) -> str:
    """A file that the provider keeps has only its name."""
    return next((field for kind, field in PART_FIELDS if isinstance(part, kind)), "filename")


def _with(event: Any, **fields: Any) -> Any:
    changed = copy(event)
    vars(changed).update(fields)
    return changed


def _take_apart(event: Any) -> Output:
    if not isinstance(event, ToolResultEvent):
        # A `ClientToolCallEvent`. The gate will not see how it ends, so it must not count as a success.
        return Output("The call was handed to the client.", lambda _: event, is_failure=True)
    result = event.result
    values = [getattr(part, _field_of(part)) for part in result.parts]

    def with_values(clean: list[Any]) -> Any:
        parts = [_with(part, **{_field_of(part): value}) for part, value in zip(result.parts, clean, strict=True)]
        return _with(event, result=ToolResult(parts=parts, final=result.final, metadata=result.metadata))

    if isinstance(event, ToolErrorEvent):
        # The parts hold the formatted traceback, and `error` the exception itself.
        failure = {"error": event.error, "parts": values}
        return Output(failure, lambda clean: _with(with_values(clean["parts"]), error=clean["error"]), is_failure=True)
    # A policy's conditions see a lone part as the result itself.
    return Output(values[0], lambda clean: with_values([clean])) if len(values) == 1 else Output(values, with_values)
