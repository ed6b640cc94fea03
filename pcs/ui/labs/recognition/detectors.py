"""Table 1, measured on the chosen faces."""

import ipywidgets as widgets

from pcs.labs.recognition.detectors import PICTURES, compare_detectors, detector_rows, with_room
from pcs.ui.labs.page import Notice, button, card, row, table_html
from pcs.ui.labs.source import PeopleSource

EXPLANATION = (
    "Six detectors look at up to 100 of the chosen faces, at as many of scikit-image's pictures without a "
    "face, and at video frames of three sizes. Our own detector found these faces first, which flatters it."
)


class DetectorTable(widgets.VBox):
    def __init__(self, source: PeopleSource) -> None:
        self._source = source
        self.notice, self.table = Notice(), widgets.HTML()
        start = row(button("Compare the detectors", self.run, primary=True))
        super().__init__([card("Find the face", EXPLANATION, start, self.notice, self.table)])

    def run(self) -> None:
        with self.notice.working("Running six detectors. This takes up to a minute…"):
            portraits = self._source.people.portraits
            faces = [
                with_room(each.rgb) for each in portraits[:: max(1, len(portraits) // PICTURES)][:PICTURES]
            ]
            self.table.value = table_html(detector_rows(compare_detectors(faces, len(faces))))
