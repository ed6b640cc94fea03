import cv2
import numpy as np
import pytest

from pcs.clips import is_clip, read_clip
from pcs.errors import UnreadableError


@pytest.fixture
def clip(tmp_path):
    path = tmp_path / "Şükrü.AVI"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 20, (320, 240))
    grain = np.random.default_rng(0).integers(0, 9, (240, 320, 3))
    for index in range(40):
        writer.write((grain + np.array([0, 0, 5 * index])).astype(np.uint8))
    writer.release()
    return path


def test_frames_come_in_order_in_rgb_with_their_time(clip):
    frames = list(read_clip(clip))
    assert is_clip(clip)
    assert [frame.index for frame in frames] == list(range(40))
    assert frames[30].time == pytest.approx(1.5)
    assert frames[30].rgb.mean(axis=(0, 1)) == pytest.approx((154, 4, 4), abs=5)
    assert np.array_equal(next(read_clip(clip, 30)).rgb, frames[30].rgb)


@pytest.mark.parametrize("share", [0, 0.5])
def test_an_empty_or_cut_off_clip_is_unreadable(clip, share):
    clip.write_bytes(clip.read_bytes()[: int(share * clip.stat().st_size)])
    with pytest.raises(UnreadableError, match="cut off"):
        list(read_clip(clip))
