"""Following a face through a stream, so that the detector runs on few frames."""

from time import perf_counter

import cv2
import numpy as np

from pcs.arrays import Grey, Points, Rgb
from pcs.geometry import Box
from pcs.vision.detect import Detection, Detector, detect
from pcs.vision.face import Face
from pcs.vision.landmarks import refit
from pcs.vision.scene import Scene

DETECT_EVERY = 24  # frames; a second face is noticed within this many
# With nobody there, one frame in this many gets the closer, slower look for a small face.
LOOK_CLOSER_EVERY = 5
# A followed face that correlates less than this with the last frame's has been lost.
MIN_LIKENESS = 0.8


class Tracker:
    def __init__(self, detector: Detector | None = None) -> None:
        self._detector = detector
        self._last: Scene | None = None
        self._since_detection = 0
        self._empty_frames = 0

    def follow(self, rgb: Rgb) -> Scene:
        """The next frame, with its face already found."""
        scene = Scene(rgb, self._detector)
        last = self._last.face if self._last and self._last.rgb.shape == rgb.shape else None
        started = perf_counter()
        followed = _followed(scene, last) if last else None
        scene.timings["landmarks"] = (perf_counter() - started) * 1000 - scene.timings.get("chip", 0)

        self._since_detection += 1
        if self._last and last and followed and self._since_detection < DETECT_EVERY:
            scene.detections = _moved(self._last.detections, last.landmarks, followed.landmarks)
        else:
            self._detect(scene, look_closer=self._empty_frames % LOOK_CLOSER_EVERY == 0)
        if followed and scene.detections and _agree(scene.detections[0].box, followed.box):
            scene.landmarks, scene.face, scene.followed = followed.landmarks, followed, True
        self._empty_frames = 0 if scene.face else self._empty_frames + 1
        self._last = scene
        return scene

    def _detect(self, scene: Scene, look_closer: bool) -> None:
        started = perf_counter()
        scene.detections = detect(scene.rgb, scene.finder, passes=2 if look_closer else 1)
        scene.timings["detections"] = (perf_counter() - started) * 1000
        self._since_detection = 0


def _followed(scene: Scene, last: Face) -> Face | None:
    face = Face(scene.rgb, refit(scene.rgb, last.landmarks), scene.timings)
    likeness = cv2.matchTemplate(_thumbnail(face), _thumbnail(last), cv2.TM_CCOEFF_NORMED)
    return face if likeness[0, 0] >= MIN_LIKENESS else None


def _thumbnail(face: Face) -> Grey:
    return cv2.resize(face.grey_chip[64:192, 48:176], (32, 32), interpolation=cv2.INTER_AREA)


def _moved(detections: list[Detection], before: Points, after: Points) -> list[Detection]:
    main, *others = detections
    return [main._replace(box=Box.around(main.box.corners + (after - before).mean(axis=0))), *others]


def _agree(detected: Box, followed: Box) -> bool:
    apart = float(np.linalg.norm(np.subtract(detected.centre, followed.centre)))
    return apart < 0.3 * detected.height and 0.65 < followed.height / detected.height < 1.5
