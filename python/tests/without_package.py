"""A program that uses the HTTP API with the standard library alone."""

import json
import os
import urllib.request


def ask(path, **body):
    request = urllib.request.Request(
        os.environ["GATE_URL"] + path,
        json.dumps(body).encode(),
        {"Authorization": "Bearer " + os.environ["TOLLGATE_KEY"], "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=10) as response:
        return json.load(response)


def start_turn(session, user_words):
    decision = ask("/v1/turn", session=session, input=user_words)
    if not decision["allowed"]:
        raise PermissionError(decision["message"])


def run_tool(session, tool, args):
    """What the model should read: the scanned result or error, or the denial."""
    decision = ask("/v1/check", session=session, tool=tool.__name__, args=args)
    if not decision["allowed"]:
        return decision["message"]
    try:
        outcome = {"result": tool(**args)}
    except Exception as error:
        outcome = {"error": repr(error)}
    completion = ask("/v1/complete", decision=decision, **outcome)
    return completion.get("result", completion.get("error"))
