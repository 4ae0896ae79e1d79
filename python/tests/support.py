import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import httpx
from served import ADMIN_KEY

from tollgate import Gate

SSN = "123-45-6789"
MARKER = "[REDACTED:ssn]"
SECRET = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
ANA = "ana@example.com"


class Workspace:
    """One test's own ledger, and its operator."""

    def __init__(self, url):
        self.url = url
        self.name = uuid4().hex[:12]
        headers = {"authorization": f"Bearer {ADMIN_KEY}", "tollgate-workspace": self.name}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=60)

    def gate(self, kind=Gate, url=None, **options):
        return kind(url or self.url, ADMIN_KEY, workspace=self.name, **{"timeout_seconds": 60, **options})

    def ask(self, method, path, **body):
        response = self.http.request(method, path, json=body or None).raise_for_status()
        return response.json() if response.content else None

    def push(self, **document):
        self.ask("PUT", "/v1/policy", document=document)

    def freeze(self, agent):
        self.ask("POST", "/v1/freeze", agent=agent, frozen=True)

    def records(self, kind):
        entries = self.ask("GET", "/v1/audit?limit=1000")
        return [entry["record"] for entry in entries if entry["kind"] == kind]

    def outcomes(self):
        return [(receipt["tool_name"], receipt["execution_outcome"]) for receipt in self.records("receipt")]

    def callers(self):
        return [(each["tool_name"], each["agent_name"], each["session_id"]) for each in self.records("receipt")]

    def spent(self):
        return self.ask("GET", "/v1/state")["total_cost"]

    def next_hold(self):
        while not (holds := self.ask("GET", "/v1/approvals")["approvals"]):
            time.sleep(0.02)
        return holds[0]["approval_id"]

    def answer_next_hold(self, approved):
        def answer():
            self.ask("POST", f"/v1/approvals/{self.next_hold()}", approved=approved, by="ana")

        threading.Thread(target=answer, daemon=True).start()


class Proxy(ThreadingHTTPServer):
    """Stands before the gate. Each of `faults` handles one request, and is given a function that forwards it."""

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = []
        self.requests = []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append((self.path, json.loads(body or "null")))

        def forward():
            headers = {name: self.headers[name] for name in ("authorization", "tollgate-workspace")}
            response = self.server.upstream.request(self.command, self.path, content=body, headers=headers)
            return response.status_code, response.content

        answer = self.server.faults.pop(0)(forward) if self.server.faults else forward()
        if answer is None:
            return
        self.send_response(answer[0])
        self.send_header("content-length", len(answer[1]))
        self.send_header("location", "/elsewhere")
        self.end_headers()
        self.wfile.write(answer[1])

    do_GET = do_POST

    def log_message(self, *_):
        pass
