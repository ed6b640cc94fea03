from importlib.util import find_spec

from pcs.samples import sample
from pcs.ui.labs import source
from pcs.ui.labs.alignment.page import AlignmentLab


def test_each_tab_follows_the_face_in_the_camera(lab_people, monkeypatch):
    monkeypatch.setattr(source, "built_in_people", lambda: lab_people)
    lab = AlignmentLab()
    lab.watcher.camera.show(sample("turned"))
    plain = lab.side_by_side.pictures.value
    assert plain.count("residual") == 13
    lab.side_by_side.padding.value = 20
    assert lab.side_by_side.pictures.value != plain

    lab.tabs.selected_index = 1
    assert "Artefacts" in lab.frontal.pictures.value

    lab.tabs.selected_index = 2
    lab.transformer.recipe.value, lab.transformer.steps.value = "affine", 50
    lab.transformer.train()
    if find_spec("torch"):
        assert "Feature map" in lab.transformer.pictures.value
    else:
        assert "'train' extra" in lab.transformer.notice.value

    lab.tabs.selected_index = 0
    lab.watcher.camera.show(sample("no-face"))
    assert "Waiting for a face" in lab.side_by_side.pictures.value
