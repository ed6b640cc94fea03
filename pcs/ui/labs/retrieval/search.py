"""The hits for the query, as attributes are ticked and methods compared."""

from html import escape
from pathlib import Path

import ipywidgets as widgets

from pcs.labs.retrieval.attributes import ATTRIBUTES
from pcs.labs.retrieval.index import METHODS, FaceIndex, Hit
from pcs.labs.retrieval.ranking import STRENGTH
from pcs.ui.labs.page import Notice, card, columns, on_change, picture_html, row, strip_html
from pcs.ui.labs.retrieval.query import NO_FACE, QueryChooser

HITS = 12
_CSS = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


class Search(widgets.VBox):
    def __init__(self, query: QueryChooser) -> None:
        self.query = query
        self.index: FaceIndex | None = None
        self.notice, self.hits = Notice(), widgets.HTML().add_class("pcs-hits")
        options = [(title, method) for method, title in METHODS.items()]
        self.method = widgets.Dropdown(description="Method", options=options, value="sparse")
        self.strength = widgets.FloatSlider(
            STRENGTH, min=0, max=1, step=0.05, description="Attributes' share"
        )
        self.strength.readout_format, self.strength.continuous_update = ".0%", False
        self.wishes = {
            name: widgets.Dropdown(description=each.title, options=["Any", "Yes", "No"])
            for name, each in ATTRIBUTES.items()
        }
        wishes = widgets.Box(list(self.wishes.values())).add_class("pcs-wishes")
        results = card(
            "Hits",
            "Choose as many attributes as you like. The rarer one is, the more it weighs.",
            *(row(self.method, self.strength), wishes, self.notice, self.hits),
        )
        chooser = card("Query", "", query).add_class("pcs-narrow")
        super().__init__([columns(chooser, results), widgets.HTML(f"<style>{_CSS}</style>")])
        query.listeners.append(self.refresh)
        on_change(self.refresh, self.method, self.strength, *self.wishes.values())

    def refresh(self) -> None:
        wanted = {name: wish.value == "Yes" for name, wish in self.wishes.items() if wish.value != "Any"}
        for name, wish in self.wishes.items():
            (wish.add_class if name in wanted else wish.remove_class)("chosen")
        shown = ""
        with self.notice.working():
            if self.index is None or self.query.entry is None:
                self.notice.say(NO_FACE if self.index else "The index is empty.")
            else:
                hits, weights = self.index.search(
                    self.query.entry, wanted, self.method.value, HITS, self.strength.value
                )
                shown = _results_html(hits, weights, *self.query.owner())
        self.hits.value = shown


def _results_html(hits: list[Hit], weights: dict[str, float], owner: str | None, known: str) -> str:
    figures = []
    for rank, (entry, score) in enumerate(hits, 1):
        right = entry.person == owner
        figure = picture_html(
            entry.picture, f"{'✓' if right else '✗'} {entry.person}", f"{rank}. Score {score:.2f}", 112
        )
        figures.append(
            f'<div class="{"right" if right else "wrong"}" title="{escape(entry.name)}">{figure}</div>'
        )
    text = f"{known} Hits that show someone else are marked in red."
    if weights:
        shares = (f"{ATTRIBUTES[name].title.lower()} {weight:.2f}" for name, weight in weights.items())
        text += f" Entropy weights: {', '.join(shares)}."
    return f'<p style="margin-bottom:8px">{escape(text)}</p>{strip_html(figures)}'
