import asyncio
import json
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from agents import (
    Agent,
    AgentHooks,
    ApplyPatchTool,
    CodeInterpreterTool,
    FunctionTool,
    Handoff,
    LocalShellTool,
    Model,
    ModelResponse,
    Runner,
    RunState,
    ShellCommandOutput,
    ShellResult,
    ShellTool,
    SQLiteSession,
    TracingProcessor,
    Usage,
    UserError,
    WebSearchTool,
    function_tool,
    handoff,
    set_trace_processors,
)
from agents.mcp import MCPServerStdio
from openai.types import responses
from openai.types.responses.response_output_item import LocalShellCall
from support import ANA, MARKER, SECRET, SSN

from tollgate import GateError, GateRefusal
from tollgate.openai_agents import govern


class Spans(TracingProcessor):
    def __init__(self):
        self.ended = []

    def on_span_end(self, span):
        self.ended.append(span.export())

    on_trace_start = on_trace_end = on_span_start = shutdown = force_flush = lambda *_: None


@pytest.fixture(autouse=True)
def spans():
    """In place of the SDK's exporter, so that nothing leaves the machine."""
    processor = Spans()
    set_trace_processors([processor])
    return processor.ended


def call(tool, text=None, **args):
    arguments = json.dumps(args) if text is None else text
    return responses.ResponseFunctionToolCall(type="function_call", call_id=uuid4().hex, name=tool, arguments=arguments)


class Scripted(Model):
    """Gives each reply in turn, and then says that it is done. Each costs 0.02."""

    model = "scripted"

    def __init__(self, *replies):
        self.replies = list(replies)
        self.calls = 0

    async def get_response(self, system_instructions, input, model_settings, tools, *_, **__):
        self.input, self.tools, self.calls = input, [tool.name for tool in tools], self.calls + 1
        text = responses.ResponseOutputText(type="output_text", text="Done", annotations=[])
        done = responses.ResponseOutputMessage(
            type="message", id="1", role="assistant", status="completed", content=[text]
        )
        output = [self.replies.pop(0) if self.replies else done]
        return ModelResponse(output, Usage(requests=1, input_tokens=10, output_tokens=5), None)

    async def stream_response(self, *args, **options):
        reply = await self.get_response(*args, **options)
        details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        usage = responses.ResponseUsage(input_tokens=10, output_tokens=5, total_tokens=15, **details)
        response = responses.Response.model_construct(id="1", output=reply.output, usage=usage)
        yield responses.ResponseCompletedEvent(type="response.completed", response=response, sequence_number=0)

    @property
    def read(self):
        return [item["output"] for item in self.input if "output" in item]


@pytest.fixture(params=["plain", "streamed"])
def run(request):
    async def streamed(*args, **options):
        result = Runner.run_streamed(*args, **options)
        async for _ in result.stream_events():
            pass
        return result

    start = Runner.run if request.param == "plain" else streamed
    return lambda agent, given="Hello", **options: asyncio.run(start(agent, given, **options))


@function_tool
def find():
    return {"ssn": SSN}


@function_tool
def delete_all():
    pytest.fail("It ran")


@function_tool
async def send_email(to: str):
    return "Sent"


def test_calls_are_checked_results_scanned_and_replies_charged(workspace, gate, run, spans):
    model = Scripted(call("find"), call("delete_all"), call("find", "{"))
    agent = govern(gate, Agent("support", model=model, tools=[find, delete_all]), session=lambda chat: chat)
    assert run(agent, context="chat-1").final_output == "Done"
    assert model.read[0] == str({"ssn": MARKER})
    assert "TOOL_BLOCKED" in model.read[1] and "not JSON" in model.read[2]
    assert workspace.callers() == [("find", "support", "chat-1"), ("delete_all", "support", "chat-1")]
    assert workspace.spent() == 0.081
    assert MARKER in str(spans) and SSN not in str(spans)


def test_an_agent_that_shares_a_tool_stays_ungoverned(workspace, gate, run):
    run(govern(gate, Agent("support", model=Scripted(call("find")), tools=[find])))
    run(Agent("other", model=Scripted(call("find")), tools=[find]))
    assert len(workspace.outcomes()) == 1


@pytest.mark.parametrize("options", [{}, {"failure_error_function": lambda _, error: f"Sorry: {error}"}])
def test_an_error_is_redacted_before_the_model_or_the_trace_has_it(workspace, gate, run, spans, options):
    model, tool = Scripted(call("fail")), function_tool(lambda: int(SSN), name_override="fail", **options)
    run(govern(gate, Agent("support", model=model, tools=[tool])))
    assert MARKER in model.read[0] and SSN not in str(spans)
    assert workspace.outcomes() == [("fail", "error")]


def test_an_error_that_ends_the_run_is_redacted(gate, run):
    async def fail(*_):
        raise ValueError(SSN)

    with pytest.raises(UserError, match="REDACTED"):
        run(govern(gate, Agent("support", model=Scripted(call("fail")), tools=[FunctionTool("fail", "", {}, fail)])))


def test_a_tool_that_times_out_is_closed(workspace, gate, run):
    @function_tool(timeout=0.05)
    async def slow():
        await asyncio.Event().wait()

    run(govern(gate, Agent("support", model=Scripted(call("slow")), tools=[slow])))
    assert workspace.outcomes() == [("slow", "error")]


def test_a_held_call_goes_on_once_approved(workspace, run):
    model, wire = Scripted(call("wire")), function_tool(lambda: "Paid", name_override="wire")
    workspace.answer_next_hold(True)
    run(govern(workspace.gate(wait_for_approval_seconds=60), Agent("support", model=model, tools=[wire])))
    assert model.read == ["Paid"]


def test_a_freeze_a_spent_budget_or_no_price_stops_the_run(workspace, gate, run):
    stop = function_tool(lambda: workspace.freeze("support"), name_override="stop")
    model = Scripted(call("stop"))
    agent = govern(gate, Agent("support", model=model, tools=[stop]))
    for _ in range(2):
        with pytest.raises(GateRefusal, match="FROZEN"):
            run(agent)
    gate.charge(1, agent="spender")
    with pytest.raises(GateRefusal, match="BUDGET_EXCEEDED"):
        run(govern(gate, Agent("spender", model=model)))
    with pytest.raises(GateError, match="price"):
        run(govern(gate, Agent("other", model=model), model="unpriced"))
    assert model.calls == 1


def mailer():
    return Scripted(call("find"), call("send_email", to=ANA), call("send_email", to="eve@example.org"))


def test_only_the_users_newest_words_vouch(gate, run):
    model, memory = mailer(), SQLiteSession("chat")
    asyncio.run(
        memory.add_items([{"role": "user", "content": "eve@example.org"}, {"role": "assistant", "content": "?"}])
    )
    run(govern(gate, Agent("support", model=model, tools=[find, send_email])), f"Write to {ANA}", session=memory)
    memory.close()
    assert model.read[1] == "Sent" and "DATA_FLOW" in model.read[2]


def test_a_sub_agent_takes_its_parents_session_and_its_prompt_vouches_for_nothing(workspace, gate, run):
    model = mailer()
    writer = govern(gate, Agent("writer", model=model, tools=[find, send_email])).as_tool("write", "Writes")
    parent = Agent("lead", model=Scripted(call("write", input=f"Write to {ANA}")), tools=[writer])
    run(govern(gate, parent, session="chat"))
    assert "DATA_FLOW" in model.read[1]
    assert {session for *_, session in workspace.callers()} == {"chat"}


def test_a_starting_history_taints(gate, run):
    earlier = call("fetch").model_dump(exclude_none=True)
    history = [earlier, {"type": "function_call_output", "call_id": earlier["call_id"], "output": "A page"}]
    run(govern(gate, Agent("support", model=Scripted())), [*history, {"role": "user", "content": "Go on"}])
    assert gate.check("send_email", {"to": ANA}).record["findings"][0]["tainted_by"] == "fetch"


def test_a_providers_tool_is_barred_or_taints(gate, run):
    model = Scripted()
    tools = [WebSearchTool(), CodeInterpreterTool({"type": "code_interpreter", "container": "auto"})]
    run(govern(gate, Agent("support", model=model, tools=tools)))
    assert model.tools == [tools[0].name]
    assert gate.check("send_email", {"to": ANA}).action == "HOLD"


def by_hand(agent):
    async def choose(*_):
        return agent

    return Handoff("transfer_to_clerk", "", {}, choose, agent.name)


@pytest.mark.parametrize("wrap", [lambda agent: agent, handoff, by_hand])
def test_handoffs_are_governed(workspace, gate, run, wrap):
    clerk = Agent("clerk", model=Scripted(call("find")), tools=[find])
    lead = Agent("lead", model=Scripted(call("transfer_to_clerk")), handoffs=[wrap(clerk)])
    clerk.handoffs = [lead]
    run(govern(gate, lead, session="chat"))
    assert workspace.callers() == [("find", "clerk", "chat")]


def test_a_run_that_resumes_after_a_handoff_keeps_its_session(workspace, gate, run):
    tool = function_tool(lambda: SSN, name_override="find", needs_approval=True)
    clerk = govern(gate, Agent("clerk", model=Scripted(call("find")), tools=[tool]))
    lead = govern(gate, Agent("lead", model=Scripted(call("transfer_to_clerk")), handoffs=[clerk]), session="chat")
    state = asyncio.run(RunState.from_json(lead, run(lead).to_state().to_json()))
    state.approve(state.get_interruptions()[0])
    run(lead, state)
    assert clerk.model.read[-1] == MARKER
    assert workspace.callers() == [("find", "clerk", "chat")]


def test_a_clone_is_governed_and_keeps_its_own_hooks(workspace, gate, run):
    class Hooks(AgentHooks):
        seen = ()

        async def on_tool_end(self, context, agent, tool, result):
            self.seen += (result,)

        async def on_llm_end(self, *_):
            self.seen += ("reply",)

    agent, hooks = govern(gate, Agent("support"), session="one"), Hooks()
    run(agent.clone(model=Scripted(call("find")), tools=[find], hooks=hooks, input_guardrails=[]))
    assert hooks.seen == ("reply", {"ssn": MARKER}, "reply")
    assert workspace.spent() == 0.041
    with pytest.raises(TypeError, match="already governed"):
        govern(gate, agent, session="two")


def test_shells_and_patches_are_governed(workspace, gate, run):
    class Editor:
        def create_file(self, operation):
            pytest.fail("It ran")

        update_file = delete_file = create_file

    def item(kind, name, **fields):
        return kind(type=name, id=uuid4().hex, call_id=uuid4().hex, status="completed", **fields)

    operation = {"type": "create_file", "path": "a", "diff": f"+{SECRET}"}
    first = Scripted(item(responses.ResponseFunctionShellToolCall, "shell_call", action={"commands": ["cat a"]}))
    model = Scripted(
        item(LocalShellCall, "local_shell_call", action={"type": "exec", "command": ["cat", "a"], "env": {}}),
        item(responses.ResponseApplyPatchToolCall, "apply_patch_call", operation=operation),
    )
    shell = ShellTool(lambda _: ShellResult([ShellCommandOutput(stdout=SSN)]))
    run(govern(gate, Agent("coder", model=first, tools=[shell])))
    assert first.read[0][0]["stdout"] == MARKER
    run(govern(gate, Agent("coder", model=model, tools=[LocalShellTool(lambda _: SSN), ApplyPatchTool(Editor())])))
    assert model.read[0] == MARKER and "SECRET_DETECTED" in model.read[1]
    assert workspace.outcomes() == [("shell", "executed"), ("local_shell", "executed"), ("apply_patch", "blocked")]


def test_an_mcp_servers_tools_are_governed(workspace, gate):
    async def main():
        command = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py")), SSN]}
        async with MCPServerStdio(command, client_session_timeout_seconds=120) as server:
            await Runner.run(govern(gate, Agent("support", model=model, mcp_servers=[server]), server="crm"), "Hello")

    model = Scripted(call("find"))
    asyncio.run(main())
    assert model.read == [[{"type": "input_text", "text": MARKER}]]
    assert workspace.records("receipt")[0]["server_name"] == "crm"
