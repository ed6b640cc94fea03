"""Train a spatial transformer, and watch its grid follow the face in the camera."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import ipywidgets as widgets

from pcs.errors import require_extra
from pcs.labs.alignment.transformer.recipes import RECIPES, STEPS
from pcs.labs.portrait import Portrait
from pcs.labs.recognition.filters import stretch
from pcs.labs.tables import percent
from pcs.ui.labs.alignment.views import WAITING
from pcs.ui.labs.page import Notice, button, card, on_change, picture_html, row, strip_html, table_html
from pcs.ui.labs.source import PeopleSource
from pcs.viz.labs.alignment import enlarged, with_grid, with_heat

if TYPE_CHECKING:
    from pcs.labs.alignment.transformer.training import Aligner

EXPLANATION = (
    "A small network looks at a loose crop and chooses the grid from which a recogniser's input is sampled. "
    "It learns from landmarks, or end to end from the recogniser's mistakes alone. Train several, then tilt "
    "your head. Scatter is how far a point of the face still wanders between aligned pictures."
)


class TransformerView(widgets.VBox):
    def __init__(self, source: PeopleSource, redraw: Callable[[], None]) -> None:
        self._source, self._redraw = source, redraw
        self.trained: dict[str, Aligner] = {}
        options = [(recipe.title, key) for key, recipe in RECIPES.items()]
        self.recipe = widgets.Dropdown(description="Recipe", options=options, value="pretrained")
        self.steps = widgets.IntSlider(STEPS, min=50, max=3000, step=50, description="Steps")
        self.notice, self.pictures, self.table = Notice(), widgets.HTML(), widgets.HTML()
        on_change(redraw, self.recipe)
        source.listeners.append(self._clear)
        controls = row(self.recipe, self.steps, button("Train", self.train, primary=True))
        super().__init__(
            [card("A spatial transformer", EXPLANATION, controls, self.notice, self.pictures, self.table)]
        )

    def train(self) -> None:
        with self.notice.working("Training…"):
            require_extra("train", "torch")
            from pcs.labs.alignment.transformer.training import Aligner

            key = self.recipe.value
            self.trained[key] = Aligner(
                self._source.people, RECIPES[key], self.steps.value, progress=self._progress
            )
            self.notice.say()
            rows = [
                (each.recipe.title, percent(each.figures["eer"]), percent(each.figures["scatter"]))
                for each in self.trained.values()
            ]
            self.table.value = table_html([("On the test people", "EER", "Scatter"), *rows])
            self._redraw()

    def show(self, portrait: Portrait | None) -> None:
        aligner = self.trained.get(self.recipe.value)
        if aligner is None or portrait is None:
            self.pictures.value = WAITING if aligner else "<p>This recipe is not trained yet.</p>"
            return
        view = aligner.view(portrait)
        figures = [
            (with_grid(view.crop, view.grid), "Its grid", "where it samples; the top edge is orange"),
            (enlarged(view.aligned), "Its output", "which the recogniser gets small and grey"),
            (
                with_heat(view.aligned, stretch(view.activity)),
                "Feature map",
                "pink where features are strong",
            ),
        ]
        self.pictures.value = strip_html(picture_html(*each, width=224) for each in figures)

    def _progress(self, done: int, total: int) -> None:
        if done % 50 == 0:
            self.notice.say(f"Training: step {done} of {total}…")

    def _clear(self) -> None:
        self.trained.clear()
        self.table.value = ""
        self._redraw()
