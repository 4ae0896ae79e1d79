import asyncio
import inspect
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from uuid import uuid4

import pytest
from support import ANA, MARKER, SECRET, SSN

from tollgate import AsyncGate, Gate, GateError, GateRefusal


class Awaited:
    """Runs each method of an `AsyncGate` in a loop of its own, so that one test serves both clients."""

    def __init__(self, *args, **options):
        self.gate = AsyncGate(*args, **options)

    def __getattr__(self, name):
        assert inspect.iscoroutinefunction(getattr(self.gate, name))
        return lambda *args, **options: asyncio.run(getattr(self.gate, name)(*args, **options))


@pytest.fixture(params=[Gate, Awaited])
def kind(request):
    return request.param


def test_a_call_is_checked_scanned_and_closed(workspace, kind):
    gate, session = workspace.gate(kind), uuid4()
    decision = gate.check("find", {"name": "Ana"}, agent="support", session=session, context={"role": "clerk"})
    completion = gate.complete(decision, {"ssn": SSN})
    assert completion.result == {"ssn": MARKER}
    assert "OUTPUT_REDACTED" in completion.decision.reason_codes
    assert workspace.callers() == [("find", "support", str(session))]
    assert not gate.complete(decision, "again")


def test_a_denial_is_false_and_its_tool_does_not_run(workspace, kind):
    gate = workspace.gate(kind)
    assert not gate.check("delete_all")
    with pytest.raises(GateRefusal, match="SECRET_DETECTED"):
        gate.run("post", {"body": SECRET}, lambda body: pytest.fail("It ran"))


def test_the_users_words_vouch_after_a_taint(workspace, kind):
    gate = workspace.gate(kind)
    assert gate.turn(f"Write to {ANA}") and gate.taint("web_search")
    assert gate.check("send_email", {"to": ANA})
    assert gate.check("send_email", {"to": "eve@example.org"}).action == "HOLD"
    assert gate.screen("page", f"SSN {SSN}").result == f"SSN {MARKER}"
    assert gate.runnable_tools(["find", "delete_all"]) == ["find"]


def test_charges(workspace, kind):
    gate = workspace.gate(kind)
    assert gate.charge(model="scripted", input_tokens=100, output_tokens=50)
    assert gate.charge(Decimal("0.3"))
    assert workspace.spent() == 0.5
    assert gate.charge(0.5).reason_codes == ["BUDGET_EXCEEDED"]
    with pytest.raises(GateError, match="price"):
        gate.charge(model="other", input_tokens=1)


@pytest.mark.parametrize("approved", [True, False])
def test_a_held_call_waits_for_a_person(workspace, kind, approved):
    workspace.answer_next_hold(approved)
    decision = workspace.gate(kind, wait_for_approval_seconds=60).check("wire", {"amount": 5})
    assert decision.allowed is approved
    assert ("APPROVAL_REJECTED" in decision.reason_codes) is not approved


def test_a_wait_ends_with_the_call_still_held(workspace, kind):
    gate = workspace.gate(kind, wait_for_approval_seconds=0.05)
    decision = gate.check("wire")
    assert decision.action == "HOLD"
    assert gate.wait_for_approval(decision.approval_id, 0) == "pending"


def test_a_wait_outlasts_an_outage(workspace, proxy, kind):
    proxy.faults = [lambda forward: forward(), *[lambda _: (503, b"")] * 3]
    workspace.answer_next_hold(True)
    assert workspace.gate(kind, proxy.url, wait_for_approval_seconds=60).check("wire")


def test_a_lost_answer_is_asked_for_again_and_charged_once(workspace, proxy, kind):
    proxy.faults = [lambda forward: forward() and None, lambda _: (502, b"")]
    assert workspace.gate(kind, proxy.url).check("find")
    assert len(proxy.requests) == 3
    assert workspace.spent() == 0.001


def test_a_charge_is_never_repeated(workspace, proxy, kind):
    proxy.faults = [lambda forward: forward() and None]
    assert workspace.gate(kind, proxy.url).charge(0.25).reason_codes == ["GATE_ERROR"]
    assert workspace.spent() == 0.25


@pytest.mark.parametrize(
    ("answer", "tries"),
    [
        ((503, SSN.encode()), 3),
        ((500, b'{"allowed":true}'), 1),
        ((307, b""), 1),
        ((200, b"<html>"), 1),
        ((200, b"[]"), 1),
        ((200, b'{"allowed":"false"}'), 1),
    ],
)
def test_anything_but_the_gates_answer_denies(workspace, proxy, kind, answer, tries):
    proxy.faults = [lambda _: answer] * 5
    decision = workspace.gate(kind, proxy.url).check("find", {"ssn": SSN})
    assert (decision.allowed, decision.reason_codes, len(proxy.requests)) == (False, ["GATE_ERROR"], tries)
    assert SSN not in decision.message


def test_a_result_is_withheld_when_the_gate_goes_away(workspace, proxy, kind):
    proxy.faults = [lambda forward: forward(), *[lambda _: None] * 3]
    with pytest.raises(GateRefusal, match="withheld: GATE_ERROR"):
        workspace.gate(kind, proxy.url).run("find", {}, lambda: SSN)


def test_a_silent_gate_denies(kind):
    with socket.create_server(("127.0.0.1", 0)) as server:
        gate = kind(f"http://ana:hunter2@127.0.0.1:{server.getsockname()[1]}", "key", timeout_seconds=0.05)
        answers = [gate.check("find"), gate.turn("Hello"), gate.charge(1), gate.taint("web"), gate.screen("web", "")]
        assert not any(answers)
        assert "did not answer within 0.05 s" in answers[0].message
        assert "hunter2" not in answers[0].message
        with pytest.raises(GateError) as raised:
            gate.wait_for_approval("id", 0)
        assert raised.value.__context__ is None


def test_an_agents_key_acts_as_it_is_pinned(workspace, kind):
    key = workspace.ask("POST", "/v1/keys", agent="support", session="chat")["key"]
    gate = kind(workspace.url + "/", key + "\r\n", timeout_seconds=60)
    assert gate.run("find", {}, lambda: 1) == 1
    assert workspace.callers() == [("find", "support", "chat")]
    assert "status 403" in gate.check("find", agent="other").message
    assert "status 401" in kind(workspace.url, "wrong").check("find").message


@pytest.mark.parametrize(("mode", "passes"), [("ENFORCE", False), ("OBSERVE", True)])
def test_what_is_too_large_still_closes_its_call(workspace, kind, mode, passes):
    workspace.push(mode=mode, limits={"max_bytes": 2000}, policies=[{"type": "output_scan"}])
    gate, large = workspace.gate(kind), "word " * 1_000_000
    completion = gate.complete(gate.check("read"), large)
    assert (completion.allowed, completion.result is large) == (passes, passes)
    assert completion.receipt


@pytest.mark.parametrize(
    "settings",
    [
        {"url": "gate.example.com"},
        {"url": None},
        {"key": ""},
        {"key": "one\ntwo"},
        {"timeout_seconds": 0},
        {"wait_for_approval_seconds": float("nan")},
    ],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Gate(**{"url": "http://127.0.0.1", "key": "key", **settings})


def test_threads_and_tasks_get_their_own_answers(workspace, gate):
    def echo(number):
        return gate.run("echo", {}, lambda: [number, SSN])

    async def gather():
        async with workspace.gate(AsyncGate) as gate:
            return await asyncio.gather(*(gate.run("echo", {}, lambda each=each: [each, SSN]) for each in range(24)))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(echo, range(24))) == asyncio.run(gather()) == [[each, MARKER] for each in range(24)]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_opens_its_own_connection(workspace):
    ports = []

    def note(response):
        ports.append(response.extensions["network_stream"].get_extra_info("client_addr"))

    gate = workspace.gate(httpx_options={"event_hooks": {"response": [note]}})
    assert gate.turn()
    if (child := os.fork()) == 0:
        os._exit(0 if gate.turn() and ports[0] != ports[1] else 1)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize(("stage", "outcome"), [("check", "error"), ("tool", "error"), ("complete", "executed")])
def test_cancellation_leaves_no_call_open(workspace, proxy, stage, outcome):
    arrived, cancelled = threading.Event(), threading.Event()

    def linger(forward):
        arrived.set()
        cancelled.wait()
        return forward()

    async def tool():
        assert stage != "check"
        if stage == "tool":
            arrived.set()
            await asyncio.Event().wait()

    async def main():
        task = asyncio.create_task(workspace.gate(AsyncGate, proxy.url).run("slow", {}, tool))
        await asyncio.to_thread(arrived.wait)
        for _ in range(3):
            task.cancel()
            await asyncio.sleep(0)
        cancelled.set()
        with pytest.raises(asyncio.CancelledError):
            await task

    proxy.faults = {"check": [linger], "tool": [], "complete": [lambda forward: forward(), linger]}[stage]
    asyncio.run(main())
    assert workspace.outcomes() == [("slow", outcome)]


def test_a_wait_for_approval_can_be_cancelled(workspace):
    async def main():
        task = asyncio.create_task(workspace.gate(AsyncGate, wait_for_approval_seconds=float("inf")).check("wire"))
        await asyncio.to_thread(workspace.next_hold)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    assert workspace.spent() == 0
