"""The middleware's hooks, called by hand against a real gate. AG2 itself is not run."""

import asyncio
from copy import deepcopy
from functools import partial
from types import SimpleNamespace

import ag2_shapes as ag2
import pytest
from support import ANA, MARKER, SECRET, SSN

from tollgate import GateRefusal
from tollgate.ag2 import govern


def context_of(name="support"):
    agent = SimpleNamespace(name=name, config=SimpleNamespace(model="scripted"))
    return SimpleNamespace(stream=ag2.Stream(), dependencies={ag2.AGENT_CONTEXT_DEPENDENCY_KEY: agent})


def giving(answer):
    async def call_next(event, context):
        return answer

    return call_next


def result_of(*parts, **options):
    return ag2.ToolResultEvent(parent_id="call_0", name="find", result=ag2.ToolResult(list(parts), **options))


def execute(factory, call_next, call=None):
    context = context_of()
    return asyncio.run(factory(None, context).on_tool_execution(call_next, call or ag2.ToolCallEvent("find"), context))


def test_results_pass_or_are_redacted_part_by_part(gate):
    clean = result_of(ag2.TextInput(content="Hello"))
    assert execute(govern(gate), giving(clean)) is clean

    def parts(text):
        return ag2.TextInput(content=text), ag2.DataInput(data={"ssn": text}), ag2.BinaryInput(data=text.encode())

    assert execute(govern(gate), giving(result_of(*parts(SSN)))) == result_of(*parts(MARKER))
    final = partial(result_of, final=True, metadata={"source": "crm"})
    assert execute(govern(gate), giving(final(parts(SSN)[0]))) == final(parts(MARKER)[0])


def test_an_error_is_redacted_in_its_text_and_its_exception(workspace, gate):
    event = execute(govern(gate), giving(ag2.ToolErrorEvent.from_call(ag2.ToolCallEvent("find"), KeyError(SSN))))
    assert isinstance(event, ag2.ToolErrorEvent) and event.error.args == (MARKER,)
    assert MARKER in event.result.parts[0].content and SSN not in repr(event)
    assert workspace.outcomes() == [("find", "error")]


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (ag2.ToolCallEvent("delete_all"), "TOOL_BLOCKED"),
        (ag2.ToolCallEvent("find", "{"), "not JSON"),
        (ag2.ToolCallEvent("run_subtask"), "tool_hook"),
        (ag2.ToolCallEvent("find"), "OUTPUT_BLOCKED"),
    ],
)
def test_a_refusal_is_an_error_event_with_no_traceback(gate, call, why):
    text = execute(govern(gate), giving(result_of(ag2.TextInput(content=SECRET))), call).result.parts[0].content
    assert why in text and "Traceback" not in text


def test_a_failure_to_reach_a_person_ends_the_turn_and_closes_the_call(workspace, gate):
    async def ask(*_):
        raise ag2.HumanInputError

    with pytest.raises(ag2.HumanInputError):
        execute(govern(gate), ask)
    assert workspace.outcomes() == [("find", "error")]


def test_a_tools_hook_governs_a_subtask_and_charges_no_call_twice(workspace, gate):
    factory = govern(gate, subtasks=True)
    tool = partial(deepcopy(factory.tool_hook), giving(result_of(ag2.TextInput(content=SSN))))
    execute(factory, tool)
    execute(factory, lambda *_: tool(ag2.ToolCallEvent("find"), context_of("x7")), ag2.ToolCallEvent("run_subtask"))
    _, inner, outer = workspace.callers()
    assert inner == ("find", "support", outer[2])


def test_a_turn_vouches_charges_taints_and_can_be_frozen(workspace, gate):
    context, request = context_of(), ag2.ModelRequest(parts=[ag2.TextInput(content=f"Write to {ANA}")])
    turn = govern(gate, session="chat")(request, context)

    async def model(*_):
        await context.stream.listener(ag2.BuiltinToolCallEvent(name="web_search"))
        return SimpleNamespace(model=None, usage=SimpleNamespace(prompt_tokens=10.0, completion_tokens=None))

    asyncio.run(turn.on_turn(lambda event, _: turn.on_llm_call(model, [event], context), request, context))
    assert workspace.spent() == 0.01
    assert gate.check("send_email", {"to": ANA}, session="chat")
    assert not gate.check("send_email", {"to": "eve@example.org"}, session="chat")
    workspace.freeze("support")
    with pytest.raises(GateRefusal, match="FROZEN"):
        asyncio.run(turn.on_turn(giving(None), request, context))
