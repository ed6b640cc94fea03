"""Enrol, then be identified frame by frame."""

from collections import deque
from time import monotonic

import ipywidgets as widgets
import numpy as np

from pcs.labs.recognition.identify import PAPER_STAGES, DeepMatcher, FusedMatcher, Identifier, Identity
from pcs.labs.roster import Roster
from pcs.ui.camera.overlay import Overlay
from pcs.ui.labs.enrolment import Enrolment
from pcs.ui.labs.page import Notice, card, columns, on_change, row, table_html
from pcs.ui.labs.source import PeopleSource
from pcs.ui.labs.watch import NO_FACE, Watcher
from pcs.vision.scene import Scene
from pcs.viz import palette

FUSED, DEEP = "Fifteen fused units", "dlib's descriptor"
REDRAW_S = 0.4
AVERAGED_FRAMES = 60
SHOWN_NAMES = 4


class LiveDemo(widgets.VBox):
    def __init__(self, source: PeopleSource, roster: Roster) -> None:
        self._source, self._roster = source, roster
        self.method = widgets.Dropdown(description="Method", options=[FUSED, DEEP])
        self.threshold = widgets.FloatSlider(description="Threshold", min=0, max=1, step=0.01)
        self.pooled = widgets.Checkbox(True, description="Run the units on a thread pool", indent=False)
        self.ranking, self.times, self.notice = widgets.HTML(), widgets.HTML(), Notice()
        self.watcher = Watcher(self._on_scene)
        self.enrolment = Enrolment(self.watcher.camera, roster)
        self._recent: deque[list[float]] = deque(maxlen=AVERAGED_FRAMES)
        self._drawn_at = 0.0
        self._fused = FusedMatcher(source.people)
        self._use_method()

        on_change(self._use_method, self.method)
        on_change(self._use_settings, self.threshold, self.pooled)
        source.listeners.append(self._retrain)
        roster.listeners.append(self._use_gallery)
        enrol = card("Enrol", "Faces are kept in memory, and forgotten when the page closes.", self.enrolment)
        identify = card(
            "Identify",
            "The most similar enrolled person is named, or “unknown” below the threshold.",
            row(self.method, self.threshold),
            self.notice,
            self.ranking,
        )
        times = card(
            "Time per stage",
            "The face is tracked, so the detector runs on few frames. The paper compared 300 templates.",
            self.pooled,
            self.times,
        )
        super().__init__(
            [columns(widgets.VBox([self.watcher.camera, times]), widgets.VBox([enrol, identify]))]
        )

    def _retrain(self) -> None:
        self._fused = FusedMatcher(self._source.people)
        self._use_method()

    def _use_method(self) -> None:
        with self.notice.working():
            matcher = self._fused if self.method.value == FUSED else DeepMatcher()
            self.identifier = Identifier(matcher, self._roster.people)
            self.threshold.value = matcher.threshold
            self._use_settings()

    def _use_gallery(self) -> None:
        self.identifier = Identifier(self.identifier.matcher, self._roster.people)
        self._use_settings()

    def _use_settings(self) -> None:
        self.identifier.threshold, self._fused.pooled = self.threshold.value, self.pooled.value
        self._recent.clear()
        self.ranking.value = ""
        self.watcher.camera.refresh()

    def _on_scene(self, scene: Scene, still: bool) -> Overlay:
        identity = self.identifier.identify(scene)
        if identity is None or scene.face is None:
            self.ranking.value = ""
            return Overlay(NO_FACE)
        self._recent.append(list(identity.timings.values()))
        if still or monotonic() - self._drawn_at > REDRAW_S:
            self._draw(identity)
        name = identity.name or "unknown"
        caption = (
            f"Identified: {name}"
            if identity.name
            else "Unknown"
            if identity.ranking
            else "Nobody is enrolled"
        )
        return Overlay(caption).box(scene.face.box, palette.SKY if identity.name else palette.ORANGE, name)

    def _draw(self, identity: Identity) -> None:
        self._drawn_at = monotonic()
        nearest = [(name, f"{similarity:.2f}") for name, similarity in identity.ranking[:SHOWN_NAMES]]
        self.ranking.value = table_html([("Enrolled", "Similarity"), *nearest]) if nearest else ""
        here, paper = np.mean(self._recent, axis=0), list(PAPER_STAGES.values())
        stages = zip([*PAPER_STAGES, "All"], [*here, here.sum()], [*paper, sum(paper)], strict=True)
        rows = [(stage, f"{ours:.1f}", str(theirs)) for stage, ours, theirs in stages]
        self.times.value = table_html([("Stage", "Here (ms)", "Table 8 (ms)"), *rows])
