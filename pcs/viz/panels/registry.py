"""Every panel by name, and what they all share: a title, two sentences, and saying what is missing."""

from types import ModuleType
from typing import NamedTuple

from pcs.errors import PcsError
from pcs.gates.gate import NO_FACE
from pcs.gates.visibility import CUT_OFF
from pcs.viz.palette import INK, MUTED, PALE_YELLOW, PAPER
from pcs.viz.panels import attention, detection, expression, hog, median, mouth, orientation, overview, svm
from pcs.viz.slide import Area, Slide
from pcs.viz.view import Choices, View

SMALLEST_PICTURE = 48  # pixels
SMALLEST_EYE_DISTANCE = 20
SIDE_VIEW = 25  # degrees; the estimate falls short on faces turned far


class Panel(NamedTuple):
    label: str
    module: ModuleType  # with TITLE, TEXT and draw(slide, view, choices)
    gates: tuple[str, ...] = ()  # those that it is the evidence for
    needs_face: bool = True


PANELS = {
    "overview": Panel("Overview", overview, needs_face=False),
    "detection": Panel("Detection", detection, ("face",), needs_face=False),
    "orientation": Panel("Landmarks", orientation, ("orientation", "yaw", "pitch", "roll")),
    "mouth": Panel("Mouth", mouth, ("mouth",)),
    "hog": Panel("Eyes: HOG", hog),
    "svm": Panel("Eyes: SVM", svm, ("eyes",)),
    "expression": Panel("ViT: expression", expression, ("expression",)),
    "attention": Panel("ViT: attention", attention),
    "median": Panel("Median filter", median, needs_face=False),
}


def panel_for(gate: str) -> str | None:
    """The panel that shows how a gate was measured. Other gates have only `Report.evidence`."""
    return next((name for name, panel in PANELS.items() if gate in panel.gates), None)


def find_panel(name: str) -> Panel:
    if name not in PANELS:
        raise PcsError(f"There is no panel {name!r}. The panels are {', '.join(PANELS)}.")
    return PANELS[name]


def titled(name: str) -> Slide:
    """A slide with only a panel's title and its two sentences."""
    module = find_panel(name).module
    slide = Slide(module.TITLE)
    slide.text((40, 52), module.TITLE, 48, bold=True)
    for line, sentence in enumerate(module.TEXT):
        slide.text((40, 110 + 40 * line), sentence, 30, MUTED)
    return slide


def lay_out(name: str, view: View, choices: Choices) -> Slide:
    slide, panel = titled(name), PANELS[name]
    if panel.needs_face and view.scene.face is None:
        stage = Area(40, 195, 860, 645)
        slide.box(stage, PAPER, radius=14)
        slide.image(stage.fitted(view.preview), view.preview)
        slide.text((950, 420), NO_FACE, 52, bold=True)
        slide.paragraph(Area(950, 470, 610, 260), _why_no_face(view), 34, MUTED)
        return slide
    panel.module.draw(slide, view, choices)
    if warning := _warning(view):
        strip = Area(40, 856, 1520, 40)
        slide.box(strip, PALE_YELLOW, radius=10)
        slide.text(strip.at(0.5, 0.5), warning, 27, INK, "center", bold=True)
    return slide


def _why_no_face(view: View) -> str:
    height, width = view.scene.rgb.shape[:2]
    if min(height, width) < SMALLEST_PICTURE:
        return f"The picture has only {width} × {height} pixels. Choose a larger one."
    return "Face the camera in good light, not from the side, or choose another picture."


def _warning(view: View) -> str:
    face = view.scene.face
    if face is None:
        return f"{NO_FACE}. {_why_no_face(view)}"
    if not face.is_inside(face.landmarks[27:]):
        return f"{CUT_OFF}, so the points beyond it are guesses."
    if abs(face.pose.yaw) > SIDE_VIEW:
        return "The face is seen from the side, so the points on its far half are guesses."
    if face.eye_distance < SMALLEST_EYE_DISTANCE:
        return (
            f"The eyes are only {face.eye_distance:.0f} pixels apart, so there is little detail to measure."
        )
    return ""
