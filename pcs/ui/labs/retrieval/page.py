"""The retrieval lab."""

import ipywidgets as widgets

from pcs.errors import PcsError
from pcs.labs.people import Source
from pcs.labs.retrieval import experiment
from pcs.labs.retrieval.index import FaceIndex
from pcs.labs.retrieval.store import index_bytes, load_index
from pcs.labs.roster import Roster
from pcs.ui.labs.files import MAX_BYTES, FileButton
from pcs.ui.labs.page import LabPage, Notice, button, card, row, table_html, tabs
from pcs.ui.labs.retrieval.patterns import PatternView
from pcs.ui.labs.retrieval.query import QueryChooser
from pcs.ui.labs.retrieval.search import Search
from pcs.ui.labs.source import FOLDER, PeopleSource

SUMMARY = (
    "Find a face by its local patterns, and steer the search with attributes (Suchitra, Chitrakala and "
    "Sivaranjani). dlib's deep descriptor stands beside them for comparison."
)


class RetrievalLab(LabPage):
    def __init__(self, folder: Source = None) -> None:
        """`folder` has one sub-folder per person."""
        roster = Roster()
        self.source, self.notice = PeopleSource(folder, roster), Notice()
        self.query = QueryChooser(roster)
        self.search, self.patterns, self.scores = Search(self.query), PatternView(), widgets.HTML()
        comparison = card(
            "Which method finds most?",
            "Each picture searches all the others. The score is 1 when the right ones always come first.",
            *(row(button("Compare the methods", self.compare, True)), self.scores),
        )
        saving = card(
            "Save and reload",
            "The file holds every name and a small picture of every face. Guard it as you would the photos.",
            row(
                FileButton("Download the index", self.notice, offer=self.download),
                FileButton("Upload an index", self.notice, self.reload, ".npz"),
            ),
        )
        self.tabs = tabs(
            {"Search": self.search, "Patterns": self.patterns, "Compare": comparison, "Index": saving}
        )
        self._uploaded = Notice()
        self._back = row(self._uploaded, button("Close this index", self._index_people))
        super().__init__(
            "Face retrieval by attributes", SUMMARY, self.source, self._back, self.notice, self.tabs
        )
        self.source.listeners.append(self._index_people)
        self.query.listeners.append(self._draw_patterns)
        self.tabs.observe(lambda _change: self._draw_patterns(), "selected_index")
        self._index_people()

    @property
    def index(self) -> FaceIndex:
        if self.search.index is None:
            raise PcsError("The index is empty. Choose some faces, or upload an index.")
        return self.search.index

    def download(self) -> tuple[str, bytes]:
        if self.source.choice.value == FOLDER:
            raise PcsError("The operator's faces stay on this machine. Save their index from Python instead.")
        return "faces.npz", index_bytes(self.index)

    def reload(self, name: str, content: bytes) -> None:
        self._use(load_index(content, MAX_BYTES))
        self._uploaded.say(f"Searching the {len(self.index):,} faces of {name}.", "pass")
        self.source.layout.display, self._back.layout.display = "none", None

    def compare(self) -> None:
        with self.notice.working("Searching with every picture…"):
            self.scores.value = table_html(experiment.rows(experiment.figures_of(self.index)))

    def _index_people(self) -> None:
        self.source.layout.display, self._back.layout.display = None, "none"
        self.search.index = None  # Someone who was forgotten must not be found if indexing fails.
        with self.notice.working("Indexing…"):
            self._use(FaceIndex.of(self.source.people, self._progress))
            self.notice.say()

    def _use(self, index: FaceIndex) -> None:
        self.search.index, self.scores.value = index, ""
        self.query.use(index)

    def _progress(self, done: int, total: int) -> None:
        if done % 20 == 0:
            self.notice.say(f"Indexing: {done:,} of {total:,} faces…")

    def _draw_patterns(self) -> None:
        if self.tabs.children[self.tabs.selected_index or 0] is self.patterns:
            self.patterns.show(self.query.entry)
