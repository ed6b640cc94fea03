"""One surface: turned by hand, coloured by any map, and smoothed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from html import escape

import cv2
import ipywidgets as widgets
import numpy as np

from pcs.arrays import Array
from pcs.labs.range_faces import shapes
from pcs.labs.range_faces.calibrate import to_mesh
from pcs.labs.range_faces.curvature import Geometry
from pcs.labs.range_faces.depth import KINECT
from pcs.labs.range_faces.mesh import Mesh
from pcs.labs.range_faces.register import POOR_FIT, register
from pcs.labs.range_faces.scans import SUFFIXES, checked_depth, read_scan
from pcs.labs.range_faces.surface import Surface
from pcs.labs.range_faces.vectorface import information, vectorface
from pcs.ui.labs.files import FileButton
from pcs.ui.labs.page import Notice, card, columns, on_change, picture_html, row, strip_html, table_html
from pcs.ui.labs.range_faces.viewer import SurfaceViewer
from pcs.viz.labs.range_faces import MAPS, map_picture

GRID = 160  # pixels on the longer side of a scan as it was taken
UPLOADED = "Your scan"


@dataclass(frozen=True)
class Subject:
    surface: Surface
    about: str
    registered: Surface | None = None
    formulas: tuple[float, float] | None = None  # the principal curvatures at the centre
    nose_tip: Array | None = None


def scan_subject(mesh: Mesh) -> Subject:
    found = register(mesh)
    taken = mesh.range_image(max(1, float(np.ptp(mesh.vertices[:, :2], axis=0).max()) / GRID)).mended()
    about = "The nose tip is the green dot. Registering undoes yaw {:.0f}°, pitch {:.0f}° and roll {:.0f}°."
    about = about.format(*np.round(found.pose) + 0)
    if found.fit.misfit > POOR_FIT:
        about += " The average face fits this scan poorly, so that may be wrong."
    return Subject(taken, about, found.face.mended(), nose_tip=found.fit.nose_tip)


def _shape(make: Callable[..., Surface], about: str, *bends: int) -> Subject:
    return Subject(make(), about, formulas=(bends[0] / shapes.RADIUS, bends[1] / shapes.RADIUS))


def _turned_scan() -> Subject:
    depth = shapes.synthetic_scan(yaw=30, pitch=-10, roll=8, noise=1.5)
    depth[84:90, 62:68] = 0
    return scan_subject(to_mesh(checked_depth(depth), KINECT))


class Explorer(widgets.VBox):
    def __init__(self) -> None:
        radius = f"of radius {shapes.RADIUS:.0f} mm"
        self._subjects: dict[str, Callable[[], Subject]] = {
            "Synthetic face": lambda: Subject(
                shapes.synthetic_face(), "A face made of a dome and a few bumps."
            ),
            "Synthetic scan, turned and noisy": cache(_turned_scan),
            "Sphere": partial(_shape, shapes.sphere, f"Half a sphere {radius}.", -1, -1),
            "Cylinder": partial(_shape, shapes.cylinder, f"Half a cylinder {radius}.", 0, -1),
            "Saddle": partial(_shape, shapes.saddle, f"A saddle whose two bends are {radius}.", 1, -1),
        }
        self.notice, self.viewer = Notice(), SurfaceViewer()
        self.subject = widgets.Dropdown(description="Surface", options=list(self._subjects))
        self.map = widgets.Dropdown(description="Colour by", options=list(MAPS), value="Shape index")
        self.sigma = widgets.FloatSlider(
            1.5, min=0, max=10, step=0.5, description="Smoothing, mm", readout_format=".1f"
        )
        self.sigma.continuous_update = False
        self.frontal = widgets.Checkbox(description="Register: turn the face to the front", indent=False)
        self.about, self.legend, self.numbers, self.maps = (widgets.HTML() for _ in range(4))
        upload = FileButton("Upload a scan", self.notice, self.upload, ",".join(SUFFIXES))
        controls = card(
            "Surface and map",
            "Upload a 16-bit depth PNG or a NumPy array in mm, or a PLY or OBJ mesh. It is not stored.",
            *(row(self.subject, upload), self.notice, self.about, self.frontal),
            *(self.map, self.legend, self.sigma, self.numbers),
        )
        view = card("The surface", "Drag it to turn it.", self.viewer)
        super().__init__([columns(view, controls), card("Every map", "Seen from the camera.", self.maps)])
        on_change(self.refresh, self.subject, self.map, self.sigma, self.frontal)
        self.refresh()

    def upload(self, name: str, content: bytes) -> None:
        found = scan_subject(to_mesh(read_scan(name, content)))
        self.offer({UPLOADED: lambda: found})
        self.subject.value = UPLOADED
        self.refresh()

    def offer(self, subjects: dict[str, Callable[[], Subject]]) -> None:
        chosen = self.subject.value
        self._subjects |= subjects
        with self.subject.hold_trait_notifications():
            self.subject.options = list(self._subjects)
        self.subject.value = chosen

    def refresh(self) -> None:
        with self.notice.working():
            subject = self._subjects[self.subject.value]()
            frontal = subject.registered if self.frontal.value else None
            geometry = Geometry(frontal or subject.surface, self.sigma.value)
            chosen = MAPS[self.map.value]
            colours, legend = chosen.colour(geometry)
            if subject.nose_tip is not None:
                tip = np.zeros(2) if frontal else subject.nose_tip[:2]
                colours[np.linalg.norm(geometry.surface.points[..., :2] - tip, axis=2) < 4] = (0, 200, 90)
            self.viewer.show(geometry, colours)
            keys = "".join(
                f'<span><i style="background:{colour}"></i>{label}</span>' for label, colour in legend.items()
            )
            self.legend.value = f'<p>{chosen.note}</p><div class="pcs-legend">{keys}</div>'
            self.about.value = f"<p>{escape(subject.about)}</p>"
            self.frontal.layout.display = None if subject.registered else "none"
            self.numbers.value = table_html(
                _against_formulas(geometry, *subject.formulas) if subject.formulas else _measures(geometry)
            )
            self.maps.value = strip_html(
                picture_html(cv2.resize(map_picture(geometry, name), None, fx=2, fy=2), name, width=152)
                for name in MAPS
            )


def _against_formulas(geometry: Geometry, larger: float, smaller: float) -> list[tuple[str, ...]]:
    centre = tuple(side // 2 for side in geometry.heights.shape)
    lines = [
        ("Mean curvature, /mm", geometry.mean, (larger + smaller) / 2),
        ("Gaussian curvature, /mm²", geometry.gaussian, larger * smaller),
        ("Maximum curvature, /mm", geometry.maximum, larger),
        ("Minimum curvature, /mm", geometry.minimum, smaller),
    ]
    cells = [
        (name, *(f"{round(each, 6) + 0:.6f}" for each in (found[centre], exact)))
        for name, found, exact in lines
    ]
    return [("At the centre", "Measured", "Formula"), *cells]


def _measures(geometry: Geometry) -> list[tuple[str, ...]]:
    depth, vector = (
        information(each, geometry.surface.valid) for each in (geometry.heights, vectorface(geometry))
    )
    return [
        ("The paper's measures", "Range image", "Vectorface"),
        ("Entropy, bits", f"{depth.entropy:.2f}", f"{vector.entropy:.2f}"),
        ("Mean deviation of the columns", f"{depth.mean_deviation:.1f}", f"{vector.mean_deviation:.1f}"),
    ]
