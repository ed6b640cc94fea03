import io
import struct
import subprocess
import sys

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from pcs import images
from pcs.errors import UnreadableError
from pcs.images import read_picture, srgb_profile

# Four unlike quarters, so that any turn, mirroring or swap of channels shows.
QUARTERS = np.array([[(200, 40, 40), (40, 160, 60)], [(50, 60, 190), (220, 210, 190)]], np.uint8)
PICTURE = QUARTERS.repeat(32, axis=0).repeat(48, axis=1)
STORED_AS = {
    1: lambda picture: picture,
    2: np.fliplr,
    3: lambda picture: np.rot90(picture, 2),
    4: np.flipud,
    5: lambda picture: picture.swapaxes(0, 1),
    6: np.rot90,
    7: lambda picture: np.rot90(picture, 2).swapaxes(0, 1),
    8: lambda picture: np.rot90(picture, -1),
}


def saved(picture, kind, **options):
    picture = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    buffer = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(picture).save(buffer, **options)
    else:
        picture.save(buffer, kind, **options)
    return buffer.getvalue()


def assert_shows(rgb, expected=PICTURE):
    assert (rgb.shape, rgb.dtype, rgb.flags.c_contiguous) == (expected.shape, np.uint8, True)
    assert np.abs(rgb.astype(int) - expected).mean() < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_exif_orientation_is_applied_once(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_shows(read_picture(saved(STORED_AS[orientation](PICTURE), kind, exif=exif.tobytes())))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_broken_metadata_does_not_spoil_the_picture(kind):
    assert_shows(read_picture(saved(PICTURE, kind, exif=b"Exif\0\0junkjunkjunk")))


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_sixteen_bit_colour(suffix):
    data = cv2.imencode(suffix, PICTURE[..., ::-1].astype(np.uint16) * 257)[1].tobytes()
    assert np.array_equal(read_picture(data), PICTURE)


@pytest.mark.parametrize("name", ["Şükrü Çağlar.JPG", "really a png.jpeg", "no extension"])
def test_path_and_bytes_give_the_same_whatever_the_name(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(saved(PICTURE, "PNG"))
    for source in (path, str(path), path.read_bytes(), memoryview(path.read_bytes())):
        assert np.array_equal(read_picture(source), PICTURE)


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "GIF"), ("RGB", "BMP")])
def test_other_colour_models(mode, kind):
    assert_shows(read_picture(saved(Image.fromarray(PICTURE).quantize(4).convert(mode), kind)))


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_becomes_white(mode):
    black = np.zeros((8, 8, 4), np.uint8)
    black[:, 4:, 3] = 255
    rgb = read_picture(saved(Image.fromarray(black).convert(mode), "PNG"))
    assert rgb[0, 0].tolist() == [255] * 3
    assert rgb[0, 7].tolist() == [0] * 3


@pytest.mark.parametrize(
    ("kind", "dtype", "white"),
    [("JPEG", "u1", 255), ("PNG", "<u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "f4", 1)],
)
def test_grey_of_any_depth_is_rescaled_and_not_clipped(kind, dtype, white):
    ramp = np.tile(np.arange(256), (16, 1))
    rgb = read_picture(saved((ramp / 255 * white).astype(dtype), kind))
    assert_shows(rgb, np.dstack([ramp] * 3))


def test_colours_go_through_the_embedded_profile():
    red_and_blue_swapped = srgb_profile().replace(b"rXYZ", b"TEMP").replace(b"bXYZ", b"rXYZ")
    profile = red_and_blue_swapped.replace(b"TEMP", b"bXYZ")
    assert_shows(read_picture(saved(PICTURE[..., ::-1], "PNG", icc_profile=profile)))


@pytest.mark.parametrize("profile", [srgb_profile(), b"broken"], ids=["srgb", "broken"])
def test_a_profile_that_says_nothing_new_changes_nothing(profile):
    assert np.array_equal(read_picture(saved(PICTURE, "PNG", icc_profile=profile)), PICTURE)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_a_cut_off_file_is_unreadable(kind, share):
    data = saved(np.random.default_rng(0).integers(0, 255, (96, 96, 3), np.uint8), kind)
    with pytest.raises(UnreadableError, match="damaged"):
        read_picture(data[: int(len(data) * share)])


def test_the_message_names_the_file_and_the_cause(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("not a picture")
    for name, cause in [("empty.jpg", "empty"), ("text.jpg", "not a JPEG"), ("absent.jpg", "No such file")]:
        with pytest.raises(UnreadableError, match=f"{name}. .*{cause}"):
            read_picture(tmp_path / name)


@pytest.mark.parametrize("size", [(12_000, 11_000), (60_000, 60_000), (40_000, 10)])
def test_too_many_pixels_are_refused_from_the_header(size):
    header = bytearray(saved(PICTURE, "BMP"))
    struct.pack_into("<ii", header, 18, *size)
    with pytest.raises(UnreadableError, match="120 megapixels"):
        read_picture(bytes(header))


def test_too_many_bytes_are_refused(monkeypatch):
    monkeypatch.setattr(images, "MAX_BYTES", 2_000_000)
    with pytest.raises(UnreadableError, match="may have 2 MB"):
        read_picture(bytes(3_000_000))


def test_a_plain_jpeg_loads_no_other_decoder():
    code = (
        "import sys, numpy; from pcs.images import *;"
        "read_picture(encode_jpeg(numpy.zeros((8, 8, 3), 'uint8')));"
        "sys.exit('pillow_heif' in sys.modules or 'PIL.ImageCms' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
