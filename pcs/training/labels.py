"""What each set says about each of the ViT's heads. What a set does not say is left unknown."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pcs.arrays import Array, Grey, Points
from pcs.geometry import warp
from pcs.training import datasets
from pcs.vision.align import CHIP_SIDE, chip_transform, to_grey
from pcs.vision.landmarks import mouth_ratio
from pcs.vision.pose import pose_from_landmarks, tilt_of
from pcs.vision.vit import ANGLES, EXPRESSIONS

# Learnt but not exported, so that the embedding serves the retrieval lab.
ATTRIBUTES = ("Black_Hair", "Wearing_Earrings", "Wearing_Lipstick", "Straight_Hair", "Mustache", "Oval_Face")
COVERED = ("eyes_covered", "nose_covered", "mouth_covered")
EYES_OPEN = ("left_eye_open", "right_eye_open")
LENSES = ("dark_lenses", "glare")

Labels = dict[str, float]


@dataclass
class LabelledFace:
    source: str
    picture: Grey
    landmarks: Points
    # By output name. "smiling" supervises happiness against all other expressions together.
    labels: Labels = field(default_factory=dict)
    share: float = 1  # how often it is drawn, within its set


def _posed(row: Any) -> Labels:
    labels = {name: 0.965 * (name == row.label) + 0.005 for name in EXPRESSIONS}
    return labels | dict.fromkeys((*COVERED, *LENSES, "glasses"), 0.0)


def _plain_mouth(landmarks: Points) -> Labels:
    return {"mouth_open": 1.0} if mouth_ratio(landmarks) > 0.2 else {}


def _fer(row: Any, _picture: Grey, _landmarks: Points) -> Labels | None:
    votes = np.array([getattr(row, f"votes_{name}") for name in EXPRESSIONS], float)
    if votes.sum() < 6 or row.first_copy != row.row:
        return None
    return dict(zip(EXPRESSIONS, votes / votes.sum(), strict=True))


def _ckplus(row: Any, _picture: Grey, landmarks: Points) -> Labels | None:
    return None if row.label == "contempt" else _posed(row) | _plain_mouth(landmarks)


def _kdef(row: Any, _picture: Grey, landmarks: Points) -> Labels:
    # Photographed straight on, which teaches that the shape of a face is not a nod.
    labels = _posed(row) | _plain_mouth(landmarks) | {"hat": 0, "yaw": 0, "pitch": 0}
    if row.label == "neutral":
        labels["mouth_open"] = 0
    return labels if row.label == "disgust" else labels | dict.fromkeys(EYES_OPEN, 1.0)


def eye_darkness(picture: Grey, landmarks: Points) -> float:
    """The brightness of the eye sockets over that of the nose and cheeks."""
    chip = warp(picture, chip_transform(landmarks), (CHIP_SIDE, CHIP_SIDE))
    sockets = np.hstack([chip[84:104, 62:92], chip[84:104, 132:162]])
    return float(np.percentile(sockets, 70) / (np.percentile(chip[120:150, 70:154], 70) + 1))


def _celeba(row: Any, picture: Grey, landmarks: Points) -> Labels:
    labels = {name: float(getattr(row, name)) for name in ATTRIBUTES}
    labels |= {"glasses": row.Eyeglasses, "hat": row.Wearing_Hat, "mouth_open": row.Mouth_Slightly_Open}
    labels |= {"smiling": row.Smiling, "nose_covered": 0, "mouth_covered": 0, "glare": 0}
    labels["yaw"] = pose_from_landmarks(landmarks).yaw
    # CelebA does not tell sunglasses from clear ones; only the plain cases are labelled, by this rule.
    darkness = eye_darkness(picture, landmarks) if row.Eyeglasses else 1
    if darkness < 0.58:
        labels |= {"dark_lenses": 1, "eyes_covered": 1}
    elif darkness > 0.75:
        labels |= {"dark_lenses": 0, "eyes_covered": 0}
        if not row.Narrow_Eyes:  # this attribute takes in shut eyes
            labels |= dict.fromkeys(EYES_OPEN, 1.0)
    return labels


def _cew(row: Any, _picture: Grey, landmarks: Points) -> Labels:
    labels = dict.fromkeys(EYES_OPEN, float(row.label == "open"))
    return labels | dict.fromkeys((*COVERED, *LENSES), 0.0) | _plain_mouth(landmarks)


def _aflw(row: Any, _picture: Grey, landmarks: Points) -> Labels:
    within_chip = np.array([row.yaw, row.pitch, row.roll]) - tilt_of(landmarks)
    return dict(zip(ANGLES, within_chip, strict=True))


# London is in no set here, so that all of its people can test the whole pipeline.
LABELLERS: dict[str, Callable[[Any, Grey, Points], Labels | None]] = {
    "fer2013": _fer,
    "ckplus": _ckplus,
    "kdef": _kdef,
    "celeba": _celeba,
    "cew": _cew,
    "aflw2000": _aflw,
}


def training_faces(data: Path, source: str) -> list[LabelledFace]:
    faces = []
    for row, picture, landmarks in datasets.load(data, source).where("split in ('train', 'Training')"):
        grey = to_grey(picture)
        if (labels := LABELLERS[source](row, grey, landmarks)) is not None:
            faces.append(LabelledFace(source, grey, landmarks, labels, _share(source, labels)))
    return faces


def _share(source: str, labels: Labels) -> float:
    if source == "ckplus" and labels["neutral"] > 0.5:
        return 0.3  # each person's neutral frame repeats about five times
    if source == "kdef" and labels["neutral"] > 0.5:
        return 2
    return 3 if labels.get("hat") or labels.get("glasses") else 1


def shares(faces: list[LabelledFace]) -> Array:
    weights = np.array([face.share for face in faces])
    return weights / weights.sum()
