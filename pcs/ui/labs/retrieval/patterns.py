"""What LBP, LTrP and LOP make of the query."""

import ipywidgets as widgets

from pcs.labs.retrieval.entry import Entry
from pcs.labs.retrieval.index import METHODS
from pcs.labs.retrieval.patterns import GRID, PARTS, PATTERNS
from pcs.ui.labs.page import card, columns, picture_html, strip_html
from pcs.viz.labs.retrieval import histogram_picture, patches_picture, pattern_pictures

NOTES = {
    "lbp": "Each pixel becomes a byte: which of its eight neighbours are at least as bright.",
    "ltrp": "The signs of two slopes give four directions. Bytes say which neighbours point another way.",
    "lop": "The sign of the diagonal slope splits each direction in two.",
}
WIDTH = 140


class PatternView(widgets.VBox):
    def __init__(self) -> None:
        self.patches = widgets.HTML()
        self.maps = {name: widgets.HTML() for name in PATTERNS}
        explanation = (
            f"{GRID * GRID} overlapping patches lie round each eye, the nose and each corner of the mouth."
        )
        cards = [card(METHODS[name], NOTES[name], maps) for name, maps in self.maps.items()]
        super().__init__(
            [columns(card("Patches", explanation, self.patches).add_class("pcs-narrow"), widgets.VBox(cards))]
        )

    def show(self, entry: Entry | None) -> None:
        if entry is None:
            self.patches.value = "<p>Choose a query with a face under Search.</p>"
            for maps in self.maps.values():
                maps.value = ""
            return
        self.patches.value = strip_html(
            [picture_html(patches_picture(entry.picture), "The query", width=336)]
        )
        grey = entry.grey
        for name, pictures in pattern_pictures(grey).items():
            counts = PATTERNS[name](grey)[: GRID * GRID].sum(axis=0)
            bars = picture_html(
                histogram_picture(counts), f"Histogram of the {next(iter(PARTS))}", f"{len(counts)} bins", 300
            )
            figures = [picture_html(picture, title, width=WIDTH) for title, picture in pictures.items()]
            self.maps[name].value = strip_html([*figures, bars])
