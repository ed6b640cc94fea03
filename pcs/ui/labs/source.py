"""Choosing whose faces a lab's page runs on."""

import os
from collections.abc import Callable
from functools import partial

import ipywidgets as widgets

from pcs.errors import PcsError
from pcs.labs.people import People, Source, built_in_people, load_people, public_people
from pcs.labs.roster import Roster
from pcs.ui.labs.page import Notice, on_change, row

SAMPLES, FOLDER, ENROLLED = "Built-in samples", "The operator's folder", "Enrolled from the camera"


class PeopleSource(widgets.VBox):
    """`people` holds the chosen faces, and `listeners` are called when they change.

    Visitors reach this page, so it takes no path: a folder comes from the notebook's code or from
    `PCS_LAB_FOLDER`. A choice that fails says why, and the last one stays.
    """

    def __init__(self, folder: Source = None, roster: Roster | None = None) -> None:
        self.listeners: list[Callable[[], None]] = []
        self.notice = Notice()
        self._roster = roster
        self._loaders: dict[str, Callable[[], People]] = {SAMPLES: built_in_people}
        if folder := folder or os.environ.get("PCS_LAB_FOLDER"):
            self._loaders[FOLDER] = partial(load_people, folder, self._progress)
        if roster:
            self._loaders[ENROLLED] = self._enrolled
            roster.listeners.append(self._roster_changed)
        self._loaders["Olivetti (downloads 4 MB)"] = partial(public_people, "olivetti", self._progress)
        self._loaders["LFW (downloads 230 MB)"] = partial(public_people, "lfw", self._progress)
        self.choice = widgets.Dropdown(description="Faces", options=list(self._loaders))
        self._summary = widgets.HTML()
        super().__init__([row(self.choice, self._summary), self.notice])

        self._samples = built_in_people()
        self._loaders[SAMPLES] = lambda: self._samples
        self._use(SAMPLES, self._samples)
        on_change(self._chosen, self.choice)
        if folder:
            self.choice.value = FOLDER

    def _chosen(self) -> None:
        if self.choice.value != self._current:
            with self.notice.working("Loading the faces…"):
                self._use(self.choice.value, self._loaders[self.choice.value]().require())
            self.choice.value = self._current

    def _use(self, choice: str, people: People) -> None:
        self._current, self.people = choice, people
        summary = f"{len(people):,} pictures of {len(people.names):,} people."
        if people.skipped:
            summary += f" {len(people.skipped)} more had no face or were unreadable."
        if choice == SAMPLES:
            summary += " They are averaged faces: enough to show a method, too few to rank it."
        self._summary.value = f"<p>{summary}</p>"
        for listener in self.listeners:
            listener()

    def _enrolled(self) -> People:
        if not self._roster or not self._roster.faces:
            raise PcsError("Nobody is enrolled yet.")
        return self._roster.people

    def _roster_changed(self) -> None:
        """Someone who is forgotten must leave the experiments too."""
        if self._current == ENROLLED:
            try:
                self._use(ENROLLED, self._enrolled().require())
            except PcsError:
                self.choice.value = SAMPLES

    def _progress(self, done: int, total: int) -> None:
        if done % 20 == 0 or done == total:
            self.notice.say(f"Finding faces: {done:,} of {total:,} pictures…" if done < total else "")
