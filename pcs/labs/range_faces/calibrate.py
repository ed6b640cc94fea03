"""What scan files leave unsaid, found from the face: a camera's geometry, a mesh's units and axes."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product, starmap

import numpy as np

from pcs.arrays import Array
from pcs.errors import PcsError
from pcs.labs.range_faces.depth import KINECT, DepthCamera, depth_to_mesh, subject_distance
from pcs.labs.range_faces.mesh import Mesh
from pcs.labs.range_faces.register import find_face
from pcs.labs.range_faces.scans import Scan

FIELDS = np.geomspace(170, 2500, 15)  # mm that a picture's longer side may span at the face
COARSEST = 6.0  # mm a pixel; no nose shows beyond
RELIEFS = (1, 0.7)
GOOD_FIT = 0.36
UNITS = (1, 10, 1000)  # millimetres, centimetres, metres
FACE_HEIGHTS = (170, 200, 240, 300)  # mm, tried for a mesh in no known unit
TURNS = ((1, 1, 1), (-1, -1, 1), (1, -1, -1), (-1, 1, -1))  # as it is, or half a turn about z, x or y
PREFERENCE = 0.04  # how much better a guess must fit than the usual case, to be taken


def to_mesh(scan: Scan, camera: DepthCamera | None = None) -> Mesh:
    """In millimetres, upright, and facing +z."""
    if isinstance(scan, Mesh):
        return upright(scan)
    return depth_to_mesh(scan, camera or estimate_camera([scan]))


def estimate_camera(depths: Sequence[Array]) -> DepthCamera:
    """The camera under which these faces are of a face's size and depth. A Kinect is tried first."""

    @cache
    def misfit(camera: DepthCamera) -> float:
        each = sorted(_misfit(depth_to_mesh(depth, camera)) for depth in depths)
        frontal = each[: len(each) // 2 + 1]  # the rest may be profiles
        return float(np.mean(frontal)) - PREFERENCE * (camera.relief == 1)

    def best(focals: Iterable[float], reliefs: Iterable[float] = RELIEFS) -> DepthCamera:
        return min(starmap(DepthCamera, product(map(float, focals), reliefs)), key=misfit)

    distance = float(np.median([subject_distance(depth) for depth in depths]))
    pitches = FIELDS / max(depths[0].shape)
    focals = distance / pitches[pitches <= max(COARSEST, pitches[0])]
    kinect = best([KINECT.focal]) if KINECT.focal >= focals.min() else None
    if kinect and misfit(kinect) < GOOD_FIT:
        return kinect
    found = best(best(focals, [0.85]).focal * np.array([0.9, 1, 1.1]))
    return kinect if kinect and misfit(kinect) < misfit(found) + PREFERENCE else found


def upright(mesh: Mesh) -> Mesh:
    """The scale and the half turn under which the mesh is most like a face."""
    size = np.ptp(mesh.vertices, axis=0)
    scales = {unit: PREFERENCE for unit in UNITS if 100 < unit * size.max() < 1000}
    scales |= {height / size[:2].max(): 0 for height in FACE_HEIGHTS if size[2] < 10 * size[:2].max()}
    if not scales:
        raise PcsError("The mesh is far longer than it is wide, so it is no face.")
    options = [(scale * np.diag(turn), bonus) for scale, bonus in scales.items() for turn in TURNS]
    return mesh.moved(min(options, key=lambda option: _misfit(mesh.moved(option[0])) - option[1])[0])


def _misfit(mesh: Mesh) -> float:
    try:
        return find_face(mesh).misfit
    except PcsError:
        return 1.0
