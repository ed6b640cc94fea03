"""Video files, frame by frame."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import cv2

from pcs.arrays import Rgb
from pcs.errors import UnreadableError

CLIP_SUFFIXES = frozenset({".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv", ".y4m"})
MAX_FRAME_PIXELS = 7680 * 4320
# Containers count a few frames more than they hold; a clip with fewer than this share was cut off.
WHOLE_SHARE = 0.9


class Frame(NamedTuple):
    index: int  # type: ignore[assignment]
    time: float  # seconds from the start
    rgb: Rgb


def is_clip(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() in CLIP_SUFFIXES


def read_clip(path: str | PathLike[str], start: int = 0) -> Iterator[Frame]:
    """The frames from number `start` on. A clip that is cut off raises after its last whole frame."""
    with _opened(Path(path)) as capture:
        rate = capture.get(cv2.CAP_PROP_FPS)
        promised = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
        if start:
            capture.set(cv2.CAP_PROP_POS_FRAMES, start)
        index, reached = start, 0.0
        while (bgr := capture.read()[1]) is not None:
            reached = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield Frame(index, reached, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
            index += 1
    if index == start:
        raise UnreadableError(f"{Path(path).name} has no frame {start} that can be decoded.")
    # By time as well as by count, as a variable frame rate makes the promised count a guess.
    if max(index, reached * rate) + 1 < WHOLE_SHARE * promised:
        raise UnreadableError(f"{Path(path).name} is cut off after {index} of {promised} frames.")


@contextmanager
def _opened(path: Path) -> Iterator[cv2.VideoCapture]:
    if not path.is_file():
        raise UnreadableError(f"There is no file {path}.")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # the error below says it better
    # An absolute path cannot be mistaken for a network address.
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    try:
        if not capture.isOpened():
            raise UnreadableError(f"{path.name} is not a clip that can be decoded, or is cut off.")
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_FRAME_PIXELS:
            raise UnreadableError(f"{path.name} has frames larger than 8K, the limit.")
        yield capture
    finally:
        capture.release()
