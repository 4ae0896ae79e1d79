"""Requests to the gate, with their deadline and retries."""

import json
import random
import re
import time
from typing import Any

import httpx

from ._io import Io, Reply
from ._records import GateError

NOT_A_GATE = "The answer did not come from a Tollgate service."
RETRY_PAUSES_SECONDS = (0.05, 0.25)
PASSING_STATUSES = (None, 502, 503, 504)


class Connection:
    def __init__(self, io: Io, url: str, key: str, workspace: str | None, timeout_seconds: float) -> None:
        if not isinstance(url, str) or not re.match(r"https?://[^/]", url.strip(), re.IGNORECASE):
            raise ValueError("The gate's url must start with http:// or https://.")
        # Checked here because httpx would quote a bad header in its error.
        if not isinstance(key, str) or not re.fullmatch(r"[ -~]+", key.strip()):
            raise ValueError("The gate's key is missing, or holds a character that no key has.")
        if not 0 < timeout_seconds < 2**31:
            raise ValueError("timeout_seconds must be a positive number.")
        self.io = io
        self._base = str(httpx.URL(url.strip()).copy_with(userinfo=b"", query=None, fragment=None)).rstrip("/")
        self._timeout_seconds = timeout_seconds
        self._headers = httpx.Headers({"authorization": f"Bearer {key.strip()}", "content-type": "application/json"})
        if workspace is not None:
            self._headers["tollgate-workspace"] = workspace

    async def ask(self, path: str, body: bytes | None, *, repeatable: bool = True, wait_seconds: float = 0) -> Any:
        """The JSON object of a successful answer. It raises only `GateError`.

        Args:
            body: None for a GET.
            repeatable: Whether sending it twice does no more than sending it once.
            wait_seconds: How long the gate is asked to wait before it answers, which the timeout does not count.
        """
        deadline = time.monotonic() + self._timeout_seconds + wait_seconds
        pauses = list(RETRY_PAUSES_SECONDS if repeatable else ())
        while True:
            answer = await self._ask_once(path, body, deadline)
            if not isinstance(answer, GateError):
                return answer
            if not pauses or answer.status not in PASSING_STATUSES:
                raise answer
            pause = pauses.pop(0) * (0.5 + random.random())
            if time.monotonic() + pause >= deadline:
                raise answer
            await self.io.sleep(pause)

    async def _ask_once(self, path: str, body: bytes | None, deadline: float) -> dict[str, Any] | GateError:
        """A failure is returned, so that it is not chained to httpx's error, which holds the key and the body."""
        method = "GET" if body is None else "POST"
        request = httpx.Request(method, self._base + path, content=body, headers=self._headers)
        try:
            reply = await self.io.send(request, max(deadline - time.monotonic(), 0.001))
        except (TimeoutError, httpx.TimeoutException):
            return GateError(f"The gate at {self._base} did not answer within {self._timeout_seconds:g} s.")
        except Exception as error:
            return GateError(f"The gate at {self._base} could not be reached ({type(error).__name__}).")
        return _answer_in(reply)


def _answer_in(reply: Reply) -> dict[str, Any] | GateError:
    try:
        answer = json.loads(reply.body)
    except (ValueError, RecursionError):
        answer = None
    if 200 <= reply.status < 300:
        return answer if isinstance(answer, dict) else GateError(NOT_A_GATE, reply.status)
    # Any other page is a proxy's, and may quote the request.
    is_problem = reply.content_type == "application/problem+json" and isinstance(answer, dict)
    detail = answer.get("detail", "") if is_problem else ""
    return GateError(f"The gate answered with status {reply.status}. {detail}".strip(), reply.status)
