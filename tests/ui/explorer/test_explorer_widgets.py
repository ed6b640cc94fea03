import cv2
import pytest

from pcs.errors import PcsError
from pcs.samples import sample, sample_clip
from pcs.ui.camera.widget import CameraFrame
from pcs.ui.explorer.page import STAND_IN, Explorer
from pcs.ui.explorer.panels import Panels
from pcs.vision.scene import Scene


def ask(panels, **message):
    """The reply to a message from the page."""
    replies = []
    panels.send = lambda reply, buffers=None: replies.append(reply)
    panels._receive(panels, {"kind": "change", "ticket": "t", **message}, [])
    [reply] = replies
    assert reply["ticket"] == "t"
    return reply


def test_the_panels_show_any_scene_and_profile_without_a_camera():
    panels, scene = Panels(), Scene(sample("tilted"))
    assert ask(panels)["panel"] == "overview"
    panels.show(scene, profile="paper", panel="orientation")
    assert panels.view.scene is scene
    assert "band 0.9 to 1.1" in panels.slide.words
    panels.change(low=0.7)
    assert "band 0.7 to 1.1" in panels.slide.words
    with pytest.raises(PcsError, match="no panel"):
        panels.show(scene, panel="nose")


def test_a_bad_request_is_answered_and_changes_nothing():
    panels = Panels()
    panels.show(sample())
    assert "layer cannot be 99" in ask(panels, changes={"layer": 99, "panel": "hog"})["error"]
    assert ask(panels)["panel"] == "overview"


def test_choosing_a_profile_judges_the_same_frame_again():
    panels = Panels(offer_profiles=True)
    panels.show(sample("tilted"))
    assert "roll" in panels.view.report.failed
    assert ask(panels, changes={"profile": "paper"})["profile"] == "paper"
    assert "roll" not in panels.view.report.failed


def test_the_plot_follows_the_camera_and_a_sample_stands_in_without_one():
    page = Explorer("orientation")
    assert page.panels.note == STAND_IN
    frames = [cv2.resize(frame, (640, 360)) for frame in sample_clip(frames=4)]
    for number, frame in enumerate(frames):
        page.on_frame(CameraFrame(frame, number, still=number == 3))
    assert (page.panels.note, len(page.panels.view.history.ratios)) == ("", 4)
    page.camera.problem = "stalled"
    assert page.panels.note == STAND_IN
    page.camera.source = "sample"
    assert (page.panels.note, len(page.panels.view.history.ratios)) == ("", 1)
    page.close()
