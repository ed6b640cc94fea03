"""Section 3: the face turned and scaled so that its eyes are level and a fixed distance apart."""

import numpy as np

from pcs.arrays import Array, Grey, Points
from pcs.geometry import similarity, warp
from pcs.vision.align import eye_centres, to_grey

SIZE = (96, 120)
# 40 pixels apart. The paper has 100, which is more than most sets' pictures hold.
EYES = np.array([(27.5, 44), (67.5, 44)])


def level_face(picture: Array, landmarks: Points) -> Grey:
    return to_grey(warp(picture, similarity(eye_centres(landmarks), EYES), SIZE))
