"""What the other support modules share: finding programs, ports and patience.

Other plugins import this one before pytest does, hence PYTEST_DONT_REWRITE.
"""

import os
import shutil
import socket
import time

import pytest


def unavailable(reason):
    """Skip the test, or fail it where PCS_NO_SKIP=1 promises that everything is installed."""
    if os.environ.get("PCS_NO_SKIP") == "1":
        pytest.fail(f"{reason}, and PCS_NO_SKIP=1", pytrace=False)
    pytest.skip(reason)


def require_program(*names):
    """The path of the first of these programs that is installed."""
    search = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    for name in names:
        if found := shutil.which(name, path=search):
            return found
    unavailable(f"{names[0]} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, timeout=60, interval=0.05):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still false after {timeout} s")
        time.sleep(interval)
    return value
