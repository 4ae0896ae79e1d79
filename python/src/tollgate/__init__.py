"""Asks a served Tollgate before and after each tool call. The policy lives in the gate; this package holds no rule.

The adapters are `tollgate.ag2`, `tollgate.langchain` and `tollgate.openai_agents`.
"""

from ._gate import AsyncGate, Gate
from ._records import Caller, Completion, Decision, GateError, GateRefusal

__all__ = ["AsyncGate", "Caller", "Completion", "Decision", "Gate", "GateError", "GateRefusal"]
