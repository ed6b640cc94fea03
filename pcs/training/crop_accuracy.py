"""How well the crop finds the eyes and the chin of the London Set, and whether its exports hold up."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pcs.arrays import Points
from pcs.geometry import transform
from pcs.images import read_picture
from pcs.photo.documents import documents
from pcs.photo.head import CHIN_SHARE, PUPILS_ABOVE_CORNERS, find_head
from pcs.photo.photo import check_export, make_photo
from pcs.vision.scene import Scene

PUPILS, CHIN, TOP_OF_HEAD = slice(0, 2), 129, 151  # among the set's 189 marked points
SHORT_HAIRED = ("037", "061", "082", "121", "137", "140", "142")  # training people, model-labelled


class Portrait(NamedTuple):
    subject: str
    held_out: bool
    scene: Scene
    marked: Points


def crop_accuracy(data: Path) -> dict[str, dict[str, Any]]:
    """Figures for "all" people and for those "held_out" of the fit, each by their worst document."""
    rows = [_measure(portrait) for portrait in _portraits(data)]
    return {"all": _summary(rows), "held_out": _summary([row for row in rows if row["held_out"]])}


def fit_constants(data: Path) -> dict[str, float]:
    """The fitted constants of `pcs.photo.head`, from the training people."""
    pupils, chins, skulls = [], [], []
    for portrait in _portraits(data):
        if portrait.held_out or portrait.scene.face is None:
            continue
        head = find_head(portrait.scene.rgb, portrait.scene.face.landmarks)
        marked = transform(head.to_upright, portrait.marked)[:, 1]
        pupils.append(PUPILS_ABOVE_CORNERS - marked[PUPILS].mean() / head.eye_distance)
        chins.append(CHIN_SHARE * marked[CHIN] / head.chin)
        if portrait.subject in SHORT_HAIRED:
            skulls.append(-marked[TOP_OF_HEAD] / (head.eye_distance + head.chin))
    fitted = {"PUPILS_ABOVE_CORNERS": pupils, "CHIN_SHARE": chins, "SKULL_SHARE": skulls}
    return {name: round(float(np.mean(values)), 3) for name, values in fitted.items()}


def _portraits(data: Path) -> Iterator[Portrait]:
    folder = data / "london"
    for row in csv.DictReader((folder / "labels.csv").read_text(encoding="utf-8-sig").splitlines()):
        if row["label"] == "neutral":
            marked = np.loadtxt(folder / row["tem"], skiprows=1, max_rows=189) * float(row["tem_scale"])
            scene = Scene(read_picture(folder / row["file"]))
            yield Portrait(row["subject"], row["split"] != "train", scene, marked)


def _measure(portrait: Portrait) -> dict[str, Any]:
    errors, failures, off_picture = [], [], []
    for key, document in documents().items():
        photo = make_photo(portrait.scene, document)
        layout, marked = photo.crop.layout, transform(photo.crop.to_mm, portrait.marked)[:, 1]
        errors.append((marked[PUPILS].mean() - layout.eyes, marked[CHIN] - layout.chin))
        if broken := check_export(photo.jpeg, document):
            failures.append(f"{portrait.subject} {key}: {' '.join(problem.text for problem in broken)}")
        off_picture += [key for problem in photo.problems if problem.code == "off-picture"]
    eyes, chin = np.abs(errors).max(axis=0).tolist()
    return {
        "held_out": portrait.held_out,
        "eye_line": eyes,
        "chin": chin,
        "exports": len(errors),
        "failures": failures,
        "off_picture": off_picture,
    }


def _summary(rows: list[dict[str, Any]]) -> dict[str, Any]:
    figures: dict[str, Any] = {"people": len(rows)}
    figures["within_1_mm"] = sum(max(row["eye_line"], row["chin"]) <= 1 for row in rows)
    for line in ("eye_line", "chin"):
        errors = [row[line] for row in rows]
        figures[f"{line}_median_mm"] = round(float(np.median(errors)), 2)
        figures[f"{line}_worst_mm"] = round(max(errors), 2)
    off_picture = [key for row in rows for key in row["off_picture"]]
    failures = [failure for row in rows for failure in row["failures"]]
    figures["exports"] = sum(row["exports"] for row in rows)
    figures["exports_passing"] = figures["exports"] - len(failures)
    figures["failures"] = failures
    figures["off_picture"] = {key: off_picture.count(key) for key in sorted(set(off_picture))}
    return figures
