"""Enrolling from the camera, with consent."""

import os

import ipywidgets as widgets

from pcs.errors import PcsError
from pcs.labs.roster import Roster, checked_name
from pcs.ui.camera.widget import Camera, CameraFrame
from pcs.ui.labs.page import Notice, button, row

SHOTS = 5
SHOT_GAP = 0.4  # seconds
CONSENT = "I am the person in view, and I agree that this page keeps my face in memory while it is open."
CONSENT_TO_SAVE = "It may also be saved on this computer, where anyone who opens this lab can load it."


class Enrolment(widgets.VBox):
    def __init__(self, camera: Camera, roster: Roster) -> None:
        self.camera, self.roster = camera, roster
        self.name = widgets.Text(description="Name", placeholder="A nickname will do")
        # Every visitor to the page could load a saved face, so saving is the operator's choice.
        may_save = bool(os.environ.get("PCS_LAB_SAVE"))
        wording = f"{CONSENT} {CONSENT_TO_SAVE}" if may_save else CONSENT
        self.consent = widgets.Checkbox(description=wording, indent=False)
        self.notice = Notice()
        self._who = widgets.Dropdown(description="Enrolled")
        save, load = button("Save on this computer", self.save), button("Load saved people", self.load)
        self._manage = row(self._who, button("Forget", self.forget), *[save] * may_save)
        actions = row(self.name, button("Enrol", self.enrol, True), *[load] * may_save)
        super().__init__([self.consent, actions, self._manage, self.notice])
        roster.listeners.append(self._list)
        self._list()

    def enrol(self) -> None:
        with self.notice.working():
            name = checked_name(self.name.value, self.consent.value)
            self.notice.say("Taking pictures. Move your head a little…")
            self.camera.burst(lambda shots: self._shot(name, shots), SHOTS, SHOT_GAP)

    def forget(self) -> None:
        if name := self._who.value:
            with self.notice.working():
                self.roster.forget(name)
                self.notice.say(f"{name} is forgotten.")

    def save(self) -> None:
        if name := self._who.value:
            with self.notice.working():
                self.roster.save(name)
                self.notice.say(
                    f"{name} is saved. Anyone here can load this face; Forget deletes it.", "pass"
                )

    def load(self) -> None:
        with self.notice.working("Loading…"):
            self.notice.say(f"People loaded: {self.roster.load()}.")

    def _shot(self, name: str, shots: list[CameraFrame]) -> None:
        with self.notice.working("Enrolling…"):
            if not shots:
                raise PcsError("There is no picture. Start the camera, or choose a sample or an upload.")
            count = self.roster.enrol(name, [shot.rgb for shot in shots], consent=self.consent.value)
            # Consent is one person's, so the next is asked afresh.
            self.name.value, self.consent.value, self._who.value = "", False, name
            self.notice.say(f"{name} is enrolled with {count} picture{'s' * (count > 1)}.", "pass")

    def _list(self) -> None:
        chosen, names = self._who.value, list(self.roster.faces)
        self._who.options = [(name + " (saved)" * self.roster.is_saved(name), name) for name in names]
        self._who.value = chosen if chosen in names else next(iter(names), None)
        self._manage.layout.display = None if names else "none"
