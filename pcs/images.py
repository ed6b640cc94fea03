"""Pictures in and out."""

import io
from os import PathLike

import numpy as np
from PIL import Image, ImageOps

from pcs.arrays import Rgb
from pcs.errors import UnreadableError


def read_picture(source: str | PathLike[str] | bytes) -> Rgb:
    try:
        with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as picture:
            return np.asarray(ImageOps.exif_transpose(picture).convert("RGB"))
    except OSError as error:
        raise UnreadableError(str(error)) from error


def encode_jpeg(picture: Rgb, quality: int = 92) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()
