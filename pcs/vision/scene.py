"""One picture, measured lazily."""

from functools import cached_property

import cv2

from pcs.arrays import Points, Rgb
from pcs.vision.detect import NEAR_SHARE, Detection, Detector, default_detector, detect
from pcs.vision.face import Face
from pcs.vision.landmarks import find_landmarks, mirror
from pcs.vision.timing import stage


class Scene:
    def __init__(self, rgb: Rgb, detector: Detector | None = None) -> None:
        self.rgb = rgb
        self.finder = detector or default_detector()
        self.timings: dict[str, float] = {}  # ms for each stage that has run
        self.followed = False  # whether the face was carried over from the frame before

    @property
    def detector(self) -> str:
        return self.finder.name

    @cached_property
    def _either_way(self) -> tuple[Rgb, bool]:
        """The one of the picture and its mirror image that both would choose, and whether it is the latter.

        Detectors lean to one side, so only this way do the two get the same landmarks and verdict.
        """
        rows, half = self.rgb[:: 1 + len(self.rgb) // 16, :, 1], self.rgb.shape[1] // 2
        flipped = bool(rows[:, :half].sum() < rows[:, ::-1][:, :half].sum())
        return (cv2.flip(self.rgb, 1) if flipped else self.rgb), flipped

    @stage
    def detections(self) -> list[Detection]:
        """Largest first."""
        picture, flipped = self._either_way
        found = detect(picture, self.finder)
        return (
            [each._replace(box=each.box.mirrored(picture.shape[1])) for each in found] if flipped else found
        )

    @property
    def near_faces(self) -> list[Detection]:
        """The largest face, and any other that is near enough to matter."""
        return [
            each for each in self.detections if each.box.height >= NEAR_SHARE * self.detections[0].box.height
        ]

    @stage
    def landmarks(self) -> Points | None:
        if not self.detections:
            return None
        (picture, flipped), box, width = self._either_way, self.detections[0].box, self.rgb.shape[1]
        del self._either_way  # a second copy of a large picture is not worth keeping
        if flipped:
            return mirror(find_landmarks(picture, box.mirrored(width)), width)
        return find_landmarks(picture, box)

    @cached_property
    def face(self) -> Face | None:
        """The largest face."""
        return None if self.landmarks is None else Face(self.rgb, self.landmarks, self.timings)
