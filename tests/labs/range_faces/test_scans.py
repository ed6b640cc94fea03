import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pcs.errors import UnreadableError
from pcs.labs.range_faces import shapes
from pcs.labs.range_faces.calibrate import estimate_camera, to_mesh
from pcs.labs.range_faces.depth import KINECT
from pcs.labs.range_faces.mesh import Mesh, angles_of, rotation
from pcs.labs.range_faces.register import register
from pcs.labs.range_faces.scans import checked_depth, read_scan

DEPTH = shapes.synthetic_scan()


def saved(suffix, array):
    file = io.BytesIO()
    Image.fromarray(array).save(file, "PNG") if suffix == "png" else np.save(file, array)
    return f"scan.{suffix}", file.getvalue()


def face_mesh():
    face = shapes.synthetic_face(pitch=3)
    return Mesh.from_grid(face.points, face.pitch)


@pytest.mark.parametrize("file", [saved("png", DEPTH), saved("npy", DEPTH), saved("npy", DEPTH[None] * 1.0)])
def test_depth_formats_agree(file):
    np.testing.assert_array_equal(read_scan(*file), np.where(DEPTH > 0, DEPTH, np.nan))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (saved("png", DEPTH.astype(np.uint8)), "8-bit"),
        (saved("png", np.zeros((50, 50, 3), np.uint8)), "colour picture"),
        (saved("png", 0 * DEPTH), "all holes"),
        (saved("npy", DEPTH / 1000), "metres"),
        (saved("npy", np.arange(9)), "shape"),
        (saved("npy", np.array([{}])), "damaged"),
        (("scan.png", b"text"), "damaged"),
        (("scan.wrl", b""), "A scan is one of"),
        (("missing.png", None), "No such file"),
    ],
)
def test_bad_scans_name_the_cause(file, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_scan(*file)


@pytest.mark.parametrize(("kind", "axes"), [("ply", (1, 1, 1)), ("obj", (-0.001, -0.001, 0.001))])
def test_a_mesh_comes_out_upright_and_in_millimetres(kind, axes):
    trimesh = pytest.importorskip("trimesh")
    mesh = face_mesh()
    content = trimesh.Trimesh(mesh.vertices * axes, mesh.triangles).export(file_type=kind)
    found = register(to_mesh(read_scan(f"face.{kind}", content if kind == "ply" else content.encode())))
    assert np.abs([*found.pose, *found.fit.nose_tip]).max() < 2


def test_the_z_buffer_keeps_the_nearest_of_large_triangles():
    corners = np.array([(0, 0, 0), (20, 0, 20), (0, 20, 0), (0, 0, 5), (20, 0, 5), (0, 20, 5)], float)
    surface = Mesh(corners, np.array([(0, 1, 2), (3, 4, 5)])).range_image(1)
    x, y, _ = surface.points.transpose(2, 0, 1)
    np.testing.assert_allclose(surface.heights, np.where(x + y <= 20, np.maximum(x, 5), np.nan))


@given(st.tuples(*[st.floats(-80, 80)] * 3))
def test_angles_come_back(angles):
    assert angles_of(rotation(*angles)) == pytest.approx(angles, abs=1e-6)


def test_angles_follow_the_projects_signs():
    assert rotation(yaw=20)[0, 2] < 0 < rotation(pitch=20)[1, 2]  # the nose goes left, or up
    assert rotation(roll=20)[0, 1] > 0  # the crown goes right


@settings(max_examples=12)
@given(st.floats(-55, 55), st.floats(-25, 25), st.floats(-12, 12))
def test_a_turned_scan_is_registered(yaw, pitch, roll):
    found = register(to_mesh(checked_depth(shapes.synthetic_scan(0, yaw, pitch, roll)), KINECT))
    assert found.pose == pytest.approx((yaw, pitch, roll), abs=3)
    assert found.fit.nose_tip[:2] == pytest.approx((rotation(yaw, pitch, roll) @ (0, -20, 50))[:2], abs=3)
    assert np.nanmedian(np.abs(found.face.heights - register(face_mesh()).face.heights)) < 1


def test_the_focal_length_is_found_in_front_of_a_wall():
    finer = np.where(DEPTH > 0, DEPTH, 1900).repeat(2, axis=0).repeat(2, axis=1)
    assert estimate_camera([checked_depth(finer)]) == pytest.approx((730, 1), rel=0.1)


def test_exaggerated_depth_is_found():
    assert estimate_camera([checked_depth(DEPTH)]) == KINECT
    assert estimate_camera([650 + 1.45 * (checked_depth(DEPTH) - 650)]) == (365, 0.7)
