import asyncio
from uuid import uuid4

import numpy
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware, wrap_tool_call
from langchain.tools import BaseTool, ToolRuntime, tool
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from support import ANA, MARKER, SECRET, SSN

from tollgate import GateError, GateRefusal
from tollgate.langchain import govern


def call(name, **args):
    return {"name": name, "args": args, "id": uuid4().hex}


class Scripted(BaseChatModel):
    """Makes each call in turn, and then says that it is done. Each reply costs 0.02."""

    model_name: str = "scripted"
    script: list
    read: list | None = None
    offered: list | None = None

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        self.offered = tools
        return self

    def _generate(self, messages, *_, **__):
        self.read = [message.content for message in messages if message.type == "tool"]
        usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
        reply = AIMessage("Done", tool_calls=[self.script.pop(0)] if self.script else [], usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def scripted(*calls):
    return Scripted(script=list(calls))


@pytest.fixture(params=["invoke", "ainvoke"])
def run(request):
    def run(agent, given="Hello", context=None, **config):
        given = given if isinstance(given, Command) else {"messages": given}
        result = getattr(agent, request.param)(
            given, {"configurable": {"thread_id": "chat"}, **config}, context=context
        )
        return asyncio.run(result) if request.param == "ainvoke" else result

    return run


def named(name, function, **options):
    return tool(name, description=name, **options)(function)


find = named("find", lambda: {"ssn": SSN})
send_email = named("send_email", lambda to: "Sent")


class Heard(BaseCallbackHandler):
    def __init__(self):
        self.outputs = []

    def on_tool_end(self, output, **_):
        self.outputs.append(output)

    on_tool_error = on_tool_end


def test_calls_are_checked_results_scanned_and_replies_charged(workspace, gate, run):
    model, heard = scripted(call("find"), call("delete_all"), call("leak")), Heard()
    tools = [find, named("delete_all", lambda: pytest.fail("It ran")), named("leak", lambda: SECRET)]
    middleware = govern(gate, agent="support", user=lambda context: context["user"])
    run(create_agent(model, tools, middleware=[middleware]), context={"user": "ana"}, callbacks=[heard])
    assert model.read[0] == f'{{"ssn": "{MARKER}"}}'
    assert "TOOL_BLOCKED" in model.read[1] and "OUTPUT_BLOCKED" in model.read[2]
    assert workspace.callers() == [(name, "support", "chat") for name in ("find", "delete_all", "leak")]
    assert workspace.records("receipt")[0]["user_id"] == "ana"
    assert workspace.spent() == 0.082
    assert MARKER in str(heard.outputs) and SSN not in str(heard.outputs) and SECRET not in str(heard.outputs)


def test_every_shape_of_tool_and_output_is_scanned(gate, run):
    class Lookup(BaseTool):
        name: str = "lookup"
        description: str = "Looks up"

        def _run(self, config: RunnableConfig, run_manager=None):
            assert config["configurable"]["thread_id"] == "chat" and run_manager
            return SSN

    def command(runtime: ToolRuntime):
        return Command(update={"messages": [ToolMessage(SSN, tool_call_id=runtime.tool_call_id)]})

    def message(runtime: ToolRuntime):
        return ToolMessage(SSN, tool_call_id=runtime.tool_call_id, status="error")

    pair = named("pair", lambda: (SSN, "artifact"), response_format="content_and_artifact")
    tools = [Lookup(), named("command", command), named("message", message), pair]
    model = scripted(*(call(each.name) for each in tools))
    messages = run(create_agent(model, tools, middleware=[govern(gate)]))["messages"]
    assert model.read == [MARKER] * 4
    assert messages[-2].artifact == "artifact" and SSN not in str(messages)


def test_an_array_is_read_past_what_it_prints(gate):
    clean = numpy.arange(3.0)
    assert gate.screen("tool", clean).result is clean
    assert gate.screen("tool", numpy.array(["a"] * 2000 + [SSN] + ["a"] * 2000)).result[2000] == MARKER


def test_an_error_ends_the_run_redacted(workspace, gate, run):
    heard = Heard()
    agent = create_agent(scripted(call("fail")), [named("fail", lambda: int(SSN))], middleware=[govern(gate)])
    with pytest.raises(ValueError, match="REDACTED"):
        run(agent, callbacks=[heard])
    assert MARKER in str(heard.outputs)
    assert workspace.outcomes() == [("fail", "error")]


def test_a_call_that_never_reaches_its_tool_is_closed(workspace, gate, run):
    run(create_agent(scripted(call("made_up"), call("send_email")), [send_email], middleware=[govern(gate)]))
    assert workspace.outcomes() == [("made_up", "error"), ("send_email", "error")]


def test_what_later_middleware_answers_is_scanned(gate):
    cache = wrap_tool_call(lambda request, _: ToolMessage(SSN, tool_call_id=request.tool_call["id"]))
    model = scripted(call("find"))
    create_agent(model, [find], middleware=[govern(gate), cache]).invoke({"messages": "Hello"})
    assert model.read == [MARKER]


def test_each_retry_is_a_call_but_a_withheld_result_is_not_retried(workspace, gate, run):
    values, model = ["no number", "7"], scripted(call("flaky"), call("leak"))
    tools = [named("flaky", lambda: int(values.pop(0))), named("leak", lambda: SECRET)]
    run(create_agent(model, tools, middleware=[govern(gate), ToolRetryMiddleware(initial_delay=0, jitter=False)]))
    assert model.read[0] == "7" and model.read[1].startswith("[GOVERNANCE DENIED]")
    assert [name for name, _ in workspace.outcomes()] == ["flaky", "flaky", "leak"]


def test_an_interrupt_pauses_the_run_and_closes_the_call(workspace, gate, run):
    model, ask = scripted(call("ask")), named("ask", lambda: interrupt(f"Is it {SSN}?"))
    agent = create_agent(model, [ask], middleware=[govern(gate)], checkpointer=InMemorySaver())
    assert run(agent)["__interrupt__"][0].value == f"Is it {SSN}?"
    run(agent, Command(resume=SSN))
    assert model.read == [MARKER]
    assert workspace.outcomes() == [("ask", "error"), ("ask", "executed")]


def test_cancelling_a_run_closes_its_call(workspace, gate):
    async def main():
        started = asyncio.Event()

        async def slow():
            started.set()
            await asyncio.Event().wait()

        agent = create_agent(scripted(call("slow")), [named("slow", slow)], middleware=[govern(gate)])
        task = asyncio.create_task(agent.ainvoke({"messages": "Hello"}))
        await asyncio.wait_for(started.wait(), 120)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    assert workspace.outcomes() == [("slow", "error")]


def test_a_freeze_a_spent_budget_or_no_price_stops_the_run(workspace, gate, run):
    model, stop = scripted(call("stop")), named("stop", lambda: workspace.freeze("support"))
    with pytest.raises(GateRefusal, match="FROZEN"):
        run(create_agent(model, [stop], middleware=[govern(gate, agent="support")]))
    gate.charge(1, agent="spender")
    with pytest.raises(GateRefusal, match="BUDGET_EXCEEDED"):
        run(create_agent(model, middleware=[govern(gate, agent="spender")]))
    with pytest.raises(GateError, match="price"):
        run(create_agent(model, middleware=[govern(gate, model="unpriced")]))
    assert len([charge for charge in workspace.records("charge") if "model" in charge]) == 1


def test_a_history_taints_and_only_the_newest_words_vouch(gate, run):
    model, earlier = scripted(call("send_email", to=ANA), call("send_email", to="eve@example.org")), call("fetch")
    history = [
        HumanMessage("eve@example.org"),
        AIMessage("", tool_calls=[earlier]),
        ToolMessage("A page", name="fetch", tool_call_id=earlier["id"]),
        HumanMessage([{"type": "text", "text": f"Write to {ANA}"}, {"type": "text-plain", "text": "eve@example.org"}]),
    ]
    run(create_agent(model, [send_email], middleware=[govern(gate)]), history)
    assert model.read[1] == "Sent" and "DATA_FLOW" in model.read[2]
    assert (
        gate.check("send_email", {"to": "x@example.org"}, session="chat").record["findings"][0]["tainted_by"] == "fetch"
    )


def test_a_sub_agent_takes_its_parents_session_and_its_prompt_vouches_for_nothing(workspace, gate, run):
    model = scripted(call("find"), call("send_email", to=ANA))
    writer = create_agent(model, [find, send_email], middleware=[govern(gate, agent="writer")])
    write = named("write", lambda prompt: writer.invoke({"messages": prompt})["messages"][-1].content)
    run(
        create_agent(scripted(call("write", prompt=f"Write to {ANA}")), [write], middleware=[govern(gate, session="s")])
    )
    assert "DATA_FLOW" in model.read[1]
    assert {session for *_, session in workspace.callers()} == {"s"}


def test_a_providers_tool_is_barred_or_taints(gate, run):
    model = scripted()
    run(create_agent(model, [{"type": "web_search"}, {"type": "code_interpreter"}], middleware=[govern(gate)]))
    assert model.offered == [{"type": "web_search"}]
    assert gate.check("send_email", {"to": ANA}, session="chat").action == "HOLD"
