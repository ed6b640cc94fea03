"""Where the ViT looks."""

import numpy as np

from pcs.arrays import Array
from pcs.vision.vit import GRID


def rollout(attention: Array) -> Array:
    """How much of each patch reaches the class token through all layers (Abnar and Zuidema 2020)."""
    flow = identity = np.eye(attention.shape[-1])
    for layer in attention.mean(axis=1):
        # Half of a token comes through attention and half through the skip connection.
        flow = (layer + identity) / 2 @ flow
    patches = flow[0, 1:]
    return (patches / patches.sum()).reshape(GRID, GRID)
