"""What the adapters share: who is acting, the user's words, tools that the provider runs, and what a model costs."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict, TypeVar

from ._call import enclosing
from ._client import Client
from ._records import CallContext, Caller, enforce, release

T = TypeVar("T")
PerRun: TypeAlias = T | Callable[[Any], T | None] | None
NAME = re.compile(r"[^\x00-\x1f\x7f-\x9f]{1,256}")


class AgentOptions(TypedDict, total=False):
    """The options that every adapter takes. A function is given the run's context."""

    agent: str
    """The name that freezes, `agents` globs and records use."""
    session: PerRun[str]
    """The conversation. Like `user` and `context`, a sub-agent's defaults to its parent's."""
    user: PerRun[str]
    """The person for whom the agent acts."""
    context: PerRun[CallContext]
    """Facts for a policy's conditions, such as the user's role."""
    server: PerRun[str]
    """Where the tools live. A function is given a tool's name."""
    model: str
    """The name to look up in `model_costs`, in place of the framework's."""
    delegated: bool
    """A model writes this agent's prompts, so they vouch for nothing. Inside a governed tool, that is known."""


def _value_in(option: Any, run: object) -> Any:
    return option(run) if callable(option) else option


def or_else(caller: Caller, parent: Caller | None) -> Caller:
    """A sub-agent takes after its parent, or it would start untainted and on nobody's budget."""
    parent = parent or {}
    return caller | {
        "session": caller.get("session") or parent.get("session"),
        "user": caller.get("user") or parent.get("user"),
        "context": caller.get("context") or parent.get("context"),
    }


def newest_words(messages: Sequence[tuple[object, object]]) -> list[str] | None:
    """The text of the user's messages that end a list of roles and contents. Attachments are not the user's words."""
    words: list[str] = []
    for role, content in reversed(messages):
        if role not in ("user", "human"):
            break
        parts = content if isinstance(content, list) else [content]
        words[:0] = [text for text in map(_text_of, parts) if text is not None]
    return words or None


def _text_of(part: object) -> str | None:
    if isinstance(part, Mapping):
        return part.get("text") if part.get("type") in ("text", "input_text") else None
    return part if isinstance(part, str) else None


@dataclass(frozen=True)
class Governor:
    """An agent's options, and the steps of its runs other than tool calls."""

    agent: str | None = None
    session: PerRun[str] = None
    user: PerRun[str] = None
    context: PerRun[CallContext] = None
    server: PerRun[str] = None
    model: str | None = None
    delegated: bool = False

    def caller(self, run: object, name: str | None = None) -> Caller:
        own = Caller(
            agent=self.agent or name,
            session=_value_in(self.session, run),
            user=_value_in(self.user, run),
            context=_value_in(self.context, run),
        )
        return or_else(own, enclosing.get())

    def using(self, tool: str, caller: Caller) -> Caller:
        return caller | Caller(server=_value_in(self.server, tool))

    async def start_turn(self, client: Client, caller: Caller, words: object) -> None:
        is_delegated = self.delegated or enclosing.get() is not None
        enforce(await client.turn(None if is_delegated else words, **caller))

    async def assume_read(self, client: Client, caller: Caller, tools: Iterable[object]) -> None:
        """Taints the session as these tools' output would, for output that reaches the model past the gate."""
        for tool in dict.fromkeys(map(_tool_name, tools)):
            release(await client.taint(tool, **self.using(tool, caller)))

    async def may_offer(self, client: Client, caller: Caller, provider_tool: object) -> bool:
        """No call to a tool that the provider runs reaches the gate. So it is barred, or else taken as read."""
        tool = _tool_name(provider_tool)
        runnable = await client.runnable_tools([tool], **self.using(tool, caller))
        await self.assume_read(client, caller, runnable)
        return bool(runnable)

    async def before_model(self, client: Client, caller: Caller, model: str | None) -> None:
        """Raises if the agent is frozen, the model has no price or a budget is spent, before any more is."""
        enforce(await client.turn(**caller))
        if name := self.model or model:
            enforce(await client.charge(model=name, input_tokens=0, output_tokens=0, if_priced=True, **caller))

    async def after_model(
        self, client: Client, caller: Caller, model: str | None, read: float | None, written: float | None
    ) -> None:
        """Charges a reply. One that spends the last of a budget has been paid for, so it stands."""
        name = self.model or model or "unknown"
        decision = await client.charge(
            model=name, input_tokens=round(read or 0), output_tokens=round(written or 0), if_priced=True, **caller
        )
        if "GATE_ERROR" in decision.reason_codes:
            enforce(decision)


def _tool_name(name: object) -> str:
    """A history also holds whatever names the model made up."""
    return name if isinstance(name, str) and NAME.fullmatch(name) else "unknown"
