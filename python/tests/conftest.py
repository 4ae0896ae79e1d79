import threading
from pathlib import Path

import pytest
from served import serve
from support import Proxy, Workspace


@pytest.fixture(scope="session")
def url():
    with serve(Path(__file__).with_name("tollgate.yaml")) as url:
        yield url


@pytest.fixture
def workspace(url):
    workspace = Workspace(url)
    yield workspace
    workspace.http.close()


@pytest.fixture
def gate(workspace):
    with workspace.gate() as gate:
        yield gate


@pytest.fixture
def proxy(workspace):
    with Proxy(workspace.http) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()
