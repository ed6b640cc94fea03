"""Every lesson and every solution, in a real kernel. They share one, as the models are slow to load."""

import re
from importlib.util import find_spec

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

from pcs.lessons.workspace import lesson_files
from pcs.paths import bundled
from pcs.ui.home import find_dashboards
from pcs.ui.server.kernels import OwnKernelSpecManager
from tests.support.tools import unavailable

LESSONS = lesson_files()
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
AFRESH = """
from pcs.gates import registry
for gate in set(registry.gates()) - {gate.key for gate in registry.BUILT_IN}:
    registry.unregister_gate(gate)
%reset -f
"""


@pytest.fixture(scope="module")
def execute(tmp_path_factory):
    manager = AsyncKernelManager(kernel_spec_manager=OwnKernelSpecManager())
    folder = tmp_path_factory.mktemp("student")

    def execute_(*cells, afresh=True):
        """The outputs of each cell. Those that went into a slider's widget come last."""
        if any("import torch" in cell for cell in cells) and not (find_spec("torch") and find_spec("timm")):
            unavailable("torch and timm are not installed")
        notebook = nbformat.v4.new_notebook(
            cells=list(map(nbformat.v4.new_code_cell, [AFRESH * afresh, *cells]))
        )
        client = NotebookClient(notebook, km=manager, timeout=300)
        try:
            client.execute(cwd=str(folder))
        finally:
            client.kc.stop_channels()
        assert not list(folder.iterdir()), "a lesson wrote a file"
        in_widgets = [output for state in client.widget_state.values() for output in state.get("outputs", [])]
        return [*(cell.outputs for cell in notebook.cells[1:]), in_widgets]

    yield execute_
    if manager.has_kernel:
        run_sync(manager.shutdown_kernel)(now=True)


def code_of(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def solution_of(lesson):
    return lesson.parent / "solutions" / lesson.name


def exercise_in(cell):
    found = re.search(r"(?<![.\w])check\.(\w+)\(", cell)
    return found and found[1]


def text_of(outputs):
    return "\n".join(each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs)


def verdicts(results):
    return re.findall("^(?:✓ Solved|✗ Not yet|○ Not answered yet)", "\n".join(map(text_of, results)), re.M)


def _is_warning(output):
    return output.get("name") == "stderr" and not re.fullmatch("Using dlib's HOG .*\n", output["text"])


def assert_quiet(results):
    assert not [each for outputs in results for each in outputs if each["output_type"] == "error"]
    assert not [each for outputs in results for each in outputs if _is_warning(each)]


@each_lesson
def test_lesson_runs_unanswered_and_then_with_the_solutions_filled_in(execute, lesson):
    cells = code_of(lesson)
    results = execute(*cells)
    assert_quiet(results)
    assert verdicts(results) == ["○ Not answered yet"] * 4
    assert "pcs-source" in str(results)

    # As a student would: answer each exercise, and run the cells that wait for it.
    answers = {exercise_in(cell): cell for cell in code_of(solution_of(lesson))}
    first = next(index for index, cell in enumerate(cells) if exercise_in(cell))
    answered = [
        re.sub(r"(?m)^(check\..*)", r"feedback = \1\nfeedback", answers[name])
        if (name := exercise_in(cell))
        else cell
        for cell in cells[first:]
    ]
    results = execute(*answered, afresh=False)
    assert_quiet(results)
    assert verdicts(results) == ["✓ Solved"] * 4
    rewards = [
        text_of(outputs)
        for cell, outputs in zip(answered, results, strict=False)
        if cell.startswith("if feedback")
    ]
    assert all(rewards)


@each_lesson
def test_solution_runs_by_itself(execute, lesson):
    results = execute(*code_of(solution_of(lesson)))
    assert_quiet(results)
    assert verdicts(results) == ["✓ Solved"] * 4


def test_the_home_page_lists_the_lessons_in_order_and_no_solution():
    listed = [each for each in find_dashboards(bundled("notebooks")) if each.path.parts[0] == "lessons"]
    assert [each.path.as_posix() for each in listed] == [f"lessons/{path.name}" for path in LESSONS]
    assert [each.title[0] for each in listed] == list("1234567")
    assert all(each.summary for each in listed)


def test_notebooks_are_stored_without_outputs():
    for path in lesson_files(solutions=True):
        assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells), path
