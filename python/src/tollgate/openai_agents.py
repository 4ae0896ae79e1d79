"""Tollgate for the OpenAI Agents SDK."""

import json
import re
from collections.abc import Awaitable, Callable
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeVar, Unpack

from agents import (
    Agent,
    ApplyPatchTool,
    FunctionTool,
    GuardrailFunctionOutput,
    InputGuardrail,
    LocalShellTool,
    ModelResponse,
    RunContextWrapper,
    ShellTool,
    Tool,
)
from agents.lifecycle import AgentHooksBase

from ._agent import AgentOptions, Governor, newest_words, or_else
from ._call import Call
from ._gate import BaseGate
from ._guard import awaited
from ._records import Caller, GateError, GateRefusal, undecided

__all__ = ["govern"]

AnyAgent = TypeVar("AnyAgent", bound=Agent[Any])
Run = RunContextWrapper[Any]
ANSWER = re.compile(r"_call(?:_output)?$")


def govern(gate: BaseGate, agent: AnyAgent, /, **options: Unpack[AgentOptions]) -> AnyAgent:
    """Puts a gate around an agent, in place: its tools, its model calls, its clones and the agents it hands off to.

        support = govern(gate, Agent(name="support", tools=[refund]), session=lambda context: context.chat_id)

    Govern each agent once, those behind `as_tool` included. The `agent` option defaults to the agent's name.
    """
    own = Governor(**options)
    if vars(agent).setdefault("_tollgate_given", (gate, own)) != (gate, own):
        raise TypeError(f'Agent "{agent.name}" is already governed. Make `session` a function of the run\'s context.')
    _Oversight(gate, own, agent._oversight.inherited if isinstance(agent, _Governed) else Governor()).adopt(agent)
    return agent


@dataclass(frozen=True)
class _Oversight:
    gate: BaseGate
    own: Governor
    inherited: Governor
    """That of an agent which hands off to this one. A run that resumes here has nothing else to go by."""

    def adopt(self, agent: Agent[Any]) -> None:
        # The SDK clones an agent by calling its class, so a class of its own is what a clone keeps.
        kind = type(agent)
        bases = (kind,) if isinstance(agent, _Governed) else (_Governed, kind)
        agent.__class__ = type(kind.__name__, bases, {"_oversight": self})
        self.attach(agent)

    def attach(self, agent: Agent[Any]) -> None:
        """The application may replace any of these lists, so this runs before each step."""
        if TURN not in agent.input_guardrails:
            agent.input_guardrails = [*agent.input_guardrails, TURN]
        if not isinstance(agent.hooks, _Meter):
            agent.hooks = _Meter(agent.hooks)
        for handoff in agent.handoffs:
            if isinstance(handoff, Agent):
                self._hand_to(handoff)
            elif target := getattr(handoff, "_agent_ref", None):
                self._hand_to(target())
            elif not isinstance(handoff.on_invoke_handoff, _Handoff):
                handoff.on_invoke_handoff = _Handoff(handoff.on_invoke_handoff, self._hand_to)

    def _hand_to(self, agent: Agent[Any]) -> None:
        own, older = self.own, self.inherited
        handed = Governor(None, own.session or older.session, own.user or older.user, own.context or older.context)
        if not isinstance(agent, _Governed):
            _Oversight(self.gate, Governor(), handed).adopt(agent)
        elif agent._oversight.inherited == Governor() != handed:
            replace(agent._oversight, inherited=handed).adopt(agent)

    def caller(self, agent: Agent[Any], run: Run) -> Caller:
        # `usage` is the one object that a run shares with the agents that it hands off to.
        first = vars(run.usage).get("_tollgate_caller")
        caller = or_else(self.own.caller(run.context, agent.name), first or self.inherited.caller(run.context))
        vars(run.usage).setdefault("_tollgate_caller", caller)
        return caller

    async def offer(self, tool: Tool, caller: Caller) -> Tool | None:
        """A governed copy of a tool, since agents may share the original. None if it must not be offered."""

        async def run(args: object, execute: Callable[..., Any], *given: object) -> Any:
            call = Call(tool.name, args, self.own.using(tool.name, caller))
            return await call.run(self.gate._awaiting, partial(awaited, partial(execute, *given)))

        governed: Any = copy(tool)
        if isinstance(tool, FunctionTool):
            # Inside the SDK's error handling where it has any, which would put a raw error in the trace.
            handler = governed.on_invoke_tool
            has_inner = hasattr(handler, "_invoke_tool_impl") and handler is not tool.on_invoke_tool
            owner, field = (handler, "_invoke_tool_impl") if has_inner else (governed, "on_invoke_tool")
            setattr(owner, field, partial(_invoke, run, tool.name, getattr(owner, field)))
        elif isinstance(tool, ShellTool) and tool.executor:
            governed.executor = lambda request: run(asdict(request.data.action), tool.executor, request)
        elif isinstance(tool, LocalShellTool):
            governed.executor = lambda request: _or_denial(run(request.data.action, tool.executor, request))
        elif isinstance(tool, ApplyPatchTool):

            def editing(method: str) -> Callable[[Any], Any]:
                edit = getattr(tool.editor, method)
                return lambda change: run({"type": change.type, "path": change.path, "diff": change.diff}, edit, change)

            edits = {method: editing(method) for method in ("create_file", "update_file", "delete_file")}
            governed.editor = SimpleNamespace(**edits)
        else:
            return tool if await self.own.may_offer(self.gate._awaiting, caller, tool.name) else None
        return governed  # type: ignore[no-any-return]


async def _or_denial(work: Awaitable[Any]) -> Any:
    try:
        return await work
    except GateRefusal as refusal:
        return str(refusal)


async def _invoke(run: Callable[..., Any], name: str, invoke: Callable[..., Any], context: Run, text: str) -> Any:
    try:
        # The SDK parses the text in the same way, so the gate sees what the tool will.
        args = json.loads(text or "{}")
    except (ValueError, RecursionError):
        return undecided(name, GateError("The arguments are not JSON.")).message
    return await _or_denial(run(args, invoke, context, text))


class _Governed(Agent[Any]):
    """The SDK asks an agent for its tools and its prompt before every model call."""

    _oversight: _Oversight

    def __post_init__(self) -> None:
        super().__post_init__()  # type: ignore[no-untyped-call]
        self._oversight.attach(self)

    async def get_all_tools(self, run_context: Run) -> list[Tool]:
        self._oversight.attach(self)
        caller = self._oversight.caller(self, run_context)
        tools = [await self._oversight.offer(tool, caller) for tool in await super().get_all_tools(run_context)]
        return [tool for tool in tools if tool is not None]

    async def get_system_prompt(self, run_context: Run) -> str | None:
        oversight = self._oversight
        await oversight.own.before_model(oversight.gate._awaiting, oversight.caller(self, run_context), self._priced_as)
        return await super().get_system_prompt(run_context)

    @property
    def _priced_as(self) -> str:
        """An agent that leaves its model to the runner does not know it."""
        name = getattr(self.model, "model", self.model)
        return name if isinstance(name, str) else "unknown"


async def _start_turn(run: Run, agent: Any, given: Any) -> GuardrailFunctionOutput:
    if isinstance(agent, _Governed):
        oversight, items = agent._oversight, [{"role": "user", "content": given}] if isinstance(given, str) else given
        client, caller = oversight.gate._awaiting, oversight.caller(agent, run)
        words = newest_words([(item.get("role"), item.get("content")) for item in items])
        await oversight.own.start_turn(client, caller, words)
        await oversight.own.assume_read(client, caller, _tools_that_answered(items))
    return GuardrailFunctionOutput(output_info=None, tripwire_triggered=False)


TURN: InputGuardrail[Any] = InputGuardrail(_start_turn, name="Tollgate", run_in_parallel=False)


def _tools_that_answered(history: list[Any]) -> list[object]:
    names = {item.get("call_id"): item["name"] for item in history if "name" in item and item.get("call_id")}
    return [
        item.get("name") or names.get(item.get("call_id")) or ANSWER.sub("", item["type"])
        for item in history
        if ANSWER.search(item.get("type") or "")
    ]


class _Meter(AgentHooksBase[Any, Any]):
    """Charges each reply, and passes every event on to the application's own hooks."""

    def __init__(self, hooks: AgentHooksBase[Any, Any] | None) -> None:
        self._hooks = hooks or AgentHooksBase()
        for event in dir(AgentHooksBase):
            if event.startswith("on_") and event != "on_llm_end":
                setattr(self, event, getattr(self._hooks, event))

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_hooks"), name)

    async def on_llm_end(self, context: Run, agent: Agent[Any], response: ModelResponse) -> None:
        if isinstance(agent, _Governed):
            oversight, tokens = agent._oversight, (response.usage.input_tokens, response.usage.output_tokens)
            caller = oversight.caller(agent, context)
            await oversight.own.after_model(oversight.gate._awaiting, caller, agent._priced_as, *tokens)
        await self._hooks.on_llm_end(context, agent, response)


@dataclass(frozen=True)
class _Handoff:
    """Governs the agent that a hand-written handoff chooses."""

    choose: Callable[[Run, str], Awaitable[Any]]
    adopt: Callable[[Any], None]

    async def __call__(self, run: Run, text: str) -> Any:
        agent = await self.choose(run, text)
        self.adopt(agent)
        return agent
