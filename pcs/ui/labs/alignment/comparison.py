"""The table of `pcs lab alignment`, on the chosen faces."""

import ipywidgets as widgets

from pcs.labs.alignment.experiment import compare, comparison_rows
from pcs.labs.alignment.verification import disturb
from pcs.labs.pairs import draw_pairs
from pcs.ui.labs.page import Notice, button, card, row, table_html
from pcs.ui.labs.source import PeopleSource

EXPLANATION = (
    "Every picture is first turned, scaled and shifted. A recogniser is then trained afresh for each "
    "alignment and tested on other people. A difference in the equal error rate (EER) that is smaller than "
    "its margin may be chance."
)


class Comparison(widgets.VBox):
    def __init__(self, source: PeopleSource) -> None:
        self._source = source
        self.notice, self.table = Notice(), widgets.HTML()
        source.listeners.append(lambda: setattr(self.table, "value", ""))
        start = row(button("Compare the alignments", self.run, primary=True))
        super().__init__([card("Which choices matter?", EXPLANATION, start, self.notice, self.table)])

    def run(self) -> None:
        with self.notice.working("Disturbing the pictures and finding the faces again…"):
            figures = compare(disturb(draw_pairs(self._source.people)), progress=self._progress)
            self.table.value = table_html(comparison_rows(figures))

    def _progress(self, done: int, total: int) -> None:
        self.notice.say(f"Alignment {done} of {total}…" if done < total else "")
