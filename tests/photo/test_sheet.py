import subprocess
from itertools import combinations

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcs.errors import PcsError
from pcs.images import read_picture
from pcs.photo.sheet import PAPERS, arrange, copies_per_sheet, sheet_pdf
from tests.support.tools import require_program

PER_MM = 16  # the rasteriser rounds each edge outward by up to a pixel
# Dark red, with green in the top left corner only.
MARKED = np.full((90, 70, 3), (150, 0, 0), np.uint8)
MARKED[:20, :20] = (0, 150, 0)


def pages(pdf, folder):
    require_program("pdftoppm")
    subprocess.run(["pdftoppm", "-r", str(25.4 * PER_MM), "-", folder / "page"], input=pdf, check=True)
    return [read_picture(path) for path in sorted(folder.glob("page*"))]


def photos_on(page):
    boxes = cv2.connectedComponentsWithStats((page[..., 2] < 128).astype(np.uint8))[2][1:]
    return [page[y : y + height, x : x + width] for x, y, width, height, area in boxes if area > 20_000]


@pytest.mark.parametrize(("paper", "copies"), [("4x6", 6), ("13x18", 9), ("a4", 30), ("letter", 28)])
def test_a_sheet_is_full_true_to_size_and_never_mirrored(tmp_path, paper, copies):
    (page,) = pages(sheet_pdf(MARKED, (35, 45), paper), tmp_path)
    assert np.divide(page.shape[1::-1], PER_MM) == pytest.approx(PAPERS[paper].size_mm, abs=0.15)
    photos = photos_on(page)
    assert len(photos) == copies == copies_per_sheet((35, 45), paper)
    for photo in photos:
        upright = np.rot90(photo, -1) if arrange((35, 45), paper).turned else photo
        assert np.divide(upright.shape[:2], PER_MM) == pytest.approx((45, 35), abs=0.15)
        assert upright[30, 30, 1] > 100 > upright[30, -30, 1]


def test_the_ruler_measures_50_mm_and_corners_are_marked(tmp_path):
    (page,) = pages(sheet_pdf(MARKED, (35, 45), copies=1), tmp_path)
    ink = (page[..., 2] < 200).astype(np.uint8)
    lengths = cv2.connectedComponentsWithStats(ink)[2][1:, 2:4].max(axis=1) / PER_MM
    assert lengths.max() == pytest.approx(50, abs=0.2)
    x, y = np.multiply(arrange((35, 45)).corners[0], PER_MM).round().astype(int)
    assert ink[-y - 2 : -y + 2, x - 18 : x - 14].any()


def test_copies_run_on_to_more_pages(tmp_path):
    assert [len(photos_on(page)) for page in pages(sheet_pdf(MARKED, (35, 45), copies=8), tmp_path)] == [6, 2]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.floats(15, 85), st.floats(15, 85), st.sampled_from(list(PAPERS)))
def test_photos_keep_within_the_margins_and_apart(width, height, name):
    arrangement, paper = arrange((width, height), name), PAPERS[name]
    corners = np.array(arrangement.corners)
    assert corners.min() >= paper.margin_mm - 1e-6
    assert (corners + arrangement.cell + paper.margin_mm <= np.add(paper.size_mm, 1e-6)).all()
    assert all((abs(one - other) > arrangement.cell).any() for one, other in combinations(corners, 2))


@pytest.mark.parametrize(
    ("size", "paper", "copies", "cause"),
    [
        ((35, 45), "a9", 1, "Choose from"),
        ((120, 150), "4x6", 1, "does not fit"),
        ((35, 45), "a4", 0, "copies"),
    ],
)
def test_an_impossible_sheet_is_refused(size, paper, copies, cause):
    with pytest.raises(PcsError, match=cause):
        sheet_pdf(MARKED, size, paper, copies)
