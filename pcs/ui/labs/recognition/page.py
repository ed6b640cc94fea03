"""The recognition lab."""

from pcs.labs.people import Source
from pcs.labs.roster import Roster
from pcs.ui.labs.page import LabPage, tabs
from pcs.ui.labs.recognition.builder import UnitBuilder
from pcs.ui.labs.recognition.detectors import DetectorTable
from pcs.ui.labs.recognition.fusion import FusionBench
from pcs.ui.labs.recognition.live import LiveDemo
from pcs.ui.labs.source import PeopleSource

SUMMARY = (
    "Many weak recognisers, each a short chain of filters, are fused into a better one (Mráček 2015). "
    "dlib's deep descriptor stands beside them for comparison."
)


class RecognitionLab(LabPage):
    def __init__(self, folder: Source = None) -> None:
        """`folder` has one sub-folder per person."""
        self.roster = Roster()
        self.source = PeopleSource(folder, self.roster)
        self.live = LiveDemo(self.source, self.roster)
        self.builder = UnitBuilder(self.source, self.live.watcher)
        self.fusion = FusionBench(self.source, self.builder)
        self.detectors = DetectorTable(self.source)
        pages = {
            "Live demo": self.live,
            "Build a unit": self.builder,
            "Fusion": self.fusion,
            "Detectors": self.detectors,
        }
        super().__init__("Real-time face recognition", SUMMARY, self.source, tabs(pages))
