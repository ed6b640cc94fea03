"""Each solution is spoilt by a usual slip. The check must refuse it, and name that slip."""

from importlib.util import find_spec

import nbformat
import pytest

from pcs.gates.registry import gates, unregister_gate
from pcs.lessons.workspace import lesson_files
from tests.support.tools import unavailable

# By lesson and exercise: the right code, the slip, and a part of the advice.
SLIPS = {
    (1, 1): [("(side - border) / zoom", "side / zoom - border", "take it off first")],
    (1, 2): [
        (" - shared)", ")", "twice"),
        ("max(0, ", "float(", "Clamp"),
    ],
    (1, 3): [("-scores[index]", "index", "highest score"), ("<= limit", "<= 0.3", "Use `limit`")],
    (1, 4): [(">= 0.5", "> 0", "IoU of 0.5"), ("else 1", "else 0", "never wrong")],
    (2, 1): [("heights.mean()", "heights.sum()", "not their sum")],
    (2, 2): [("np.degrees", "", "radians"), ("(down, across)", "(-down, across)", "downwards")],
    (2, 3): [("(1 - ratio)", "(ratio - 1)", "positive yaw"), ("depth * ", "", "depth is missing")],
    (2, 4): [("axes.T", "axes", "minus the roll"), (" - (left + right) / 2", "", "midway")],
    (3, 1): [("astype(float)", "copy()", "wraps round"), ("2 * slope", "slope", "1, 2, 1")],
    (3, 2): [("(below + 1) % 9", "(min(below + 1, 8))", "0° again"), ("+=", "=", "add up")],
    (3, 3): [(" - 1", "", "n − 1")],
    (3, 4): [(" + svm.bias", "", "bias"), ("sum(axis=1)", "sum(axis=1) ** 0.5", "squared")],
    (4, 1): [(".permute(0, 2, 1, 3)", "", "strips")],
    (4, 2): [("dim=-1", "dim=0", "sum to 1"), (" ** 0.5", "", "square root")],
    (4, 3): [(".clone()", "", "clone"), ("-heat", "heat", "least attended")],
    (4, 4): [("len(model.blocks) - count", "-count", "blocks[-0:]")],
    (5, 1): [(">=", ">", "exactly at"), ("np.mean", "np.sum", "counts")],
    (5, 2): [("min(", "max(", "lowest")],
    (5, 3): [
        ("default_rng(seed)", "default_rng()", "repeat"),
        ("np.isin(people, chosen)", "np.arange(44) < 20", "both parts"),
    ],
    (5, 4): [("return count", "return count - 1", "just above")],
    (6, 1): [(" / scene.face.eye_distance", "", "pixels")],
    (6, 2): [('raise pcs.Unassessed("Your mouth is outside the picture")', "return 0", "Raise `Unassessed`")],
    (6, 3): [("0.89", "0.5", "Move a limit"), ("too_low", "too_high", "told nothing")],
    (6, 4): [
        ('"mouth": None, ', "", "still fails `mouth`"),
        ('"mouth"', '"eyes": None, "mouth"', "Shut eyes"),
    ],
    (7, 1): [("round(", "(", "Round it"), ("round(", "int(", "nearest")],
    (7, 2): [("np.median", "np.mean", "the mean")],
    (7, 3): [(".astype(float)", "", "wraps round"), ("log10", "log", "log10")],
    (7, 4): [("crown - above_mm * per_mm", "crown", "room above")],
}


@pytest.mark.parametrize(
    ("lesson", "number", "right", "slip", "advice"),
    [(*key, *each) for key, slips in SLIPS.items() for each in slips],
)
def test_a_slip_gets_its_own_advice(lesson, number, right, slip, advice):
    if lesson == 4 and not (find_spec("torch") and find_spec("timm")):
        unavailable("torch and timm are not installed")
    original = lesson_files()[lesson - 1]
    notebook = nbformat.read(original.parent / "solutions" / original.name, 4)
    _, imports, *answers = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    *earlier, answer = (each.rpartition("\n")[0] for each in answers[:number])
    assert right in answer
    names = {}
    try:
        exec("\n".join([imports, *earlier, answer.replace(right, slip)]), names)
        feedback = eval(answers[number - 1].splitlines()[-1], names)
    finally:
        if "smile" in gates():
            unregister_gate("smile")
    assert feedback.status == "wrong"
    assert advice in feedback.message
