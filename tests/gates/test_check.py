import json

import numpy as np
import pytest
from PIL import Image

import pcs
from pcs.gates.registry import unregister_gate
from pcs.samples import sample


def test_every_kind_of_input_gives_the_same_measurements(tmp_path):
    path = tmp_path / "face.png"
    Image.fromarray(sample()).save(path, compress_level=0)
    with_alpha = np.dstack([sample(), np.full(sample().shape[:2], 255, np.uint8)])
    for picture in (path, str(path), path.read_bytes(), Image.fromarray(sample()), with_alpha):
        assert pcs.check(picture).measurements == pcs.check(sample()).measurements


@pytest.mark.parametrize(
    "picture", [None, np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8), b"", "absent.jpg"]
)
def test_what_is_not_a_picture_gets_a_plain_error(picture):
    with pytest.raises(pcs.PcsError):
        pcs.check(picture)


def test_the_report_is_strict_json_in_the_documented_shape():
    report = json.loads(json.dumps(pcs.check(sample("turned")).to_dict(), allow_nan=False))
    assert report["verdict"] == "fail"
    assert report["detector"] in ("ssd", "hog")
    assert report["gates"]["yaw"].keys() == {"status", "value", "limits", "hint"}
    assert report["gates"]["orientation"]["limits"] is None


def test_a_gate_of_ones_own_is_judged_and_its_words_stay_text():
    pcs.register_gate(
        pcs.Gate("width", "<b>Width", "px", lambda scene: scene.face.box.width, (0, 5), too_high="<i>")
    )
    try:
        report, empty = pcs.check(sample()), pcs.check(sample("no-face"))
    finally:
        unregister_gate("width")
    assert report.failed == ["width"]
    assert "&lt;b&gt;Width" in report._repr_html_()
    assert "<i>" not in report._repr_html_()
    assert empty.gates["width"].status == "unassessed"


def test_a_built_in_gate_cannot_be_replaced_by_accident():
    with pytest.raises(pcs.PcsError, match="already"):
        pcs.register_gate(pcs.Gate("yaw", "Mine", "", lambda scene: 0, None))
