"""One picture, measured lazily."""

from functools import cached_property

from pcs.arrays import Points, Rgb
from pcs.vision.detect import NEAR_SHARE, Detection, Detector, default_detector, detect
from pcs.vision.face import Face
from pcs.vision.landmarks import find_landmarks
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

    @stage
    def detections(self) -> list[Detection]:
        """Largest first."""
        return detect(self.rgb, self.finder)

    @property
    def near_faces(self) -> list[Detection]:
        """The largest face, and any other that is near enough to matter."""
        return [
            each for each in self.detections if each.box.height >= NEAR_SHARE * self.detections[0].box.height
        ]

    @stage
    def landmarks(self) -> Points | None:
        return find_landmarks(self.rgb, self.detections[0].box) if self.detections else None

    @cached_property
    def face(self) -> Face | None:
        """The largest face."""
        return None if self.landmarks is None else Face(self.rgb, self.landmarks, self.timings)
