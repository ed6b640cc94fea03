"""The Vectorfaces paper's recogniser: singular values of two curvature maps, into a feed-forward network."""

import warnings

import numpy as np

from pcs.arrays import Array
from pcs.labs.range_faces.curvature import Geometry

# Features from each map, with Table 4's rates in per cent: from range images, and from Vectorfaces.
TABLE_4 = {
    5: (80.22, 84.19),
    10: (83.75, 90.87),
    12: (87.1, 91.01),
    15: (82.35, 89.01),
    20: (82.49, 89.33),
    25: (82.01, 89.67),
}
FOLDS = 5
FACE = np.s_[15:90, 12:69]  # of a registered scan: from forehead to chin, without the outline


def singular_values(geometry: Geometry) -> Array:
    """Of the mean and the maximum curvature: two rows, largest first."""
    return np.linalg.svd([geometry.mean[FACE], geometry.maximum[FACE]], compute_uv=False)


def network_hits(values: Array, labels: Array, count: int) -> Array:
    """Whether each scan is named rightly from `count` values a map, by a network that has not seen it.

    Each of five folds holds out one scan in five of every person. People with one scan only train.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    features = np.log(values[:, :, :count] + 1e-9).reshape(len(values), -1).astype(np.float32)
    folds = np.argsort(np.argsort(labels, kind="stable")) % FOLDS
    tested = np.bincount(labels)[labels] > 1
    hits = np.zeros(len(labels), bool)
    for fold in np.unique(folds[tested]):
        held = tested & (folds == fold)
        network = MLPClassifier(48, "tanh", solver="lbfgs", alpha=0.3, max_iter=80, random_state=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is part of the recipe
            warnings.filterwarnings("ignore", "The number of unique classes")
            model = make_pipeline(StandardScaler(), network).fit(features[~held], labels[~held])
        hits[held] = model.predict(features[held]) == labels[held]
    return hits[tested]
