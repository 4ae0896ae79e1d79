import re

import pytest
import without_package
from served import ROOT
from support import MARKER, SSN


@pytest.fixture(autouse=True)
def environment(workspace, monkeypatch):
    monkeypatch.setenv("GATE_URL", workspace.url)
    monkeypatch.setenv("TOLLGATE_KEY", workspace.ask("POST", "/v1/keys", agent="support")["key"])


def test_the_pages_first_example_runs(workspace):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/hosts/python.md").read_text(), re.DOTALL)[1], {})
    assert workspace.callers() == [("find_customer", "support", "chat-1")]


def test_a_program_without_the_package_works():
    def find(ssn):
        return {"ssn": ssn}

    def delete_all():
        pytest.fail("It ran")

    without_package.start_turn("chat", "Hello")
    assert without_package.run_tool("chat", find, {"ssn": SSN}) == {"ssn": MARKER}
    assert MARKER in without_package.run_tool("chat", lambda: int(SSN), {})
    assert "TOOL_BLOCKED" in without_package.run_tool("chat", delete_all, {})
