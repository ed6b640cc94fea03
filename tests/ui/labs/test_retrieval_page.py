import pytest

from pcs.errors import PcsError
from pcs.samples import sample
from pcs.ui.labs import source
from pcs.ui.labs.retrieval import page as retrieval_page
from pcs.ui.labs.retrieval.query import FROM_CAMERA


@pytest.fixture
def lab(lab_people, face_index, monkeypatch):
    monkeypatch.setattr(source, "built_in_people", lambda: lab_people)
    monkeypatch.setattr(retrieval_page.FaceIndex, "of", lambda *_: face_index)
    return retrieval_page.RetrievalLab()


def test_wrong_hits_are_marked_and_a_query_without_a_face_says_so(lab):
    lab.search.method.value = "best"
    assert lab.search.hits.value.count('class="wrong"') == 7
    lab.query.kind.value = FROM_CAMERA
    lab.query.watcher.camera.show(sample("person-4-smiling"))
    assert "takes the query for person-4" in lab.search.hits.value
    lab.tabs.selected_index = 1
    assert lab.patterns.maps["lop"].value.count("<img") == 4
    lab.query.watcher.camera.show(sample("no-face"))
    assert "No face" in lab.search.notice.value and not lab.search.hits.value
    lab.compare()
    assert "LTrP" in lab.scores.value


def test_the_index_of_an_operators_folder_cannot_be_downloaded(lab, lab_people, monkeypatch):
    monkeypatch.setattr(source, "load_people", lambda *_: lab_people)
    assert lab.download()[1]
    with pytest.raises(PcsError, match="stay on this machine"):
        retrieval_page.RetrievalLab("class").download()


def test_a_visitor_ticks_saves_and_reloads_in_the_browser(start_server, open_page, tmp_path):
    page = open_page(start_server().page("labs/retrieval"))
    page.get_by_label("Smiling").select_option("Yes")
    page.get_by_text("Entropy weights: smiling 1.00").wait_for()
    page.get_by_role("tab", name="Index").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the index").click()
    download.value.save_as(tmp_path / "a&lt.npz")
    page.locator("input[accept='.npz']").set_input_files(tmp_path / "a&lt.npz")
    page.get_by_text("Searching the 36 faces of a&lt.npz").wait_for()
    assert not page.errors and not page.outside_requests
