import shutil

import numpy as np

from pcs.photo.documents import load_document
from pcs.photo.head import find_head
from pcs.samples import FOLDER, sample
from pcs.training import crop_accuracy
from pcs.vision.scene import Scene


def test_a_chin_marked_elsewhere_counts_as_a_miss_for_its_split(tmp_path, monkeypatch):
    monkeypatch.setattr(crop_accuracy, "documents", lambda: {"icao": load_document("icao")})
    folder = tmp_path / "london"
    folder.mkdir()
    shutil.copy(FOLDER / "model-neutral.jpg", folder / "face.jpg")
    head = find_head(sample(), Scene(sample()).face.landmarks)
    rows = ["file,subject,label,tem,tem_scale,split"]
    for split, pixels_off in (("train", 0), ("test", 28)):
        marked = np.tile(head.eyes.mean(axis=0), (189, 1))
        marked[crop_accuracy.CHIN, 1] += head.chin + pixels_off
        np.savetxt(folder / f"{split}.tem", marked * 2, header="189")
        rows.append(f"face.jpg,{split},neutral,{split}.tem,0.5,{split}")
    (folder / "labels.csv").write_text("\n".join(rows))

    figures = crop_accuracy.crop_accuracy(tmp_path)
    assert [figures["all"][name] for name in ("people", "within_1_mm", "exports_passing")] == [2, 1, 2]
    assert figures["held_out"]["within_1_mm"] == 0
    assert 1.8 < figures["held_out"]["chin_worst_mm"] < 2.2
