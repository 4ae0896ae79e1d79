import json
import subprocess
import traceback

import httpx
import pytest
from pydantic import BaseModel
from support import MARKER, SECRET, SSN

from tollgate import GateRefusal


class Declined(Exception):
    def __init__(self, *, customer, code):
        super().__init__(f"Declined with {code}")
        self.customer = customer
        self.code = code


class Order(BaseModel):
    count: int


def throw(error, cause=None):
    if cause:
        raise error from cause
    raise error


def during():
    try:
        int(SSN)
    except ValueError:
        throw(KeyError("lookup failed"))


def noted():
    error = RuntimeError("failed")
    error.add_note(f"for {SSN}")
    raise error


def in_source():
    throw(RuntimeError("failed"), len("123-45-6789") and None)


def respond(status, text):
    httpx.Response(status, text=text, request=httpx.Request("GET", "http://127.0.0.1/")).raise_for_status()


FAILURES = {
    "message": (ValueError, lambda: int(SSN)),
    "key": (KeyError, lambda: {}[SSN]),
    "file name": (FileNotFoundError, lambda: open(f"/no such folder/{SSN}")),  # noqa: SIM115
    "cause": (RuntimeError, lambda: throw(RuntimeError("failed"), ValueError(SSN))),
    "context": (KeyError, during),
    "note": (RuntimeError, noted),
    "source line": (RuntimeError, in_source),
    "attribute": (Declined, lambda: throw(Declined(customer=SSN, code=7))),
    "group": (ExceptionGroup, lambda: throw(ExceptionGroup("many", [KeyError("a"), ValueError(SSN)]))),
    "output": (subprocess.CalledProcessError, lambda: throw(subprocess.CalledProcessError(1, "x", SSN.encode()))),
    "document": (json.JSONDecodeError, lambda: json.loads(f"[{SSN}")),
    "bytes": (UnicodeDecodeError, lambda: (SSN.encode() + b" \xff").decode()),
    "syntax": (SyntaxError, lambda: compile(f"'{SSN}' +", "input", "eval")),
    "validation": (ValueError, lambda: Order(count=SSN)),
    "response": (httpx.HTTPStatusError, lambda: respond(500, SSN)),
}


def shown(error):
    """All that an error reporter collects, below the test's own frame."""
    report = traceback.TracebackException(type(error), error, error.__traceback__.tb_next, capture_locals=True)
    return "".join(report.format()) + repr([error, error.args, vars(error), error.__context__, error.__cause__])


@pytest.mark.parametrize("name", FAILURES)
def test_an_error_is_redacted_and_the_same_handler_catches_it(workspace, gate, name):
    kind, tool = FAILURES[name]
    with pytest.raises(kind) as raised:
        gate.run("tool", {}, tool)
    assert SSN not in shown(raised.value)
    assert "OUTPUT_REDACTED" in workspace.records("receipt")[0]["reason_codes"]
    assert workspace.outcomes() == [("tool", "error")]


def test_a_redacted_error_keeps_all_else(gate):
    with pytest.raises(Declined, match="Declined with 7") as raised:
        gate.run("tool", {}, lambda: throw(Declined(customer=SSN, code=7), FileNotFoundError(2, "Gone", SSN)))
    assert (type(raised.value), raised.value.customer, raised.value.code) == (Declined, MARKER, 7)
    assert (raised.value.__cause__.errno, str(raised.value.__cause__)) == (2, f"[Errno 2] Gone: '{MARKER}'")


def test_a_clean_error_is_raised_as_it_was(gate):
    with pytest.raises(httpx.HTTPStatusError) as raised:
        gate.run("tool", {}, lambda: respond(404, "Not here"))
    assert raised.value.response.status_code == 404
    assert raised.traceback[-1].name == "raise_for_status"


def test_a_context_that_the_tool_hid_is_let_go(gate):
    def tool():
        try:
            int(SECRET)
        except ValueError:
            raise KeyError("No such number") from None

    with pytest.raises(KeyError) as raised:
        gate.run("tool", {}, tool)
    assert raised.value.__context__ is None


@pytest.mark.parametrize("tool", [lambda: int(SECRET), lambda: SECRET])
def test_a_refusal_holds_nothing_of_what_was_withheld(gate, tool):
    with pytest.raises(GateRefusal) as raised:
        gate.run("tool", {}, tool)
    assert SECRET not in shown(raised.value)


def test_an_unreadable_part_of_an_error_is_replaced(gate):
    with pytest.raises(Declined) as raised:
        gate.run("tool", {}, lambda: throw(Declined(customer=iter([SSN]), code=7)))
    assert raised.value.customer == "[REDACTED:unredactable]"


def test_an_error_that_is_its_own_cause(gate):
    error = ValueError(SSN)
    with pytest.raises(ValueError, match="REDACTED") as raised:
        gate.run("tool", {}, lambda: throw(error, error))
    assert raised.value.__cause__ is None


def test_an_interrupt_closes_the_call(workspace, gate):
    with pytest.raises(KeyboardInterrupt):
        gate.run("tool", {}, lambda: throw(KeyboardInterrupt()))
    assert workspace.outcomes() == [("tool", "error")]
