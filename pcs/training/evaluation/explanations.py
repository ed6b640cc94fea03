"""Whether the ViT's explanations can be trusted: that they are the model's own, and that they matter."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pcs.arrays import Array
from pcs.errors import require_extra
from pcs.metrics import sigmoid, softmax
from pcs.training import datasets
from pcs.training.evaluation.score import Score
from pcs.vision import attention, vit
from pcs.vision.attention import rollout
from pcs.vision.face import Face

SETS = ("ckplus", "kdef")
COVERED = 6  # patches of the 49
RANDOM_DRAWS = 4
ALL_PATCHES = np.arange(vit.GRID**2)
# From the brows to the chin and cheek to cheek: a harder control, as it never lands on hair or wall.
FACE_PATCHES = ALL_PATCHES.reshape(vit.GRID, vit.GRID)[2:, 1:-1].ravel()


class Agreement(NamedTuple):
    """The int8 ONNX model against timm. Differences are absolute, on a scale of 0 to 1."""

    faces: int
    same_expression: float  # the share of faces given the same most likely expression
    mean_probability: float  # each face's largest difference, over expressions and yes-or-no heads
    worst_probability: float
    mean_attention: float  # the share of a token's attention that goes elsewhere, over all tokens and heads
    worst_rollout: float  # the share of a face's rollout that goes elsewhere


class Covering(NamedTuple):
    """How much of the expressions' probability moves, on average, when `COVERED` patches are covered."""

    faces: int
    people: int
    most_attended: float
    random: float
    random_on_face: float
    # 95% intervals of how much more the most attended patches move it, resampling people.
    lead_over_random: tuple[float, float]
    lead_over_random_on_face: tuple[float, float]


def scores(data: Path) -> Iterator[Score]:
    """On the CK+ and KDEF people outside the training split."""
    inputs, people = unseen_faces(data)
    sample, found = f"{len(inputs)} faces, {len(set(people))} people", agreement(inputs)
    for name, share in (
        ("ONNX and timm give the same expression", found.same_expression),
        ("A face's largest difference in any probability, on average", found.mean_probability),
        ("The same, at worst", found.worst_probability),
        ("A token's attention that goes elsewhere, on average", found.mean_attention),
    ):
        yield Score(name, 100 * share, "%", sample)
    moved = covering(inputs, people)
    name = f"Probability moved by covering the {COVERED} most attended patches"
    yield Score(name, 100 * moved.most_attended, "%", sample)
    for where, share, (low, high) in (
        ("anywhere", moved.random, moved.lead_over_random),
        ("within the face", moved.random_on_face, moved.lead_over_random_on_face),
    ):
        lead = 100 * (moved.most_attended - share)
        yield Score(f"Its lead over random patches {where}", lead, "points", sample, (100 * low, 100 * high))


def unseen_faces(data: Path) -> tuple[list[Array], list[str]]:
    """The network's inputs, and whose face each is."""
    inputs, people = [], []
    for name in SETS:
        for row, picture, landmarks in datasets.load(data, name).where("split != 'train'"):
            inputs.append(vit.preprocess(Face(picture, landmarks).grey_chip))
            people.append(f"{name} {row.subject}")
    return inputs, people


def agreement(inputs: Iterable[Array]) -> Agreement:
    require_extra("train", "torch", "timm", "safetensors")
    from pcs.training.network import WithAttention, load_trained

    model, rows = WithAttention(load_trained()), []
    for pixels in inputs:
        ours, exact = vit.read(pixels), vit.read(pixels, network=partial(_run_timm, model))
        rows.append(
            (
                _expressions(ours).argmax() == _expressions(exact).argmax(),
                np.abs(_probabilities(ours) - _probabilities(exact)).max(),
                _moved(ours.attention, exact.attention).mean(),
                _moved(rollout(ours.attention).ravel(), rollout(exact.attention).ravel()),
            )
        )
    same, probability, moved, _ = np.mean(rows, axis=0).tolist()
    _, worst_probability, _, worst_rollout = np.max(rows, axis=0).tolist()
    return Agreement(len(rows), same, probability, worst_probability, moved, worst_rollout)


def covering(inputs: list[Array], people: list[str], seed: int = 0) -> Covering:
    random = np.random.default_rng(seed)
    changes = np.array([_changes(pixels, random) for pixels in inputs])
    _, person = np.unique(people, return_inverse=True)
    count = int(person.max()) + 1
    weights = random.multinomial(count, np.full(count, 1 / count), 2000)[:, person]
    resampled = weights @ changes / weights.sum(axis=1, keepdims=True)
    anywhere, on_face = np.percentile(resampled[:, :1] - resampled[:, 1:], (2.5, 97.5), axis=0).T.tolist()
    attended, chance, chance_on_face = changes.mean(axis=0).tolist()
    return Covering(len(inputs), count, attended, chance, chance_on_face, tuple(anywhere), tuple(on_face))


def _changes(pixels: Array, random: np.random.Generator) -> list[float]:
    whole = vit.read(pixels)

    def change(patches: Array) -> float:
        covered = attention.covering(pixels, patches)
        return float(_moved(_expressions(whole), _expressions(vit.read(covered))))

    by_chance = [
        float(np.mean([change(random.choice(among, COVERED, replace=False)) for _ in range(RANDOM_DRAWS)]))
        for among in (ALL_PATCHES, FACE_PATCHES)
    ]
    return [change(np.argsort(-rollout(whole.attention), axis=None)[:COVERED]), *by_chance]


def _run_timm(model: Any, pixels: Array) -> tuple[Array, Array, Array]:
    import torch

    with torch.no_grad():
        logits, embeddings, maps = model(torch.from_numpy(pixels.copy())[None, None])
    return logits[0].numpy(), embeddings[0].numpy(), maps.numpy()


def _expressions(reading: vit.Reading) -> Array:
    return softmax(reading.logits[: len(vit.EXPRESSIONS)])


def _probabilities(reading: vit.Reading) -> Array:
    return np.append(_expressions(reading), sigmoid([reading.logit(flag) for flag in vit.FLAGS]))


def _moved(shares: Array, others: Array) -> Array:
    """The total variation distance: how much of one distribution must move to make the other."""
    return np.abs(shares - others).sum(axis=-1) / 2
