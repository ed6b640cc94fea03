import pytest

from pcs.samples import sample, sample_clip
from pcs.ui.labs import source
from pcs.ui.labs.recognition.page import RecognitionLab


@pytest.fixture(autouse=True)
def found_once(lab_people, monkeypatch):
    monkeypatch.setattr(source, "built_in_people", lambda: lab_people)
    monkeypatch.setattr("pcs.labs.recognition.identify.built_in_people", lambda: lab_people)


def test_a_student_builds_a_unit_and_fuses_it(tmp_path):
    lab = RecognitionLab(tmp_path / "missing")
    assert "not a folder" in lab.source.notice.value
    assert lab.source.choice.value == source.SAMPLES

    lab.builder.text.value = "wld;histogramBins-3-3-48;pca"
    assert lab.builder.steps.value.count("<img") == 6
    lab.builder.text.value = "<b>wdl"
    assert "no step called" in lab.builder.notice.value
    assert "<b>" not in lab.builder.notice.value

    lab.fusion.climb.value = False
    lab.fusion.run()
    assert "wld;histogramBins-3-3-48;pca" in lab.fusion.units.value
    assert bytes(lab.fusion.curves.value).startswith(b"\x89PNG")


def test_someone_forgotten_leaves_the_experiments():
    roster = source.Roster()
    chooser = source.PeopleSource(roster=roster)
    for person in ("person-1", "person-2"):
        roster.enrol(person, [sample(f"{person}-{look}") for look in ("neutral", "smiling")], consent=True)
    chooser.choice.value = source.ENROLLED
    assert len(chooser.people) == 4
    roster.forget("person-1")
    assert chooser.people.title == "The built-in samples"


def test_a_visitor_enrols_and_is_identified_in_the_browser(start_server, open_page):
    server = start_server()
    page = open_page(server.page("labs/recognition"), camera=sample_clip(frames=4), fps=5)
    page.get_by_text("Nobody is enrolled", exact=True).wait_for()
    page.get_by_label("Name", exact=True).fill("Ada <i>")
    page.get_by_role("button", name="Enrol", exact=True).click()
    page.get_by_text("without their consent").wait_for()
    page.get_by_text("I am the person in view").click()
    page.get_by_role("button", name="Enrol", exact=True).click()
    page.get_by_text("Identified: Ada <i>").wait_for()
    assert not (server.home / "labs").exists()
    page.get_by_role("button", name="Forget").click()
    page.get_by_text("Nobody is enrolled", exact=True).wait_for()
    assert not page.errors and not page.outside_requests
