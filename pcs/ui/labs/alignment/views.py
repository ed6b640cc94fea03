"""The face in the camera under each 2D alignment, and frontalised."""

from collections.abc import Callable
from dataclasses import replace

import ipywidgets as widgets
import numpy as np

from pcs.errors import PcsError
from pcs.labs.alignment.frontalise import frontalise
from pcs.labs.alignment.methods import CROP, FITS, Method
from pcs.labs.alignment.references import POINT_SETS, REFERENCES
from pcs.labs.portrait import Portrait
from pcs.ui.labs.page import card, on_change, picture_html, row, strip_html
from pcs.viz.labs.alignment import enlarged, with_heat, with_misses

WAITING = "<p>Waiting for a face. Look into the camera, or choose a sample.</p>"
WIDTH = 136


class SideBySide(widgets.VBox):
    def __init__(self, redraw: Callable[[], None]) -> None:
        self.padding = widgets.IntSlider(0, min=-20, max=40, description="Padding (px)")
        self.noise = widgets.FloatSlider(
            0, max=0.2, step=0.01, readout_format=".0%", description="Landmark noise"
        )
        self.pictures = widgets.HTML(WAITING)
        self._random = np.random.default_rng(0)
        on_change(redraw, self.padding, self.noise)
        explanation = (
            "Dots are the face's points, and rings are where the reference wants them. The residual is the "
            "distance between the two. More freedom lowers it, but bends the face."
        )
        super().__init__(
            [card("One face, many alignments", explanation, row(self.padding, self.noise), self.pictures)]
        )

    def show(self, portrait: Portrait | None) -> None:
        if portrait is None:
            self.pictures.value = WAITING
            return
        base = Method(padding=self.padding.value, noise=self.noise.value)
        groups = {
            "Transform, to SphereFace's five points": {fit: replace(base, fit=fit) for fit in FITS},
            "Reference": {name: replace(base, reference=name) for name in (CROP, *REFERENCES)},
            "Points fitted, by a similarity": {name: replace(base, points=name) for name in POINT_SETS},
        }
        self.pictures.value = "".join(
            f"<h3>{heading}</h3>" + strip_html(self._figure(portrait, *each) for each in methods.items())
            for heading, methods in groups.items()
        )

    def _figure(self, portrait: Portrait, title: str, method: Method) -> str:
        try:
            aligned = method(portrait, self._random)
        except PcsError as error:
            return picture_html(np.zeros((8, 8), np.uint8), title, str(error), WIDTH)
        return picture_html(with_misses(aligned), title, f"residual {aligned.residual:.1f} px", WIDTH)


class FrontalView(widgets.VBox):
    def __init__(self) -> None:
        self.pictures = widgets.HTML(WAITING)
        explanation = (
            "The picture is laid on one 3D head for everybody, which is then turned to the front. Turn your "
            "head, or choose the sample “turned”: the far side smears, and borrowing from the near side "
            "brings its light along."
        )
        super().__init__([card("Frontalisation", explanation, self.pictures)])

    def show(self, portrait: Portrait | None) -> None:
        if portrait is None:
            self.pictures.value = WAITING
            return
        frontal = frontalise(portrait)
        figures = [
            (
                enlarged(Method()(portrait).picture),
                "Aligned in 2D",
                f"turned by about {abs(frontal.yaw):.0f}°",
            ),
            (enlarged(frontal.picture), "Frontalised", "only what the camera saw"),
            (with_heat(frontal.picture, frontal.unseen), "Artefacts", "pink is smeared or was hidden"),
            (enlarged(frontal.symmetric), "With symmetry", "pink parts taken from the other side"),
        ]
        self.pictures.value = strip_html(picture_html(*each, width=180) for each in figures)
