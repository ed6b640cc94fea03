"""The expression head on CK+, FER+ and KDEF, and which expressions the gates let through."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pcs.gates.gate import face_of
from pcs.training import datasets
from pcs.training.evaluation.score import Score, eer, passes, rate, scenes
from pcs.vision.scene import Scene
from pcs.vision.vit import EXPRESSIONS


def _guess(scene: Scene) -> str:
    return EXPRESSIONS[int(face_of(scene).reading.logits[: len(EXPRESSIONS)].argmax())]


def scores(data: Path) -> Iterator[Score]:
    ckplus = list(scenes(datasets.load(data, "ckplus").where("split != 'train' and label != 'contempt'")))
    labels = np.array([row.label for row, _ in ckplus])
    right = labels == [_guess(scene) for _, scene in ckplus]
    people = len({row.subject for row, _ in ckplus})
    yield rate(f"CK+, seven classes, {people} people", right, at_least=98.5)
    balanced = 100 * float(np.mean([right[labels == name].mean() for name in set(labels)]))
    yield Score("CK+, balanced accuracy", balanced, "%", str(len(right)), at_least=95)

    fer = datasets.load(data, "fer2013").where(
        f"split == 'PrivateTest' and first_copy == row and ferplus in {EXPRESSIONS}"
    )
    yield rate("FER+ private test", (_guess(scene) == row.ferplus for row, scene in scenes(fer)), at_least=90)

    kdef = list(scenes(datasets.load(data, "kdef").where("split == 'val'")))
    yield rate("KDEF, seven classes", (_guess(scene) == row.label for row, scene in kdef))
    neutral = [face_of(scene).reading.expressions["neutral"] for _, scene in kdef]
    yield eer("Neutral or not, KDEF", neutral, [row.label == "neutral" for row, _ in kdef], at_most=3)

    posed = [
        (row.label, passes(scene))
        for row, scene in kdef + ckplus
        if row.split == "test" or "session" in row._fields
    ]
    yield rate(
        "Smiles let through, KDEF and CK+", (ok for label, ok in posed if label == "happiness"), at_most=4
    )
    grimaces = (ok for label, ok in posed if label not in ("neutral", "happiness"))
    yield rate("Grimaces (the five other expressions) let through", grimaces, at_most=4)
    yield rate(
        "Neutral KDEF faces passing pose, eyes, mouth and expression",
        (passes(scene) for row, scene in kdef if row.label == "neutral"),
    )
