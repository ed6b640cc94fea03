"""The alignment lab."""

from time import monotonic

import ipywidgets as widgets

from pcs.labs.people import Source
from pcs.labs.roster import Roster
from pcs.ui.camera.overlay import Overlay
from pcs.ui.labs.alignment.comparison import Comparison
from pcs.ui.labs.alignment.transformer import TransformerView
from pcs.ui.labs.alignment.views import FrontalView, SideBySide
from pcs.ui.labs.enrolment import Enrolment
from pcs.ui.labs.page import LabPage, card, columns, tabs
from pcs.ui.labs.source import PeopleSource
from pcs.ui.labs.watch import NO_FACE, Watcher
from pcs.vision.scene import Scene

REDRAW_S = 0.15
SUMMARY = (
    "Before faces are compared, each is warped so that its eyes, nose and mouth land in the same places. "
    "See the ways of doing that on your own face, and measure which of them matter."
)


class AlignmentLab(LabPage):
    def __init__(self, folder: Source = None) -> None:
        """`folder` has one sub-folder per person."""
        roster = Roster()
        self.source = PeopleSource(folder, roster)
        self.watcher = Watcher(self._on_scene)
        self.side_by_side = SideBySide(self.redraw)
        self.frontal = FrontalView()
        self.transformer = TransformerView(self.source, self.redraw)
        self.comparison = Comparison(self.source)
        self.tabs = tabs(
            {
                "Side by side": self.side_by_side,
                "3D": self.frontal,
                "Learnt": self.transformer,
                "Effect on verification": self.comparison,
            }
        )
        self.tabs.observe(lambda _change: self.redraw(), "selected_index")
        self._drawn_at = 0.0
        explanation = "The faces that alignments are trained and tested on. Or enrol six people or more here."
        faces = card("Faces to measure on", explanation, self.source, Enrolment(self.watcher.camera, roster))
        left = widgets.VBox([self.watcher.camera, faces]).add_class("pcs-narrow")
        super().__init__("Face alignment", SUMMARY, columns(left, self.tabs))

    def redraw(self) -> None:
        self._drawn_at = monotonic()
        view = self.tabs.children[self.tabs.selected_index or 0]
        if view is not self.comparison:
            view.show(self.watcher.portrait)

    def _on_scene(self, scene: Scene, still: bool) -> Overlay:
        if still or monotonic() - self._drawn_at > REDRAW_S:
            self.redraw()
        return Overlay().points(scene.face.landmarks) if scene.face else Overlay(NO_FACE)
