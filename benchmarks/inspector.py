"""The inspector on 10,000 and 100,000 frames: opening a run and moving a limit, in Python and in the page."""

import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.harness import Figure, median_ms
from pcs.audit import overview, whatif
from pcs.audit.load import open_run
from pcs.gates.profile import load_profile
from pcs.records.log import StationLog
from tests.support.browser import chromium, new_page
from tests.support.runs import measured, passing_values, write_run
from tests.support.server import running_server

# From a handle's move until its new counts are in the page.
_DRAG = """async () => {
    const handle = document.querySelector("#handle-high, #handle-low");
    const flips = document.querySelector('[data-region="flips"]');
    const times = [];
    for (let step = 0; step < 15; step++) {
        const started = performance.now();
        await new Promise((resolve) => {
            const observer = new MutationObserver(() => resolve(observer.disconnect()));
            observer.observe(flips, { childList: true });
            handle.value = Number(handle.min) + (handle.max - handle.min) * (0.5 + step / 40);
            handle.dispatchEvent(new Event("input", { bubbles: true }));
        });
        times.push(performance.now() - started);
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return times;
}"""


def _write(path: Path, frames: int) -> Path:
    """Each gate refuses about one frame in twenty, and the yaw one in three."""
    random, columns = np.random.default_rng(0), {}
    for key, rule in load_profile().rules().items():
        low, high = rule.limits or (0, 1)
        spread = 0.5 if None in (low, high) else (high - low) / (2 if key == "yaw" else 4)
        columns[key] = random.normal(passing_values()[key], spread, frames).round(4).tolist()
    return write_run(
        path, (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    )


def _in_python(path: Path, size: str, targets: tuple[str, str]) -> list[Figure]:
    opened = open_run(path)
    opening = median_ms(lambda: overview.failures(open_run(path)), 1)
    moving = median_ms(lambda: whatif.flips(opened, opened.with_limits(yaw=(-12, 12))))
    return [
        Figure(f"open_run and its failures, {size}", opening / 1000, "s", targets[0]),
        Figure(f"with_limits and its flips, {size}", moving, "ms", targets[1]),
    ]


def _in_page(page, path: Path, size: str, targets: tuple[str, str]) -> list[Figure]:
    page.fill('input[name="path"]', str(path))
    started = time.perf_counter()
    page.keyboard.press("Enter")
    page.wait_for_selector(".failures")
    opening = time.perf_counter() - started
    page.click('[name="tab-whatif"]')
    page.wait_for_selector(".histogram")
    moving = median(page.evaluate(_DRAG))
    page.click('[name="tab-open"]')
    return [
        Figure(f"page, from Open to the overview, {size}", opening, "s", targets[0]),
        Figure(f"page, a slider's answer, {size}", moving, "ms", targets[1]),
    ]


def _logging() -> Figure:
    profile = load_profile()
    log, report = StationLog(profile), profile.judge(measured())
    log.start_attempt()
    try:
        return Figure("the station's log, one frame", median_ms(lambda: log.frame(report), 200), "ms")
    finally:
        log.forget()


def run() -> list[Figure]:
    figures = [_logging()]
    with tempfile.TemporaryDirectory() as scratch:
        cases = [
            (_write(Path(scratch) / f"{frames}.jsonl", frames), f"{frames:,} frames", ("<= 3", "<= 100"))
            for frames in (10_000, 100_000)
        ]
        for case in cases:
            figures += _in_python(*case)
        with running_server(command="inspect") as server, chromium() as browser:
            page = new_page(browser, server.page("inspector"))
            for case in cases:
                figures += _in_page(page, *case)
    return figures
