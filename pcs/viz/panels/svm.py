"""The SVM's decision as a vote of remembered eyes, with the nearest of them."""

import numpy as np

from pcs.arrays import Array
from pcs.vision.eyes import Eye, EyeSvm, default_svm
from pcs.viz import charts
from pcs.viz.palette import BLUE, INK, MUTED, ORANGE, RUST, SKY, STATUS, faded
from pcs.viz.panels.hog import cell_layout, choose_eye
from pcs.viz.slide import Area, Slide
from pcs.viz.view import Choices, View

TITLE = "Eyes: open or shut?"
TEXT = (
    "The support vector machine (SVM) remembers the edges of many example eyes, open and shut.",
    "Each example votes for its own kind, and the more it is like your eye, the more its vote counts.",
)
NEAREST = 3
SCALE = (-3, 3)


def draw(slide: Slide, view: View, choices: Choices) -> None:
    choose_eye(slide, choices)
    vote(slide, view.face.eyes[choices.eye], default_svm())
    by_svm = view.profile.rules()["eyes"].measure == "eyes_hog"
    slide.text(
        (1040, 748), f"Both eyes, by {'the SVM alone' if by_svm else 'the SVM and the ViT'}:", 26, MUTED
    )
    charts.gate_verdict(slide, Area(1040, 776, 520, 64), view.results("eyes")[0], "Both eyes are open")


def nearest(similarities: Array, among: Array) -> Array:
    """The numbers of the most similar support vectors `among` those marked."""
    numbers = np.flatnonzero(among)
    return numbers[np.argsort(-similarities[numbers])[:NEAREST]]


def vote(slide: Slide, eye: Eye, svm: EyeSvm) -> None:
    own = Area(40, 530, 250, 250)
    charts.heading(slide, Area(40, 230, 0, 0), "This eye")
    slide.image(Area(40, 230, 250, 250), eye.patch, smooth=False)
    charts.heading(slide, own, "Its edges")
    charts.glyphs(slide, own, cell_layout(eye.features))

    similarities = svm.similarities(eye.features)
    votes = svm.weights * similarities
    sums = []
    for top, kind, among, bright, dark in (
        (230, "open", svm.weights > 0, SKY, BLUE),
        (565, "shut", svm.weights < 0, ORANGE, RUST),
    ):
        slide.text((380, top - 24), f"The nearest of {among.sum()} {kind} examples", 27, dark, bold=True)
        for place, number in enumerate(nearest(similarities, among)):
            area = Area(380 + 210 * place, top, 194, 194)
            charts.glyphs(slide, area, cell_layout(svm.support_vectors[number]), bright)
            alike = f"{charts.percent(similarities[number])} alike"
            slide.text(area.at(0.5, 1.13), alike, 28, align="center", bold=True)
            slide.text(area.at(0.5, 1.3), f"votes {charts.signed(votes[number], 2)}", 25, dark, "center")
        closest = float(similarities[among].max(initial=0))
        slide.lines(charts.curve((298, 655), (372, top + 97)), faded(dark, 0.7), 2 + 14 * closest)
        sums.append((f"All votes for {kind}", float(votes[among].sum()), dark))

    slide.text((1040, 206), "The decision value", 27, bold=True)
    slide.text((1040, 256), "Σ weight × exp(−γ distance²) + bias", 30, MUTED)
    for row, (label, value, colour) in enumerate([*sums, ("Bias", svm.bias, INK)]):
        slide.text((1040, 322 + 50 * row), label, 30, colour)
        slide.text((1560, 322 + 50 * row), charts.signed(value, 2), 34, colour, "right", bold=True)
    slide.lines([(1040, 456), (1560, 456)], INK)
    status = "pass" if eye.decision > 0 else "fail"
    slide.text((1040, 500), "Open" if eye.decision > 0 else "Shut", 44, STATUS[status][0], bold=True)
    slide.text((1560, 500), charts.signed(eye.decision, 2), 58, STATUS[status][0], "right", bold=True)
    charts.gauge(slide, Area(1060, 570, 480, 26), eye.decision, (0, SCALE[1]), SCALE, status)
    slide.text((1040, 680), f"As a probability: {charts.percent(eye.probability)} open", 30)
