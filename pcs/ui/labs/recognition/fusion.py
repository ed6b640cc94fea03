"""Normalise, select and fuse the units, and read the DET curves."""

import ipywidgets as widgets

from pcs.labs.recognition.experiment import SPLITS, Study
from pcs.labs.recognition.fusion import RULES, STUDY_RULE
from pcs.labs.recognition.scores import NORMALISATIONS
from pcs.labs.recognition.units import ALL_UNITS, Unit
from pcs.labs.tables import percent
from pcs.ui.labs.page import Notice, button, card, columns, on_change, row, table_html
from pcs.ui.labs.recognition.builder import UnitBuilder
from pcs.ui.labs.source import PeopleSource
from pcs.viz.labs.recognition import det_figure
from pcs.viz.render import to_bytes

EXPLANATION = (
    "A third of the people train the units, a third select and normalise them, and the last third are the "
    "test. The unit that you built takes part. Curves nearer the lower left corner are better."
)


class FusionBench(widgets.VBox):
    def __init__(self, source: PeopleSource, builder: UnitBuilder) -> None:
        self._source, self._builder = source, builder
        self._study: Study | None = None
        self.normalisation = widgets.Dropdown(description="Normalisation", options=list(NORMALISATIONS))
        self.rule = widgets.Dropdown(description="Rule", options=list(RULES), value=STUDY_RULE)
        self.split = widgets.Dropdown(description="Split", options=range(1, SPLITS + 1))
        self.climb = widgets.Checkbox(True, description="Select by hill climbing", indent=False)
        self.notice, self.units = Notice(), widgets.HTML()
        self.curves = widgets.Image(format="png", layout={"max_width": "560px"})
        self._results = columns(self.curves, self.units)
        on_change(self._draw, self.normalisation, self.rule, self.split, self.climb)
        source.listeners.append(self._clear)
        self._clear()
        start = button("Train and test", self.run, primary=True)
        controls = row(start, self.normalisation, self.rule, self.split, self.climb)
        super().__init__([card("Fuse the units", EXPLANATION, controls, self.notice, self._results)])

    def run(self) -> None:
        with self.notice.working("Training and testing every unit…"):
            units = {repr(unit): unit for unit in (*map(Unit, ALL_UNITS), self._builder.unit)}
            self._study = Study(self._source.people, list(units.values()))
        self._draw()

    def _clear(self) -> None:
        self._study, self._results.layout.display = None, "none"
        self.notice.say()

    def _draw(self) -> None:
        if self._study is None:
            return
        with self.notice.working("Fusing…"):
            trial, units = self._study.trials[self.split.index], self._study.units
            fusion, fused = trial.fuse(self.normalisation.value, self.rule.value, self.climb.value)
            curves = {
                "Best single unit": trial.test.of(trial.best_unit),
                f"{len(fusion.chosen)} fused units": fused,
                "dlib's descriptor": self._study.deep[self.split.index],
            }
            self.curves.value = to_bytes(det_figure(curves))
            rows = [("Units, in the order chosen", "EER alone", "Fused so far")]
            for count, unit in enumerate(fusion.chosen, 1):
                _, so_far = trial.of(fusion.chosen[:count]).fuse(
                    self.normalisation.value, self.rule.value, False
                )
                rows.append((repr(units[unit]), percent(trial.unit_eers[unit]), percent(so_far.eer)))
            self.units.value = table_html(rows)
            self._results.layout.display = None
