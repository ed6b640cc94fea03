import numpy as np
from PIL import Image

from pcs.labs.range_faces.shapes import synthetic_scan
from pcs.ui.labs.range_faces.page import RangeFacesLab
from pcs.viz.labs.range_faces import MAPS


def test_shapes_and_the_operators_scans_show_every_map(tmp_path):
    (tmp_path / "ada").mkdir()
    np.save(tmp_path / "ada/1.npy", synthetic_scan(yaw=30, noise=0))
    explorer = RangeFacesLab(tmp_path).explorer
    explorer.subject.value = "Sphere"
    assert "<td>-0.016667</td>" in explorer.numbers.value
    explorer.subject.value = "ada/1.npy"
    turned = explorer.viewer.grid
    explorer.frontal.value = True
    assert "Registering undoes" in explorer.about.value and explorer.viewer.grid != turned
    assert explorer.maps.value.count("<img") == len(MAPS) and not explorer.notice.value


def test_a_visitor_turns_the_surface_and_uploads_in_the_browser(start_server, open_page, tmp_path):
    page = open_page(start_server().page("labs/range_faces"))
    canvas = page.locator("canvas[data-drawn]")
    before = canvas.evaluate("canvas => canvas.toDataURL()")
    canvas.press("ArrowRight")
    page.wait_for_function("before => document.querySelector('canvas').toDataURL() !== before", arg=before)
    for change, answer in ((np.uint8, "8-bit picture"), (np.copy, "Registering undoes")):
        Image.fromarray(change(synthetic_scan())).save(tmp_path / "scan.png")
        page.locator("input[type=file]").set_input_files(tmp_path / "scan.png")
        page.get_by_text(answer).wait_for()
    assert not page.errors and not page.outside_requests
