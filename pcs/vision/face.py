"""One face, measured lazily: each stage runs when first asked for, and once."""

from functools import cached_property

import numpy as np

from pcs.arrays import Array, Grey, Points, Rgb
from pcs.geometry import Box, transform, warp
from pcs.vision import vit
from pcs.vision.align import CHIP_SIDE, chip_transform, eye_centres, face_frame, to_grey
from pcs.vision.eyes import Eye, default_svm, eye_patches, judge_eye
from pcs.vision.gaze import iris_centres
from pcs.vision.hat import hat_logit, head_view
from pcs.vision.pose import Pose, estimate_pose
from pcs.vision.timing import stage
from pcs.vision.wall import Wall, find_wall


class Face:
    def __init__(self, rgb: Rgb, landmarks: Points, timings: dict[str, float] | None = None) -> None:
        self.rgb = rgb  # the whole picture
        self.landmarks = landmarks
        self.timings = {} if timings is None else timings
        self.mirror_gap: Array | None = None  # a stream may hand on that of a recent reading

    @cached_property
    def box(self) -> Box:
        return Box.around(self.landmarks)

    @cached_property
    def eye_centres(self) -> Points:
        return eye_centres(self.landmarks)

    @cached_property
    def eye_distance(self) -> float:
        return float(np.linalg.norm(self.eye_centres[1] - self.eye_centres[0]))

    @cached_property
    def frame(self) -> Array:
        """From face units (origin between the eyes, which are about one apart) to the picture."""
        return face_frame(self.landmarks)

    @cached_property
    def to_chip(self) -> Array:
        return chip_transform(self.landmarks)

    @stage
    def chip(self) -> Rgb:
        return warp(self.rgb, self.to_chip, (CHIP_SIDE, CHIP_SIDE))

    @cached_property
    def grey_chip(self) -> Grey:
        return to_grey(self.chip)

    @cached_property
    def chip_landmarks(self) -> Points:
        return transform(self.to_chip, self.landmarks)

    @stage
    def reading(self) -> vit.Reading:
        return vit.read(vit.preprocess(self.grey_chip), self.mirror_gap)

    @stage
    def eyes(self) -> tuple[Eye, Eye]:
        """The HOG and SVM view of each eye, image-left first."""
        left, right = eye_patches(self.grey_chip, self.chip_landmarks)
        return judge_eye(left, default_svm()), judge_eye(right, default_svm())

    @stage
    def hat(self) -> float:
        """The log-odds of a head covering."""
        return hat_logit(head_view(self.rgb, self.frame), self.reading)

    @stage
    def pose(self) -> Pose:
        return estimate_pose(self.landmarks, self.reading)

    @stage
    def irises(self) -> Points:
        """In the chip."""
        return iris_centres(self.grey_chip, self.chip_landmarks)

    @stage
    def wall(self) -> Wall | None:
        return find_wall(self.rgb, self.frame)

    def is_inside(self, points: Points) -> bool:
        """Whether `points` of the picture all lie within it."""
        return bool((points >= -0.5).all() and (points <= np.array(self.rgb.shape[1::-1]) - 0.5).all())
