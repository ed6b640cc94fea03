"""Colours that colour-blind viewers can tell apart (Okabe and Ito), and numbers as colours."""

from collections.abc import Sequence

import numpy as np

from pcs.arrays import Array, Rgb

WHITE, PAPER, LINE, GREY, MUTED, INK = "#ffffff", "#f1f4f9", "#d3dae5", "#98a3b4", "#4f5b6e", "#16202e"
NIGHT = "#0d1524"
# For marks on photographs and on NIGHT.
SKY, ORANGE, YELLOW, PINK = "#56b4e9", "#f0a514", "#f0e442", "#e08bbb"
# For marks and text on white.
BLUE, RUST, PLUM = "#0072b2", "#c24e00", "#9c3f78"
PALE_BLUE, PALE_RUST, PALE_YELLOW = "#dcedf8", "#fce9db", "#fff3cf"

# Ink and background. A tick or a cross always says the same as the colour.
STATUS = {"pass": (BLUE, PALE_BLUE), "fail": (RUST, PALE_RUST), "unassessed": (MUTED, PAPER)}

HEAT = (NIGHT, "#4a1d7a", "#b5367a", "#f9872e", "#fcf4a3")
SIGNED = (BLUE, SKY, "#f7f7f7", ORANGE, RUST)
DIRECTIONS = (SKY, YELLOW, "#f07020", "#c86fe0", SKY)  # a circle, since 360 degrees is 0 again


def ramp(values: Array, colours: Sequence[str]) -> Rgb:
    """`values` from 0 to 1 as colours along a scale."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    places = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(values, places, channel) for channel in stops.T], axis=-1).astype(np.uint8)


def colour_at(value: float, colours: Sequence[str]) -> str:
    return "#" + ramp(np.array(value), colours).tobytes().hex()


def faded(colour: str, opacity: float) -> str:
    return f"{colour}{round(255 * opacity):02x}"
