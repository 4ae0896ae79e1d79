"""A real `tollgate serve`, for the tests and the benchmark."""

import os
import re
import secrets
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
ADMIN_KEY = secrets.token_hex(24)


@contextmanager
def serve(policy):
    """Gives the gate's URL."""
    with tempfile.TemporaryDirectory() as data:
        command = ["deno", "run", "-A", "cli/main.ts", "serve", "--policy", policy, "--port", "0", "--data", data]
        environment = os.environ | {"TOLLGATE_ADMIN_KEY": ADMIN_KEY, "NO_COLOR": "1"}
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield next(found[1] for line in process.stdout if (found := re.search(r" at (http\S+)", line)))
            finally:
                process.terminate()
