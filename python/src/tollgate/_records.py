"""What the gate is told, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias, TypedDict

CallContext: TypeAlias = Mapping[str, str | float | bool | Sequence[str]]


class Caller(TypedDict, total=False):
    """Who is acting. All of it comes from the host program, never from the model. The key's pins are the defaults."""

    agent: str | None
    session: str | None
    user: str | None
    server: str | None
    context: CallContext | None
    traceparent: str | None


@dataclass(frozen=True)
class Decision:
    """The gate's answer about a call, a turn or a result. It is true when `allowed` is."""

    allowed: bool
    """Whether the caller may go on, once the gate's mode is applied."""
    action: str
    """What the policy says: `ALLOW`, `DENY` or `HOLD`."""
    reason_codes: list[str]
    message: str = ""
    """Text for the model to read, whenever `allowed` is false."""
    approval_id: str | None = None
    record: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Every field, as the gate sent it. Empty if the gate could not be asked."""

    def __bool__(self) -> bool:
        return self.allowed

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Self:
        message, approval_id = record.get("message", ""), record.get("approval_id")
        return cls(record["allowed"], record["action"], record["reason_codes"], message, approval_id, record)


@dataclass(frozen=True)
class Completion:
    """What may be passed on to the model once a tool has ended. It is true when `allowed` is."""

    allowed: bool
    """False when the output is withheld."""
    result: Any = None
    """The tool's own object if it passed untouched, or else a sanitised copy."""
    error: Any = None
    """Likewise for the tool's error or, when `allowed` is false, the denial's message."""
    decision: Decision | None = None
    """Present when the scan found something, or the gate could not decide."""
    receipt: Mapping[str, Any] | None = None

    def __bool__(self) -> bool:
        return self.allowed


class GateRefusal(Exception):
    """The gate stopped a call, a turn or a result. Its message is written for the model to read."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        return self.decision.message


class GateError(Exception):
    """The gate refused a request, or gave no answer. `status` is the HTTP status, if there was one."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def _denial(what: str, cause: Exception) -> Decision:
    # Any other exception may quote a value.
    detail = str(cause) if isinstance(cause, GateError) else "The request could not be made."
    return Decision(False, "DENY", ["GATE_ERROR"], f"[GOVERNANCE DENIED] {what}: GATE_ERROR. {detail}")


def undecided(tool: str | None, cause: Exception) -> Decision:
    """The answer when there is no gate to ask: a denial that nothing records. A turn has no tool."""
    return _denial("The turn was stopped" if tool is None else f'The call to tool "{tool}" did not run', cause)


def unscanned(tool: str, cause: Exception) -> Completion:
    """As `undecided`, for output: it is withheld."""
    decision = _denial(f'The result of tool "{tool}" was withheld', cause)
    return Completion(False, error=decision.message, decision=decision)


def enforce(decision: Decision) -> Decision:
    if not decision.allowed:
        raise GateRefusal(decision)
    return decision


def release(completion: Completion) -> Any:
    """What a completion lets through. It raises the tool's sanitised error, or a `GateRefusal` when withheld."""
    if not completion.allowed:
        assert completion.decision is not None
        raise GateRefusal(completion.decision)
    if completion.error is None:
        return completion.result
    raise completion.error if isinstance(completion.error, BaseException) else RuntimeError(completion.error)
