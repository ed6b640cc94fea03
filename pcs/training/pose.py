"""Head pose from landmarks: a ridge regression on AFLW2000."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from pcs.training import datasets
from pcs.vision.landmarks import mirror
from pcs.vision.pose import shape_features, tilt_of
from pcs.vision.vit import ANGLES

PENALTY = 0.5


def train(data: Path, out: Path) -> None:
    rows = datasets.load(data, "aflw2000").where("split == 'train'").rows
    shapes = [*rows.landmarks, *(mirror(points, 1) for points in rows.landmarks)]
    angles = rows[list(ANGLES)].to_numpy()
    targets = np.vstack([angles, angles * (-1, 1, -1)]) - [tilt_of(points) for points in shapes]
    features = np.array([shape_features(points)[:-1] for points in shapes])
    weights = np.ones(len(features))
    # Where dlib lost the face the error is huge; weigh those down, as Huber's loss does.
    for _ in range(5):
        model = Ridge(PENALTY).fit(features, targets, weights)
        errors = np.abs(model.predict(features) - targets).mean(axis=1).reshape(2, -1).mean(axis=0)
        weights = np.tile(np.minimum(1, 2.5 / errors), 2)
    np.savez(out / "pose.npz", version=1, weights=np.vstack([model.coef_.T, model.intercept_]))
