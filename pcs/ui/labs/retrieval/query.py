"""Choosing the face to search for: one of the index, or whatever the camera shows."""

import time
from collections.abc import Callable

import ipywidgets as widgets

from pcs.labs.retrieval.attributes import ATTRIBUTES
from pcs.labs.retrieval.entry import Entry
from pcs.labs.retrieval.index import FaceIndex
from pcs.labs.retrieval.ranking import descriptor_distances
from pcs.labs.roster import Roster
from pcs.ui.camera.overlay import Overlay
from pcs.ui.labs.enrolment import Enrolment
from pcs.ui.labs.page import button, on_change, picture_html, row, strip_html
from pcs.ui.labs.watch import Watcher
from pcs.vision.descriptor import SAME_PERSON
from pcs.vision.scene import Scene

FROM_INDEX, FROM_CAMERA = "A picture in the index", "Camera or upload"
NO_FACE = "No face was found in the query picture."
LISTED = 1_000
LIVE_GAP = 0.7  # seconds between searches, so that the hits can be read


class QueryChooser(widgets.VBox):
    """`entry` is the query, or None while no face is in view. `listeners` are called when it changes."""

    def __init__(self, roster: Roster) -> None:
        self.listeners: list[Callable[[], None]] = []
        self.entry: Entry | None = None
        self._index: FaceIndex | None = None
        self._searched = 0.0
        self.watcher = Watcher(self._seen)
        self.watcher.camera.source = "off"
        self.kind = widgets.Dropdown(description="Search by", options=[FROM_INDEX, FROM_CAMERA])
        self.picture = widgets.Dropdown(description="Picture")
        self._face = widgets.HTML()
        self._picker = row(self.picture, button("Next", self._next))
        enrolment = widgets.Accordion(
            [Enrolment(self.watcher.camera, roster)], titles=["Enrol people to search"]
        )
        self._live = widgets.VBox([self.watcher.camera, enrolment], layout={"display": "none"})
        super().__init__([self.kind, self._picker, self._live, self._face])
        on_change(self._switched, self.kind)
        on_change(self._picked, self.picture)

    def use(self, index: FaceIndex) -> None:
        self._index = index
        self.picture.options = [(entry.name, place) for place, entry in enumerate(index.entries[:LISTED])]
        self.picture.value = 0
        self._picked()
        if self.kind.value == FROM_CAMERA:
            self._set(self.entry)

    def owner(self) -> tuple[str | None, str]:
        """Whose pictures are the right hits, and how that is known."""
        if self.entry is None or self._index is None:
            return None, ""
        if self.entry.person:
            return self.entry.person, f"The query shows {self.entry.person}."
        distances = descriptor_distances(self.entry.descriptor[None], self._index.descriptors)[0]
        if distances.min() >= SAME_PERSON:
            return None, "dlib's descriptor knows nobody in the index as this person."
        person = self._index.entries[int(distances.argmin())].person
        return person, f"dlib's descriptor takes the query for {person}."

    def _next(self) -> None:
        self.picture.value = (self.picture.value + 1) % len(self.picture.options)

    def _switched(self) -> None:
        live = self.kind.value == FROM_CAMERA
        self._picker.layout.display, self._live.layout.display = ("none", None) if live else (None, "none")
        self.watcher.camera.source = "camera" if live else "off"
        if live:
            self._set(None)
        self._picked()

    def _picked(self) -> None:
        if self._index and self.kind.value == FROM_INDEX and self.picture.value is not None:
            self._set(self._index.entries[self.picture.value])

    def _seen(self, scene: Scene, still: bool) -> Overlay:
        if self.kind.value == FROM_CAMERA and (still or time.monotonic() - self._searched > LIVE_GAP):
            portrait = self.watcher.portrait
            self._set(Entry.of(portrait) if portrait else None)
            self._searched = time.monotonic()
        return Overlay().points(scene.face.landmarks) if scene.face else Overlay(caption=NO_FACE)

    def _set(self, entry: Entry | None) -> None:
        self.entry = entry
        self._face.value = ""
        if entry:
            shown = (
                each.title.lower()
                for each, score in zip(ATTRIBUTES.values(), entry.attributes, strict=True)
                if score > 0
            )
            note = f"Seen: {', '.join(shown) or 'none of the attributes'}"
            self._face.value = strip_html([picture_html(entry.picture, "The aligned query", note, 168)])
        for listener in self.listeners:
            listener()
