"""The eye gate on CEW, and the paper's own HOG and SVM experiment."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from pcs.gates.features import eyes_logit
from pcs.gates.gate import face_of
from pcs.training import datasets
from pcs.training.evaluation.score import Score, eer, passes, rate, scenes
from pcs.training.eyes import classifier
from pcs.vision.hog import hog


def scores(data: Path) -> Iterator[Score]:
    cew = datasets.load(data, "cew").where("split == 'val'")
    faces = list(scenes(cew))
    is_open = [row.label == "open" for row, _ in faces]
    yield rate("Faces found, CEW", [True] * len(cew) + [False] * len(cew.missed))
    yield eer(
        "Eyes on whole CEW faces", [eyes_logit(face_of(scene)) for _, scene in faces], is_open, at_most=3
    )
    yield eer(
        "The same by HOG + SVM alone",
        [min(eye.logit for eye in face_of(scene).eyes) for _, scene in faces],
        is_open,
    )
    yield rate(
        "Shut eyes let through by the eye gate",
        (passes(scene, ["eyes"]) for row, scene in faces if row.label == "closed"),
        at_most=4,
    )

    rows = datasets.read_labels(data, "cew", "labels_patches.csv")
    patches = np.load(data / "cew" / "patches.npz")["images"][rows.position]
    # The pipeline mirrors one eye too.
    patches = [
        patch[:, ::-1] if side == "R" else patch for patch, side in zip(patches, rows.side, strict=True)
    ]
    features, truth = np.array([hog(patch) for patch in patches]), (rows.label == "open").to_numpy()
    folds = StratifiedGroupKFold(5).split(features, truth, rows.subject)
    right = cross_val_predict(classifier(features), features, truth, cv=folds) == truth
    yield rate("HOG + SVM on CEW patches, five folds by person", right, at_least=96)
    yield rate("Of those, open eyes", right[truth])
    yield rate("Of those, shut eyes", right[~truth])
