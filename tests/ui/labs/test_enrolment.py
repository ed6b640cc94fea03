import pytest

from pcs.labs.roster import Roster
from pcs.ui.camera.widget import Camera
from pcs.ui.labs.enrolment import Enrolment


def descriptions(widget):
    yield getattr(widget, "description", "")
    for child in getattr(widget, "children", ()):
        yield from descriptions(child)


@pytest.mark.parametrize("allowed", ["", "1"])
def test_saving_is_offered_and_consented_to_only_if_the_operator_allows_it(allowed, monkeypatch):
    monkeypatch.setenv("PCS_LAB_SAVE", allowed)
    shown = " ".join(descriptions(Enrolment(Camera(), Roster())))
    for words in ("Save on this computer", "Load saved people", "may also be saved"):
        assert (words in shown) == bool(allowed)
