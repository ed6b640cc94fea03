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
        surface = geometry.surface
        heights = (geometry.heights - np.median(geometry.heights[surface.valid])) / surface.pitch
        self.grid = {
            "shape": heights.shape,
            "heights": np.where(surface.valid, heights, np.nan).astype("<f4").tobytes(),
            "normals": geometry.normals.astype("<f4").tobytes(),
            "colours": colours.tobytes(),
        }
