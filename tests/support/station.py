"""Driving the station: with made-up verdicts, through its widget with no browser, and in Chromium."""

import time
from dataclasses import replace
from functools import cache

from pcs.station.store import Store
from tests.support.tools import wait_until


@cache
def _neutral_measurements():
    from pcs.gates.check import check
    from pcs.samples import sample

    return check(sample("neutral")).measurements


def verdict(unassessed=(), **values):
    """The report of the neutral sample, had it measured these values."""
    from pcs.gates.profile import load_profile

    usual = _neutral_measurements()
    values = {name: value for name, value in (usual.values | values).items() if name not in unassessed}
    return load_profile().judge(replace(usual, values=values))


@cache
def clip_jpegs(name, count=16):
    """Different frames of a sample, as the page would send them."""
    from pcs.geometry import shrink
    from pcs.images import encode_jpeg
    from pcs.samples import sample_clip

    return [encode_jpeg(shrink(frame, 1080)[:, 220:860]) for frame in sample_clip(name, count)]


def stored_orders(home):
    return Store(home / "orders").read_all()[0]


class Wire:
    """The page's end of a camera widget's messages."""

    def __init__(self, widget):
        self.widget, self.received = widget, []
        widget.send = lambda content, buffers=None: self.received.append({**content, "buffers": buffers})

    def ask(self, kind, payload=b"", **details):
        self.widget._handle_custom_msg({"kind": kind, "ticket": "t", **details}, [memoryview(payload)])
        assert self.received[-1]["ticket"] == "t"
        return self.received[-1]

    def upload(self, content):
        return self.ask("upload", content, size=len(content), first=True, last=True)


def wait_for_screen(page, name):
    page.wait_for_selector(f".pcs-station[data-screen={name}]")


def press(page, button, then=None):
    page.click(f"[data-id={button}]")
    if then:
        wait_for_screen(page, then)


def wait_for_spare_kernels(server, quiet_seconds=5):
    """Wait until the preheated kernels have started and come to rest; gives the number of all kernels."""

    def snapshot():
        kernels = server.kernels()
        return len(kernels), sum(kernels[-1].cpu_times()[:2]) if kernels else 0

    def at_rest():
        count, spent = snapshot()
        time.sleep(quiet_seconds)  # longer than the server waits before it starts a spare
        later_count, later_spent = snapshot()
        return count == later_count and later_spent - spent < 0.1 and count

    return wait_until(at_rest, timeout=300)
