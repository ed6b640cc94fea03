"""One measured figure, with its sample size and target."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pcs.arrays import Array, Points
from pcs.gates.measure import measure
from pcs.gates.profile import load_profile
from pcs.gates.registry import gates
from pcs.metrics import equal_error_rate, wilson_interval
from pcs.vision.scene import Scene

# The checks that the paper makes, as the default profile makes them.
CORE_GATES = ("yaw", "pitch", "roll", "eyes", "mouth", "expression")
RESAMPLES = 300


class Score(NamedTuple):
    name: str
    value: float
    unit: str
    sample: str
    interval: tuple[float, float] | None = None  # 95 %
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return bool(too_low or (self.at_most is not None and self.value > self.at_most))

    def row(self) -> str:
        """As a row of a Markdown table."""
        interval = "{:.1f} to {:.1f}".format(*self.interval) if self.interval else ""
        bounds = (("≥", self.at_least), ("≤", self.at_most))
        target = "".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
        value = f"{self.value:.3g}" if self.value < 99.95 or self.value >= 100 else "99.9"
        cells = (
            self.name,
            f"{value} {self.unit}".strip(),
            interval,
            self.sample,
            target + " **missed**" * self.missed,
        )
        return f"| {' | '.join(cells)} |"


def rate(name: str, hits: Iterable[bool], **target: float) -> Score:
    outcomes = list(hits)
    count, total = int(sum(outcomes)), len(outcomes)
    low, high = wilson_interval(count, total)
    return Score(name, 100 * count / total, "%", f"{count:,} of {total:,}", (100 * low, 100 * high), **target)


def eer(name: str, scores: ArrayLike, is_positive: ArrayLike, **target: float) -> Score:
    """With a bootstrap interval."""
    values, truth = np.asarray(scores, float), np.asarray(is_positive, bool)
    classes, rng = (values[truth], values[~truth]), np.random.default_rng(0)
    again = [equal_error_rate(*(rng.choice(each, len(each)) for each in classes)) for _ in range(RESAMPLES)]
    low, high = 100 * np.percentile(again, (2.5, 97.5))
    sample = f"{truth.sum():,} and {(~truth).sum():,}"
    return Score(f"{name}, EER", 100 * equal_error_rate(*classes), "%", sample, (low, high), **target)


def scenes(faces: Iterable[tuple[Any, Array, Points]]) -> Iterator[tuple[Any, Scene]]:
    """Each labelled face as a scene whose face is already found."""
    for row, picture, landmarks in faces:
        scene = Scene(picture if picture.ndim == 3 else np.dstack([picture] * 3))
        scene.landmarks = landmarks
        yield row, scene


def passes(scene: Scene, keys: Iterable[str] = CORE_GATES) -> bool:
    chosen = [gates()[key] for key in keys]
    report = load_profile().judge(measure(scene, chosen))
    return not any(report.gates[gate.key].blocks for gate in chosen)
