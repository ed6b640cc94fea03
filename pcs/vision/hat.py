"""Head coverings, by a small network of their own: the ViT's chip ends below a hat that is worn high."""

import cv2
import numpy as np

from pcs.arrays import Array, Rgb
from pcs.geometry import compose, invert, warp
from pcs.vision.runtime import session
from pcs.vision.vit import Reading

SIDE = 96
# From face units to the view, which runs from 2.6 eye distances above the eyes to the mouth.
TO_VIEW = np.array([[24, 0, (SIDE - 1) / 2], [0, 24, 62]])
VIT_SHARE = 0.3  # of the log-odds; the two networks miss different hats


def head_view(rgb: Rgb, frame: Array) -> Rgb:
    return warp(rgb, compose(TO_VIEW, invert(frame)), (SIDE, SIDE))


def preprocess(view: Rgb) -> Array:
    """The network's input, in training and in use: channels first, with the light's level and tint out."""
    means, deviations = cv2.meanStdDev(view)
    return ((view.transpose(2, 0, 1) - means[:, None]) / max(deviations.mean(), 4)).astype(np.float32)


def hat_logit(view: Rgb, reading: Reading) -> float:
    """The log-odds of a head covering. Both networks also see the mirror image."""
    pixels = preprocess(view)
    (logits,) = session("hat.onnx").run(None, {"pixels": np.stack([pixels, pixels[..., ::-1]])})
    return (1 - VIT_SHARE) * float(logits.mean()) + VIT_SHARE * reading.logit("hat")
