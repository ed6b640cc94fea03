"""The camera as a lab uses it: a tracked face for the stream, and a fresh look at a still."""

from collections.abc import Callable

from pcs.labs.portrait import Portrait, cut_portrait
from pcs.ui.camera.overlay import Overlay
from pcs.ui.camera.widget import Camera, CameraFrame
from pcs.vision.scene import Scene
from pcs.vision.track import Tracker

NO_FACE = "No face in view"


class Watcher:
    def __init__(self, on_scene: Callable[[Scene, bool], Overlay]) -> None:
        """`on_scene` also learns whether the picture is a still."""
        self._on_scene, self._tracker = on_scene, Tracker()
        self._scene: Scene | None = None
        self.camera = Camera(self.on_frame)

    @property
    def portrait(self) -> Portrait | None:
        """The face in the latest frame."""
        scene = self._scene
        if scene is None or scene.face is None:
            return None
        return cut_portrait(scene.rgb, scene.face.landmarks, scene.detections[0].box)

    def on_frame(self, frame: CameraFrame) -> Overlay:
        if not frame.still:
            self._scene = self._tracker.follow(frame.rgb)
        elif self._scene is None or self._scene.rgb is not frame.rgb:
            self._scene = Scene(frame.rgb)
        return self._on_scene(self._scene, frame.still)
