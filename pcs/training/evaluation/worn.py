"""Open mouths, glasses and hats on CelebA."""

from collections.abc import Iterator
from pathlib import Path

from pcs.gates.features import mouth_logit
from pcs.gates.gate import face_of
from pcs.training import datasets
from pcs.training.evaluation.score import Score, eer, scenes
from pcs.vision.landmarks import mouth_ratio


def scores(data: Path) -> Iterator[Score]:
    held_out = [
        (row, face_of(scene))
        for row, scene in scenes(datasets.load(data, "celeba").where("split != 'train'"))
    ]
    test = [(row, face) for row, face in held_out if row.split == "test"]
    is_open = [row.Mouth_Slightly_Open for row, _ in test]
    yield eer("Mouth on CelebA", [mouth_logit(face) for _, face in test], is_open, at_most=7.5)
    yield eer(
        "The same by the landmark ratio alone", [mouth_ratio(face.landmarks) for _, face in test], is_open
    )
    # Too few are worn in the test split alone, and nothing about them was chosen on val.
    for name, flag, column, target in (
        ("Glasses", "glasses", "Eyeglasses", 2),
        ("Hats", "hat", "Wearing_Hat", 5),
    ):
        worn = [getattr(row, column) for row, _ in held_out]
        yield eer(
            f"{name} on CelebA", [face.reading.logit(flag) for _, face in held_out], worn, at_most=target
        )
