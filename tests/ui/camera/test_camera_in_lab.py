"""JupyterLab runs handlers on another thread and has its own styles, so both widgets are tried there too."""

import nbformat

from pcs.samples import sample_clip
from tests.support.server import run_all_cells
from tests.support.station import press, wait_for_screen

CELL = """
from IPython.display import display
from pcs.station.session import Patience
from pcs.ui.camera.overlay import Overlay
from pcs.ui.camera.widget import Camera
from pcs.ui.station.page import Station

bursts = []
camera = Camera(
    lambda frame: Overlay(caption=f"{frame.rgb.shape[1]} wide, still {frame.still}, bursts {bursts}"),
    on_click=lambda x, y: camera.burst(lambda shots: bursts.append((x > 320, len(shots))), count=3),
)
display(camera, Station(patience=Patience(untouched=5, absent=5, warning=4)))
"""


def test_the_camera_and_the_station_in_jupyterlab(tmp_path, start_lab, open_page):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "camera.ipynb")
    page = open_page(start_lab(tmp_path).page("camera"), camera=sample_clip("smiling", 4), fps=5)
    run_all_cells(page)

    def caption(text):
        page.wait_for_selector(f".pcs-camera-caption:has-text('{text}')")

    caption("640 wide, still False")
    page.click(".pcs-camera canvas", position={"x": 20, "y": 300})
    caption("bursts [(True, 3)]")  # the left of a mirror is the picture's right
    page.click(".pcs-camera button:text-is('Freeze')")
    caption("1280 wide, still True")
    page.select_option(".pcs-camera [aria-label=Sample]", "wink")
    caption("1000 wide, still True")

    press(page, "agree")
    page.wait_for_selector(".cover:has-text('Are you still there?')")
    wait_for_screen(page, "start")
