"""Stands in for the names that the middleware imports from AG2. It cannot show that AG2 agrees."""

import json
import sys
import traceback
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

AGENT_CONTEXT_DEPENDENCY_KEY = "agent"
BaseEvent = Context = ModelResponse = object
HumanInputError = type("HumanInputError", (Exception,), {})
_KINDS = "TextInput DataInput BinaryInput UrlInput ModelRequest ToolResultsEvent ToolResultEvent BuiltinToolCallEvent"
TextInput, DataInput, BinaryInput, UrlInput, ModelRequest, ToolResultsEvent, ToolResultEvent, BuiltinToolCallEvent = (
    type(name, (SimpleNamespace,), {}) for name in _KINDS.split()
)


@dataclass
class ToolResult:
    parts: list
    final: bool = False
    metadata: Any = None


@dataclass
class ToolCallEvent:
    name: str
    arguments: str = "{}"
    id: str = "call_0"

    @property
    def serialized_arguments(self):
        return json.loads(self.arguments)


class ToolErrorEvent(ToolResultEvent):
    @classmethod
    def from_call(cls, call, error):
        text = TextInput(content="".join(traceback.format_exception(error)))
        return cls(parent_id=call.id, name=call.name, error=error, result=ToolResult([text]))


class BaseMiddleware:
    def __init__(self, event, context):
        self.initial_event, self.context = event, context


@dataclass
class Stream:
    id: Any = field(default_factory=uuid4)
    listener: Any = None

    def where(self, _):
        return self

    @contextmanager
    def sub_scope(self, listener):
        self.listener = listener
        yield


for _name in ("", ".annotations", ".events", ".exceptions", ".middleware", ".utils"):
    sys.modules[f"ag2{_name}"] = sys.modules[__name__]
