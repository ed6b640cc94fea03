"""Write a unit and see what each of its steps does."""

import ipywidgets as widgets

from pcs.arrays import Grey
from pcs.errors import PcsError
from pcs.labs.people import split_by_person
from pcs.labs.recognition.normalise import level_face
from pcs.labs.recognition.projections import Projection
from pcs.labs.recognition.scores import METRICS, pair_scores
from pcs.labs.recognition.steps import KINDS
from pcs.labs.recognition.units import ALL_UNITS, Unit, project
from pcs.labs.tables import percent
from pcs.ui.labs.page import Notice, button, card, on_change, picture_html, row, strip_html, table_html
from pcs.ui.labs.source import PeopleSource
from pcs.ui.labs.watch import Watcher
from pcs.viz.labs.recognition import step_pictures


class UnitBuilder(widgets.VBox):
    """`unit` is the latest one that was written correctly."""

    def __init__(self, source: PeopleSource, watcher: Watcher) -> None:
        self._source, self._watcher = source, watcher
        self.unit = Unit(ALL_UNITS[1])
        self._projection: Projection | None = None
        wide = {"width": "560px"}
        self.text = widgets.Text(self.unit.text, description="Unit", continuous_update=False, layout=wide)
        self.metric = widgets.Dropdown(description="Metric", options=list(METRICS))
        numbered = [(f"{number}. {text}", text) for number, text in enumerate(ALL_UNITS, 1)]
        presets = widgets.Dropdown(description="Start from", options=numbered, value=self.unit.text)
        self.picture = widgets.IntSlider(1, min=1, description="Picture")
        self.steps, self.notice = widgets.HTML(), Notice()
        widgets.dlink((presets, "value"), (self.text, "value"))
        on_change(self._build, self.text, self.metric)
        on_change(self._show_picture, self.picture)
        source.listeners.append(self._use_people)
        self._use_people()

        words = [
            (f"{kind.example}: {kind.summary}", ", ".join(each.name for each in kind.parameters))
            for kind in KINDS.values()
        ]
        building = card(
            "Build a unit",
            "Write steps between semicolons and press Enter. Units 1 to 15 are the paper's Table 6.",
            row(presets),
            row(self.text, self.metric),
            self.notice,
            self.steps,
            row(self.picture, button("Use the face in the camera", self._show_camera)),
        )
        order = "Filters come first, then a descriptor, then a projection. Each is optional."
        reference = card("The steps", order, widgets.HTML(table_html([("Step", "Its numbers"), *words])))
        super().__init__([building, reference])

    def _use_people(self) -> None:
        self._faces = [level_face(each.rgb, each.landmarks) for each in self._source.people.portraits]
        self.steps.value = ""
        self.picture.max = len(self._faces)
        self._build()

    def _build(self) -> None:
        with self.notice.working("Training the unit…"):
            unit, labels = Unit(self.text.value, self.metric.value), self._source.people.labels
            training, test = split_by_person(labels, (1, 1))
            features = unit.extract(self._faces)
            self.unit, self._projection = unit, unit.learn(features[training], labels[training])
            self._show_picture()
            self._source.people.require(4)
            templates = project(self._projection, features[test])
            eer = pair_scores(unit.distances(templates, templates), labels[test]).eer
            self.notice.say(
                f"A template has {templates.shape[1]:,} numbers. Trained on half of the people, "
                f"the unit has an equal error rate of {percent(eer)} on the others."
            )

    def _show_picture(self) -> None:
        self._show(self._faces[self.picture.value - 1])

    def _show_camera(self) -> None:
        with self.notice.working():
            if (portrait := self._watcher.portrait) is None:
                raise PcsError("There is no face in the live demo's camera.")
            self._show(level_face(portrait.rgb, portrait.landmarks))

    def _show(self, face: Grey) -> None:
        pictures = step_pictures(self.unit, face, self._projection)
        self.steps.value = strip_html(picture_html(*each, width=128) for each in pictures)
