"""What the applications' modules share.

A module has start(), which seeds and starts its application, and TASKS. It may have prepare(), which runs
before each task and clears what the application remembers of its last window.
A task has a name, a wording, check(), which raises Unmet, and solve(), which makes the right state for the self-test.
"""

import json
import os
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

DATA = Path("/var/tmp/tasks")
DOCUMENTS = Path.home() / "Documents"
PASSWORD = "maple-river-42"


class Unmet(Exception):
    """The application's state is not what the task asks for."""


def expect(what, got, want):
    if got != want:
        raise Unmet(f"{what}: got {got!r:.300}, want {want!r:.300}")


def one(what, items, **fields):
    """Returns the only item that has these fields."""
    found = [item for item in items if all(item.get(key) == value for key, value in fields.items())]
    expect(f"count of {what} {fields}", len(found), 1)
    return found[0]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def saved(path):
    if not path.is_file():
        raise Unmet(f"there is no {path}")
    return path


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stdout}{done.stderr}")
    return done.stdout


def request(method, url, body=None, headers=None):
    """Returns the answer, parsed if it is JSON. What is not found is unmet."""
    data = None if body is None else json.dumps(body).encode()
    message = urllib.request.Request(url, data, {"Content-Type": "application/json", **(headers or {})}, method=method)
    try:
        with urllib.request.urlopen(message, timeout=60) as answer:
            text = answer.read().decode()
            return json.loads(text) if text and "json" in answer.headers.get("Content-Type", "") else text
    except urllib.error.HTTPError as error:
        kind = Unmet if error.code == 404 else RuntimeError
        raise kind(f"{method} {url}: {error.code} {error.read()[:200]}") from None


def retry(attempt):
    """Returns the first result of an attempt that may fail while an application gets ready."""
    deadline = time.monotonic() + 120
    while True:
        try:
            return attempt()
        except (OSError, RuntimeError, Unmet):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.3)


def serve(name, url, command, **environment):
    """Starts a server that outlives this script, and waits until url answers."""
    log = DATA / f"{name}.log"
    with log.open("w") as output:
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, cwd=DATA,
                         env=os.environ | environment, start_new_session=True)
    try:
        retry(lambda: request("GET", url))
    except Exception as error:
        raise RuntimeError(f"{name} did not start:\n{log.read_text()[-2000:]}") from error
