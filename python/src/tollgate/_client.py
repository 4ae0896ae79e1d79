"""The gate's HTTP API, as coroutines that serve both the blocking and the async client."""

import time
from decimal import Decimal
from typing import Any, Literal, TypeAlias, Unpack, get_args
from urllib.parse import quote
from uuid import uuid4

from ._connection import NOT_A_GATE, Connection
from ._payload import Payload, encode, pack
from ._rebuild import rebuild
from ._records import Caller, Completion, Decision, GateError, undecided, unscanned

ApprovalStatus: TypeAlias = Literal["pending", "approved", "rejected", "stale", "unknown"]
LONG_POLL_SECONDS = 25
RECONNECT_SECONDS = 1


def _with_verdict(answer: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(answer.get("allowed"), bool):
        raise GateError(NOT_A_GATE)
    return answer


def _completion_of(answer: dict[str, Any], **output: Any) -> Completion:
    decision = Decision.of(answer["decision"]) if "decision" in answer or not answer["allowed"] else None
    return Completion(answer["allowed"], decision=decision, receipt=answer.get("receipt"), **output)


class Client:
    def __init__(self, connection: Connection, wait_for_approval_seconds: float) -> None:
        if not wait_for_approval_seconds >= 0:
            raise ValueError("wait_for_approval_seconds must be a number of at least 0.")
        self._connection = connection
        self._io = connection.io
        self._approval_wait = wait_for_approval_seconds

    async def check(self, tool: str, args: Any = None, *, id: str | None = None, **caller: Unpack[Caller]) -> Decision:
        """Decides whether a call may run, and charges it if so. An allowed call stays open until `complete`.

            decision = gate.check("send_email", {"to": "ana@example.com"}, session="chat-1")

        Args:
            id: While the call is open, the same id and arguments get the same decision and one charge.
        """
        fields = {"tool": tool, **caller, "id": id or str(uuid4())}
        payload = pack({} if args is None else args, with_text=False)
        decision = await self._io.shield(self._decide("/v1/check", fields, "args", payload), self.abandon)
        if decision.allowed or decision.action != "HOLD" or not decision.approval_id or not self._approval_wait:
            return decision
        try:
            if await self.wait_for_approval(decision.approval_id, self._approval_wait) == "pending":
                return decision
        except GateError:
            # Whatever keeps the answer from being heard, the call is still held.
            return decision
        # The tool will run on the arguments as they are now, so those are what the approval must match.
        payload = pack({} if args is None else args, with_text=False)
        return await self._io.shield(self._decide("/v1/check", fields, "args", payload), self.abandon)

    async def complete(self, decision: Decision, result: Any = None, *, error: Any = None) -> Completion:
        """Scans what an open call's tool gave, closes the call, and says what may reach the model.

            completion = gate.complete(decision, {"ssn": "123-45-6789"})

        Args:
            error: How the tool failed, in place of a result.
        """
        tool = decision.record.get("tool_name", "unknown")
        return await self._io.shield(self._review("/v1/complete", {"decision": decision.record}, tool, result, error))

    async def abandon(self, decision: Decision, why: str = "The call was cancelled.") -> None:
        """Closes a call that has no output to scan."""
        if decision.allowed:
            await self.complete(decision, error=why)

    async def screen(self, tool: str, result: Any = None, *, error: Any = None, **caller: Unpack[Caller]) -> Completion:
        """Scans output that closes no call, such as a streamed part or a document, as if `tool` had returned it."""
        return await self._review("/v1/screen", {"tool": tool, **caller}, tool, result, error)

    async def turn(self, input: Any = None, **caller: Unpack[Caller]) -> Decision:
        """Applies the kill switch to an agent's turn.

            gate.turn("Mail the report to ana@example.com", session="chat-1")

        Args:
            input: The user's own words, which vouch for destinations under `data_flow`.
        """
        return await self._decide("/v1/turn", {**caller}, "input", pack(input, with_text=False))

    async def taint(self, tool: str, **caller: Unpack[Caller]) -> Completion:
        """Notes that a session has read output of `tool` that the gate did not see. Not `allowed` if that failed."""
        try:
            answer = await self._connection.ask("/v1/taint", encode({"tool": tool, **caller}))
            return _completion_of(_with_verdict(answer))
        except Exception as cause:
            return unscanned(tool, cause)

    async def charge(
        self,
        cost: float | Decimal | None = None,
        *,
        model: str | None = None,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        if_priced: bool = False,
        **caller: Unpack[Caller],
    ) -> Decision:
        """Records money that is already spent, and says whether the agent may go on. It is never retried.

            gate.charge(model="large", input_tokens=900, output_tokens=80, agent="support")

        Args:
            cost: An amount, in place of tokens for the policy's `model_costs` to price. 0 only asks.
            if_priced: Where the policy has no `model_costs` at all, charges nothing instead of failing.

        Raises:
            GateError: The charge is malformed, or its model has no price.
        """
        tokens = {"model": model, "input_tokens": input_tokens, "output_tokens": output_tokens, "if_priced": if_priced}
        body = encode({**caller, "cost": None if cost is None else float(cost), **tokens})
        try:
            answer = await self._io.shield(self._connection.ask("/v1/charge", body, repeatable=False))
            return Decision.of(_with_verdict(answer))
        except Exception as cause:
            if isinstance(cause, GateError) and cause.status == 400:
                raise
            return undecided(None, cause)

    async def runnable_tools(self, tools: list[str], **caller: Unpack[Caller]) -> list[str]:
        """Those of `tools` that the policy does not deny to this caller whatever the call. Raises `GateError`."""
        answer = await self._connection.ask("/v1/runnable-tools", encode({"tools": tools, **caller}))
        if not isinstance(answer.get("tools"), list):
            raise GateError(NOT_A_GATE)
        return list(answer["tools"])

    async def wait_for_approval(self, approval_id: str, seconds: float) -> ApprovalStatus:
        """Waits while a hold is pending, through a restart of the gate. Once it is approved, check the call again.

        Args:
            seconds: The longest to wait. The status is then still `pending`.

        Raises:
            GateError: The gate refused the request, or could not be reached in that time.
        """
        deadline = time.monotonic() + seconds
        while True:
            wait = min(max(deadline - time.monotonic(), 0), LONG_POLL_SECONDS)
            path = f"/v1/approvals/{quote(approval_id, safe='')}?wait={wait:.3f}"
            try:
                status: ApprovalStatus = (await self._connection.ask(path, None, wait_seconds=wait)).get("status")
            except GateError as error:
                if (error.status or 500) < 500 or not time.monotonic() < deadline:
                    raise
                await self._io.sleep(RECONNECT_SECONDS)
                continue
            if status not in get_args(ApprovalStatus):
                raise GateError(NOT_A_GATE)
            if status != "pending" or not time.monotonic() < deadline:
                return status

    async def _decide(self, path: str, fields: dict[str, Any], name: str, payload: Payload) -> Decision:
        try:
            answer, _ = await self._send(path, fields, name, payload)
            return Decision.of(answer)
        except Exception as cause:
            return undecided(fields.get("tool"), cause)

    async def _review(self, path: str, fields: dict[str, Any], tool: str, result: Any, error: Any) -> Completion:
        name, output = ("result", result) if error is None else ("error", error)
        try:
            answer, sent = await self._send(path, fields, name, pack(output, with_text=True))
            if not answer["allowed"]:
                return _completion_of(answer, error=answer["error"])
            # Where the mode lets by what could not be sent, the gate answers null, which is that payload's data.
            is_untouched = ("decision" not in answer or answer[name] == sent.data) and not sent.is_partial
            return _completion_of(answer, **{name: output if is_untouched else rebuild(output, answer[name])})
        except Exception as cause:
            return unscanned(tool, cause)

    async def _send(self, path: str, fields: dict[str, Any], name: str, sent: Payload) -> tuple[Any, Payload]:
        """Repeating any of these is safe: a check has an id, and a call is closed only once."""
        try:
            return _with_verdict(await self._connection.ask(path, sent.envelope(fields, name))), sent
        except GateError as error:
            if error.status != 413 or sent.omitted:
                raise
        # The gate still records the refusal, applies its mode and closes the call.
        return await self._send(path, fields, name, Payload(omitted="too_large"))
