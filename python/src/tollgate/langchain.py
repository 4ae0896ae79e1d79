"""Tollgate as middleware for LangChain's `create_agent`."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial, wraps
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

from ._agent import AgentOptions, Governor, newest_words, or_else
from ._call import Call, Output
from ._client import Client
from ._gate import BaseGate
from ._guard import awaited, called
from ._io import run_now
from ._records import Caller, Decision, GateRefusal, release

__all__ = ["govern"]

Handler = Callable[[Any], Awaitable[Any]]


def govern(gate: BaseGate, **options: Unpack[AgentOptions]) -> AgentMiddleware[Any, Any]:
    """Middleware that puts a gate before and after each tool, and before each model call.

        agent = create_agent(model, tools, middleware=[govern(gate, agent="support")])

    List it after any middleware that changes a call or the model. The session defaults to the run's `thread_id`.
    """
    return Tollgate(gate, Governor(**options))


class Tollgate(AgentMiddleware[Any, Any]):
    def __init__(self, gate: BaseGate, governor: Governor) -> None:
        self._gate = gate
        self._governor = governor

    def before_agent(self, state: Any, runtime: Any) -> None:
        run_now(self._start(self._gate._blocking, state, runtime))

    async def abefore_agent(self, state: Any, runtime: Any) -> None:
        await self._start(self._gate._awaiting, state, runtime)

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[[Any], Any]) -> Any:
        return run_now(self._call_model(self._gate._blocking, request, lambda each: called(partial(handler, each))))

    async def awrap_model_call(self, request: ModelRequest[Any], handler: Handler) -> Any:
        return await self._call_model(self._gate._awaiting, request, handler)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[Any], Any]) -> Any:
        return run_now(self._call_tool(self._gate._blocking, request, lambda each: called(partial(handler, each))))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> Any:
        return await self._call_tool(self._gate._awaiting, request, handler)

    def _caller(self, runtime: Any) -> Caller:
        thread = get_config().get("configurable", {}).get("thread_id")
        return or_else(self._governor.caller(runtime.context), {"session": None if thread is None else str(thread)})

    async def _start(self, client: Client, state: Any, runtime: Any) -> None:
        """The words are taken now, since other middleware may later add human messages that a model wrote."""
        caller, messages = self._caller(runtime), state["messages"]
        await self._governor.start_turn(client, caller, newest_words([(each.type, each.content) for each in messages]))
        await self._governor.assume_read(client, caller, [each.name for each in messages if each.type == "tool"])

    async def _call_model(self, client: Client, request: ModelRequest[Any], handler: Handler) -> ModelResponse[Any]:
        governor, caller, model = self._governor, self._caller(request.runtime), _model_name(request.model)
        await governor.before_model(client, caller, model)
        # LangChain passes on to the provider any tool that it cannot invoke.
        tools = [
            tool
            for tool in request.tools
            if not isinstance(tool, dict) or await governor.may_offer(client, caller, _provider_name(tool))
        ]
        response: ModelResponse[Any] = await handler(request.override(tools=tools))
        reply = next((each for each in response.result if isinstance(each, AIMessage)), AIMessage(""))
        usage: Any = reply.usage_metadata or {}
        answerer = model or reply.response_metadata.get("model_name") or "unknown"
        await governor.after_model(client, caller, answerer, usage.get("input_tokens"), usage.get("output_tokens"))
        if not (model or governor.model):
            # A model that only its reply names could not be cleared beforehand.
            await governor.before_model(client, caller, answerer)
        return response

    async def _call_tool(self, client: Client, request: ToolCallRequest, handler: Handler) -> Any:
        name, args, call_id = request.tool_call["name"], request.tool_call["args"], request.tool_call["id"]
        caller = self._governor.using(name, self._caller(request.runtime))
        call = Call(name, args, caller, partial(_take_apart, request.tool), (GraphBubbleUp,))
        try:
            return await _AdmittedCall(self._gate, call, await call.admit(client)).handle(client, request, handler)
        except GateRefusal as refusal:
            return ToolMessage(str(refusal), name=name, tool_call_id=call_id, status="error")


class _AdmittedCall:
    """Output is scanned inside the tool, because LangChain hands it to callbacks and traces before middleware."""

    def __init__(self, gate: BaseGate, call: Call, decision: Decision) -> None:
        self._gate = gate
        self._call = call
        self._unused = [decision]
        self._refusal: Decision | None = None

    def _take_decision(self) -> Decision | None:
        # One step, since the tool's thread and a cancellation may both come for it.
        try:
            return self._unused.pop()
        except IndexError:
            return None

    async def handle(self, client: Client, request: ToolCallRequest, handler: Handler) -> Any:
        # The decision is still here if the arguments were invalid, or later middleware answered or chose another tool.
        try:
            reply = await handler(request.override(tool=self._scanning(request.tool)) if request.tool else request)
        except BaseException as error:
            if (decision := self._take_decision()) is None:
                raise
            completion = await self._call.fail(client, decision, error)
        else:
            if self._refusal is not None:
                raise GateRefusal(self._refusal)
            if (decision := self._take_decision()) is None:
                return reply
            completion = await self._call.finish(client, decision, reply)
            del reply
        return release(completion)

    def _scanning(self, tool: BaseTool) -> BaseTool:
        # LangChain reads the signatures of these two, to know what to pass them.
        @wraps(tool._run)
        def run(*args: Any, **kwargs: Any) -> Any:
            return run_now(self._execute(self._gate._blocking, partial(called, partial(tool._run, *args, **kwargs))))

        @wraps(tool._arun)
        async def arun(*args: Any, **kwargs: Any) -> Any:
            return await self._execute(self._gate._awaiting, partial(awaited, partial(tool._arun, *args, **kwargs)))

        scanning = tool.model_copy()
        vars(scanning).update(_run=run, _arun=arun)
        return scanning

    async def _execute(self, client: Client, execute: Callable[[], Awaitable[Any]]) -> Any:
        # Middleware that retries takes withheld output for a failure, but the tool has done its work.
        if self._refusal is not None:
            raise GateRefusal(self._refusal)
        # Each retry by later middleware is a call of its own.
        decision = self._take_decision() or await self._call.admit(client)
        completion = await self._call.attempt(client, decision, execute)
        if not completion.allowed:
            self._refusal = completion.decision
        return release(completion)


def _take_apart(tool: BaseTool | None, returned: Any) -> Output:
    if isinstance(returned, ToolMessage):
        is_failure = returned.status == "error"
        return Output(returned.content, lambda content: returned.model_copy(update={"content": content}), is_failure)
    if isinstance(returned, Command):
        return Output(returned.update, lambda update: replace(returned, update=update))
    if tool and tool.response_format == "content_and_artifact" and isinstance(returned, tuple) and len(returned) == 2:
        content = _take_apart(None, returned[0])
        return content._replace(with_value=lambda value: (content.with_value(value), returned[1]))
    return Output(returned)


def _model_name(model: object) -> str | None:
    names = (getattr(model, field, None) for field in ("model_name", "model", "model_id"))
    return next((name for name in names if isinstance(name, str)), None)


def _provider_name(tool: dict[str, Any]) -> object:
    """Google's have neither a name nor a type, only a key."""
    return tool.get("name") or tool.get("function", {}).get("name") or tool.get("type") or next(iter(tool), None)
