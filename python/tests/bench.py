"""Prints, as JSON lines, the milliseconds of a guarded call and of the same two requests from bare httpx."""

import asyncio
import json
import statistics
import time
from dataclasses import asdict, dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from uuid import uuid4

import httpx
from served import ADMIN_KEY, serve

from tollgate import Gate

HEADERS = {"authorization": f"Bearer {ADMIN_KEY}"}
ARGS = {"query": "open orders"}


@dataclass
class Order:
    name: str
    total: Decimal
    placed: date


ORDERS = [Order(f"Order {number}", Decimal("19.90"), date(2026, 1, 2)) for number in range(2000)]
RESULTS = {
    "a small result": ({"status": "delivered", "items": 3}, 300),
    "1 MB of text": ("The parcel left the depot on time. " * 30_000, 15),
    "2,000 plain rows": ([{"name": order.name, "total": 19.9, "placed": "2026-01-02"} for order in ORDERS], 25),
    "2,000 dataclasses": (ORDERS, 25),
}


def plain(value):
    return asdict(value) if isinstance(value, Order) else float(value) if isinstance(value, Decimal) else str(value)


def check():
    return {"tool": "find", "args": ARGS, "id": str(uuid4())}


def complete(decision, result):
    return json.dumps({"decision": decision.json(), "result": result}, default=plain)


async def race(work, contenders, rounds):
    """They take turns, so that a noisy moment hits both. The first rounds only warm up."""
    times = {name: [] for name in contenders}
    for _ in range(rounds + 3):
        for name, run in contenders.items():
            wall, cpu = time.perf_counter(), time.process_time()
            await run()
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
    medians = {name: [statistics.median(each) * 1000 for each in zip(*times[name][3:], strict=True)] for name in times}
    print(json.dumps({"work": work, **medians}), flush=True)


async def main(url):
    gate, http = Gate(url, ADMIN_KEY), httpx.Client(base_url=url, headers=HEADERS)
    async_http = httpx.AsyncClient(base_url=url, headers=HEADERS)

    async def bare(result):
        decision = http.post("/v1/check", json=check())  # noqa: ASYNC212
        assert http.post("/v1/complete", content=complete(decision, result)).json()["allowed"]  # noqa: ASYNC212

    async def bare_async(result):
        decision = await async_http.post("/v1/check", json=check())
        assert (await async_http.post("/v1/complete", content=complete(decision, result))).json()["allowed"]

    @gate.guard(ignore="result")
    def find(query, result):
        return result

    async def guarded(result):
        assert find(**ARGS, result=result) is result

    @gate.guard(name="find", ignore="result")
    async def guarded_async(result, query=ARGS["query"]):
        return result

    for name, (result, rounds) in RESULTS.items():
        await race(name, {"tollgate": partial(guarded, result), "bare": partial(bare, result)}, rounds)
    small, rounds = RESULTS["a small result"]
    await race(
        "a small result, async", {"tollgate": partial(guarded_async, small), "bare": partial(bare_async, small)}, rounds
    )


if __name__ == "__main__":
    with serve("examples/starter.tollgate.yaml") as url:
        asyncio.run(main(url))
