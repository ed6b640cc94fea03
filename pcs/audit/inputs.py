"""Finding the pictures and clips that some paths stand for."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pcs.clips import CLIP_SUFFIXES
from pcs.errors import PcsError
from pcs.images import PICTURE_SUFFIXES
from pcs.records.log import RECORDS

SUFFIXES = PICTURE_SUFFIXES | CLIP_SUFFIXES


def find_inputs(paths: Iterable[str]) -> list[str]:
    """In the order given, each folder by name. What cannot be read is listed, to be reported in turn."""
    found, empty = [], []
    for path in paths:
        inside = list(_walk(path, set())) if path and os.path.isdir(path) else [path]  # noqa: PTH112
        found += inside
        if not inside:
            empty.append(path)
    message = f"There are no pictures or clips in {', '.join(empty) or 'an empty list of paths'}."
    if not found:
        raise PcsError(message)
    if empty:
        logging.getLogger("pcs").warning(message)
    return found


def _walk(folder: str, seen: set[Path]) -> Iterator[str]:
    if (real := Path(folder).resolve()) in seen:  # a link leads back here
        return
    seen.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = sorted((entry.name, entry.path) for entry in listing)
    except OSError:
        yield folder
        return
    for name, path in entries:
        if name.startswith("."):  # such as macOS's ._photo.jpg, which is no picture
            continue
        if os.path.isdir(path):  # noqa: PTH112
            yield from _walk(path, seen)
        elif Path(name).suffix.lower() in SUFFIXES:
            yield path


def record_files(path: Path) -> list[Path]:
    """The run or the station's log at `path`; none if that is pictures or clips."""
    if not path.exists():
        raise PcsError(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [] if path.suffix.lower() in SUFFIXES else [path]
    for pattern in (RECORDS, f"visit-*/{RECORDS}", f"logs/visit-*/{RECORDS}"):
        if found := sorted(path.glob(pattern)):
            return found
    return []
