"""Each lesson from a cold kernel to its last cell, and the command that copies them."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

from benchmarks.harness import Figure, median_ms
from pcs.lessons.data import smile_shots
from pcs.lessons.workspace import lesson_files
from pcs.ui.server.kernels import OwnKernelSpecManager


def _seconds_to_run(lesson: Path, folder: str) -> float:
    started = perf_counter()
    manager = AsyncKernelManager(kernel_spec_manager=OwnKernelSpecManager())
    client = NotebookClient(nbformat.read(lesson, 4), km=manager, timeout=300, shutdown_kernel="immediate")
    client.execute(cwd=folder, cleanup_kc=True, stderr=subprocess.DEVNULL)
    return perf_counter() - started


def run() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        figures = [
            Figure(f"lesson {lesson.stem}", _seconds_to_run(lesson, folder), "s", "<= 60")
            for lesson in lesson_files()
        ]
        command = [sys.executable, "-m", "pcs", "lessons", folder, "--copy-only"]
        copying = median_ms(lambda: subprocess.run(command, check=True, capture_output=True), 3)
    figures.append(Figure("pcs lessons --copy-only", copying, "ms"))
    for count in (3, 30):
        making = median_ms(lambda count=count: smile_shots(count), 1)
        figures.append(Figure(f"lesson data, {12 * count} frames", making, "ms"))
    return figures
