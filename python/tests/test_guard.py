import asyncio
import inspect
import itertools
from contextvars import ContextVar

import pytest
from support import MARKER, SECRET, SSN

from tollgate import AsyncGate, Gate, GateRefusal


async def collect(parts):
    return [part async for part in parts]


@pytest.mark.parametrize("kind", [Gate, AsyncGate])
def test_either_client_guards_every_kind_of_function(workspace, kind):
    gate = workspace.gate(kind)

    @gate.guard
    def plain(name: str) -> str:
        """Finds a customer."""
        return f"{name} {SSN}"

    @gate.guard
    async def coroutine():
        await asyncio.sleep(0)
        return SSN

    @gate.guard
    def generator():
        yield from ["one", SSN]

    @gate.guard
    async def async_generator():
        yield SSN

    class Callable:
        async def __call__(self):
            return SSN

    assert plain("Ana") == f"Ana {MARKER}"
    assert (plain.__doc__, str(inspect.signature(plain))) == ("Finds a customer.", "(name: str) -> str")
    assert asyncio.run(coroutine()) == asyncio.run(gate.guard(name="instance")(Callable())()) == MARKER
    assert list(generator()) == ["one", MARKER]
    assert asyncio.run(collect(async_generator())) == [MARKER]
    names = ["plain", "coroutine", "instance", "generator", "async_generator"]
    assert workspace.outcomes() == [(name, "executed") for name in names]


def test_a_secret_in_two_yields_is_withheld_whole(gate):
    @gate.guard
    def stream():
        yield from [SECRET[:15], SECRET[15:]]

    with pytest.raises(GateRefusal, match="OUTPUT_SECRET_DETECTED"):
        next(stream())


@pytest.mark.parametrize("chunks", [["SSN 123-4", "5-6789"], [b"Card 4111 1111 ", b"1111 1111"], [SSN, SSN]])
def test_personal_data_in_two_yields_is_redacted(gate, chunks):
    @gate.guard
    def stream():
        yield from chunks

    parts = list(stream())
    assert [type(part) for part in parts] == [type(chunk) for chunk in chunks]
    assert not any(map(str.isdigit, str(parts)))


def test_a_generator_leaves_no_call_open(workspace, gate):
    @gate.guard
    def count(limit):
        yield from itertools.islice(itertools.count(), limit)

    @gate.guard
    def failing():
        yield 1
        raise ValueError(SSN)

    count(1)
    assert next(count(5)) == 0
    with pytest.raises(OverflowError):
        next(count(None))
    with pytest.raises(ValueError, match="REDACTED"):
        list(failing())
    assert workspace.outcomes() == [("count", "executed"), ("count", "error"), ("failing", "error")]


def test_the_gate_sees_the_arguments_that_the_tool_will(workspace, proxy):
    gate = workspace.gate(url=proxy.url)

    class Mailer:
        @gate.guard(name="mail", ignore=["connection"], server="post")
        def send(self, connection, to, /, *files, cc=None, retries=3, **headers):
            return to

    assert Mailer().send(iter([]), "ana", "a.txt", subject="Hello") == "ana"
    Mailer().send(None, "eve", to="ana")
    first, second = (body for path, body in proxy.requests if path == "/v1/check")
    assert first["args"] == {"to": "ana", "files": ["a.txt"], "retries": 3, "subject": "Hello"}
    assert (first["tool"], first["server"]) == ("mail", "post")
    assert second["args"] == {"to": "eve", "retries": 3, "headers": {"to": "ana"}}


def test_a_tool_inside_a_tool_takes_its_session(workspace, gate):
    chat = ContextVar("chat")
    inner = gate.guard(name="inner")(lambda: 1)
    outer = gate.guard(name="outer", agent="support", session=chat.get)(lambda: inner())
    chat.set("chat-1")
    outer()
    inner()
    sessions = [(tool, session) for tool, _, session in workspace.callers()]
    assert sessions == [("inner", "chat-1"), ("outer", "chat-1"), ("inner", "default")]


def test_a_misspelt_option_is_refused(gate):
    with pytest.raises(TypeError, match="sesion"):
        gate.guard(sesion="chat")
