"""Training batches for the ViT: real faces, jittered, partly altered, and seen through a poor webcam."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from pcs.arrays import Array, Grey, Points
from pcs.geometry import compose, rotation_of, scaling, transform, warp
from pcs.training import degrade, occluders
from pcs.training.labels import (
    ATTRIBUTES,
    COVERED,
    EYES_OPEN,
    LABELLERS,
    LabelledFace,
    Labels,
    shares,
    training_faces,
)
from pcs.vision.align import CHIP_SIDE, chip_transform, face_frame
from pcs.vision.vit import ANGLES, EXPRESSIONS, INPUT_SIDE, OUTPUTS, mirror_outputs, preprocess

TARGETS = (*OUTPUTS, *ATTRIBUTES, "smiling")
TIGHTLY_CROPPED = ("fer2013", "kdef", "ckplus", "cew")
OCCLUDERS = (occluders.mask, occluders.hand, occluders.hand, occluders.hair, occluders.thing, occluders.thing)
# Left eye, right eye, nose and mouth: centre and half size, in face units.
REGIONS = np.array([(-0.5, 0, 0.2, 0.09), (0.5, 0, 0.2, 0.09), (0, 0.58, 0.22, 0.16), (0, 1.1, 0.36, 0.12)])


class Examples:
    def __init__(self, data: Path) -> None:
        self.faces = {source: training_faces(data, source) for source in LABELLERS}
        self.shares = {source: np.cumsum(shares(faces)) for source, faces in self.faces.items()}
        celeba = self.faces["celeba"]
        self.donors = {
            "shut": [face for face in self.faces["cew"] if not face.labels["left_eye_open"]],
            "open": [
                face for face in celeba if not face.labels["glasses"] and "left_eye_open" in face.labels
            ],
            "hat": [face for face in celeba if face.labels["hat"]],
            "bare": [face for face in celeba if not face.labels["hat"] and not face.labels["glasses"]],
        }

    def batch(self, rng: Generator, mix: dict[str, int], blend: bool) -> tuple[Array, Array]:
        """Inputs, and targets that are NaN where nothing is known. `mix` counts faces by set, FER's first."""
        made = [
            self.example(self.faces[source][index], rng)
            for source, count in mix.items()
            for index in np.searchsorted(self.shares[source][:-1], rng.random(count))
        ]
        pixels, targets = map(np.stack, zip(*made, strict=True))
        if blend:
            _blend(pixels[: mix["fer2013"]], targets[: mix["fer2013"]], rng)
        return pixels[:, None], targets

    def example(self, face: LabelledFace, rng: Generator) -> tuple[Array, Array]:
        labels = dict(face.labels)
        covering = rng.random() < (0.03 if face.source == "fer2013" else 0.14) and face.source != "aflw2000"
        # dlib's points slip on a covered face, and so does the chip.
        jitter = _jitter(rng, 1.8 if covering else 1)
        chip = _chip(face, jitter)
        landmarks = transform(
            compose(scaling(0.5), compose(jitter, chip_transform(face.landmarks))), face.landmarks
        )
        if "roll" in labels:
            labels["roll"] += rotation_of(jitter)

        def donor(kind: str) -> Grey:
            return _chip(self.donors[kind][rng.integers(len(self.donors[kind]))], jitter)

        if "left_eye_open" in labels and labels.get("glasses", 0) == 0 and rng.random() < 0.3:
            # Winks. Open eyes are grafted too, so that the seam tells nothing.
            side = int(rng.integers(2))
            kind = str(rng.choice(["shut", "shut", "open"] if labels["left_eye_open"] else ["open"]))
            chip = occluders.graft(chip, donor(kind), landmarks, (side - 0.5, 0, 0.36, 0.22))
            labels[EYES_OPEN[side]] = float(kind == "open")
        if rng.random() < (0.15 if face.source == "fer2013" else 0.3) and face.source != "aflw2000":
            # Another person's surroundings, so that neither the crop nor the hair tells the set.
            kind = "hat" if rng.random() < 0.2 else "bare"
            chip = occluders.graft(chip, donor(kind), landmarks, (0, 0.68, 1.1, 1.3), outside=True)
            labels = {name: value for name, value in labels.items() if name not in ATTRIBUTES}
            labels["hat"] = np.nan if face.labels.get("hat") else float(kind == "hat")
        elif rng.random() < (0.1 if face.source in TIGHTLY_CROPPED else 0.25) and not labels.get("hat"):
            chip = _cropped_tightly(chip, rng)
        if covering:
            chip = _covered(chip, landmarks, labels, rng)
        elif labels.get("glasses") == 0 and rng.random() < 0.12:
            chip = _with_glasses(chip, landmarks, labels, rng)
        elif face.source == "fer2013" and rng.random() < 0.05:
            labels |= dict.fromkeys(COVERED, 0.03)  # a few have a real hand in front

        pixels = preprocess(degrade.webcam(chip, landmarks, rng, already_coarse=face.source == "fer2013"))
        target = np.array([labels.get(name, np.nan) for name in TARGETS], np.float32)
        if rng.random() < 0.5:
            pixels, target[: len(OUTPUTS)] = pixels[:, ::-1], mirror_outputs(target[: len(OUTPUTS)])
        return pixels, target


def _blend(pixels: Array, targets: Array, rng: Generator) -> None:
    """Mixup (Zhang and others, 2018), in place: half of the uncovered faces take on some of another."""
    uncovered = np.flatnonzero(np.isfinite(targets[:, 0]))
    changed = uncovered[: len(uncovered) // 2]
    others = rng.choice(uncovered, len(changed))
    share = rng.uniform(0, 0.5, (len(changed), 1)).astype(np.float32)
    pixels[changed] += share[..., None] * (pixels[others] - pixels[changed])
    targets[changed] += share * (targets[others] - targets[changed])


def _jitter(rng: Generator, strength: float) -> Array:
    middle = (CHIP_SIDE / 2, CHIP_SIDE / 2)
    matrix = cv2.getRotationMatrix2D(middle, rng.normal(0, 3 * strength), rng.lognormal(0, 0.04 * strength))
    matrix[:, 2] += rng.normal(0, 2.5 * strength, 2)
    return matrix


def _chip(face: LabelledFace, jitter: Array) -> Grey:
    chip = warp(face.picture, compose(jitter, chip_transform(face.landmarks)), (CHIP_SIDE, CHIP_SIDE))
    return cv2.resize(chip, (INPUT_SIDE, INPUT_SIDE), interpolation=cv2.INTER_AREA)


def _cropped_tightly(chip: Grey, rng: Generator) -> Grey:
    top, bottom, left, right = rng.integers(1, (26, 14, 22, 22)).tolist()
    return cv2.copyMakeBorder(chip[top:-bottom, left:-right], top, bottom, left, right, cv2.BORDER_REPLICATE)


def covered_shares(cover: Array, landmarks: Points) -> Array:
    """How much of the more hidden eye, of the nose and of the mouth lies under `cover`."""
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 5)] * 2), axis=-1).reshape(-1, 2)
    points = transform(face_frame(landmarks), REGIONS[:, None, :2] + REGIONS[:, None, 2:] * grid)
    x, y = np.clip(np.round(points).astype(int), 0, np.array(cover.shape[::-1]) - 1).transpose(2, 0, 1)
    left, right, nose, mouth = cover[y, x].mean(axis=1)
    return np.array([max(left, right), nose, mouth])


def _forget(labels: Labels, *names: str) -> None:
    for name in names:
        labels.pop(name, None)


def _covered(chip: Grey, landmarks: Points, labels: Labels, rng: Generator) -> Grey:
    chip, cover = OCCLUDERS[rng.integers(len(OCCLUDERS))](chip, landmarks, rng)
    _forget(labels, *EXPRESSIONS, *ANGLES, *ATTRIBUTES, *EYES_OPEN, "smiling", "mouth_open", "dark_lenses")
    for name, share in zip(COVERED, covered_shares(cover, landmarks), strict=True):
        if share > 0.5:
            labels[name] = 1
        elif share > 0.1:
            _forget(labels, name)
    return chip


def _with_glasses(chip: Grey, landmarks: Points, labels: Labels, rng: Generator) -> Grey:
    kind = (occluders.clear_glasses, occluders.sunglasses, occluders.glare)[rng.integers(3)]
    labels |= {
        "glasses": 1,
        "dark_lenses": float(kind is occluders.sunglasses),
        "glare": float(kind is occluders.glare),
    }
    if kind is not occluders.clear_glasses:
        _forget(labels, *EXPRESSIONS, *EYES_OPEN, "eyes_covered")
    if kind is occluders.sunglasses:
        labels["eyes_covered"] = 1
    return kind(chip, landmarks, rng)[0]
