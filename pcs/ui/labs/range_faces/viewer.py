"""A coloured surface that the pointer or the arrow keys turn."""

from pathlib import Path

import anywidget
import numpy as np
import traitlets

from pcs.arrays import Rgb
from pcs.labs.range_faces.curvature import Geometry


class SurfaceViewer(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js")
    _css = Path(__file__).with_suffix(".css")
    grid = traitlets.Dict().tag(sync=True)

    def show(self, geometry: Geometry, colours: Rgb) -> None:
        surface, used = geometry.surface, geometry.surface.used
        heights = (geometry.heights - np.median(geometry.heights[surface.valid])) / surface.pitch
        self.grid = {
            "shape": heights[used].shape,
            "heights": np.where(geometry.trusted, heights, np.nan)[used].astype("<f4").tobytes(),
            "normals": geometry.normals[used].astype("<f4").tobytes(),
            "colours": colours[used].tobytes(),
        }
