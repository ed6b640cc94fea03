import numpy as np
import pytest

from pcs.lessons.checks import detection, eyes


def test_an_untouched_exercise_gets_a_calm_invitation():
    for answer in (..., lambda one, other: ...):
        feedback = detection.iou(answer)
        assert feedback.status == "unanswered" and not feedback.solved
        assert "in place of" in repr(feedback)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (0.5, "no brackets"),
        (lambda one, other: None, "`return` missing"),
        (lambda one: 1, "TypeError"),
        (lambda one, other: "half", "yours is a `str`"),
        (lambda one, other: {}, "yours is a `dict`"),
        (lambda one, other: [1, 1], "shape `(2,)`"),
        (lambda one, other: np.nan, "divided by zero"),
    ],
)
def test_an_answer_of_the_wrong_kind_is_explained(answer, advice):
    feedback = detection.iou(answer)
    assert feedback.status == "wrong" and advice in feedback.message


def test_an_error_names_its_line_in_the_students_cell():
    cell = {}
    exec(compile("def iou(one, other):\n    area = 0\n    return 1 / area", "cell", "exec"), cell)
    assert "on line 3 with `ZeroDivisionError" in detection.iou(cell["iou"]).message


def test_the_students_text_stays_text():
    def iou(one, other):
        raise ValueError("<b>bold</b>")

    assert "&lt;b&gt;bold" in detection.iou(iou)._repr_html_()


def test_an_answer_may_change_its_arguments():
    def sobel_x(patch):
        slope = patch[:, 2:].astype(int) - patch[:, :-2]
        patch[:] = 0
        return slope[:-2] + 2 * slope[1:-1] + slope[2:]

    assert eyes.sobel_x(sobel_x).solved
