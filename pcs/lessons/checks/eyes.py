"""Lesson 3: HOG and the SVM, by hand."""

from typing import Any

import numpy as np

from pcs.lessons.exercise import ask, exercise, expect, numbers
from pcs.vision import hog
from pcs.vision.eyes import EyeSvm


@exercise
def sobel_x(answer: Any) -> str:
    ramp = np.tile(np.array([10, 20, 30], np.uint8), (3, 1))
    rough = np.random.default_rng(0).integers(0, 256, (6, 8), np.uint8)
    for patch, case in ((ramp, "three rows of 10, 20, 30"), (rough, "a random 6 × 8 patch of uint8")):
        found = hog.gradients(patch)
        right = found.x[1:-1, 1:-1]
        expect(
            numbers(ask(answer, patch), right.shape, "an array 2 smaller than the patch each way"),
            right,
            case,
            (-right, "The sign is reversed: it is the right neighbour minus the left."),
            (found.y[1:-1, 1:-1], "That is the derivative downwards. x runs along the second axis."),
            (right % 256, "uint8 wraps round below 0 and above 255. Convert to float first."),
            (right * 0.75, "The middle row counts twice: the weights are 1, 2, 1."),
            hint="Convert to float, subtract left from right, and weigh the three rows by 1, 2, 1.",
        )
    return "A difference along x, smoothed along y: that is all a Sobel filter is."


@exercise
def cell_histogram(answer: Any) -> str:
    def found(magnitudes: Any, orientations: Any) -> Any:
        pixels = np.array(magnitudes, float), np.array(orientations, float)
        return numbers(ask(answer, *pixels), (hog.BINS,), "nine numbers")

    bins = np.eye(hog.BINS)
    expect(
        found([5], [80]),
        5 * bins[2],
        "one pixel of magnitude 5 at 80°",
        (bins[2], "A pixel votes with its magnitude, not with 1."),
        hint="Bin k is centred on 40 k degrees.",
    )
    expect(
        found([8], [50]),
        6 * bins[1] + 2 * bins[2],
        "magnitude 8 at 50°",
        (8 * bins[1], "Share the vote between the bins at 40° and 80°."),
        (2 * bins[1] + 6 * bins[2], "The nearer bin gets the larger share."),
    )
    expect(found([8], [350]), 6 * bins[0] + 2 * bins[8], "magnitude 8 at 350°", hint="360° is 0° again.")
    expect(
        found([1, 2, 4], [120, 120, 120]),
        7 * bins[3],
        "magnitudes 1, 2 and 4, all at 120°,",
        hint="Votes add up. `votes[indices] += ...` counts a repeated index once; `np.add.at` does not.",
    )
    return "Sharing the vote is what keeps the features from jumping when an edge turns by a degree."


@exercise
def feature_count(answer: Any) -> str:
    for side, cell in ((24, 4), (24, 8), (64, 8)):
        cells = side // cell
        expect(
            numbers(ask(answer, side, cell)),
            hog.hog(np.zeros((side, side), np.uint8), cell).size,
            f"a {side} × {side} patch and cells of {cell}",
            (cells**2 * hog.BINS, "Blocks overlap, so most cells appear four times."),
            (cells**2 * 4 * hog.BINS, "A row of n cells holds only n − 1 blocks."),
            ((cells - 1) ** 2 * hog.BINS, "Each block holds four cells."),
            hint="Count the blocks, then the numbers in one block.",
        )
    return "That is more numbers than the patch has pixels. HOG does not compress; it re-describes."


@exercise
def decision_value(answer: Any) -> str:
    rng = np.random.default_rng(0)
    vectors, weights, features = rng.random((5, 4)), rng.normal(0, 2, 5), rng.random(4)
    svm = EyeSvm(vectors, weights, bias=0.7, gamma=1.5, slope=1, offset=0)
    right, distances = svm.decision(features), np.linalg.norm(vectors - features, axis=1)
    expect(
        numbers(ask(answer, features, svm)),
        right,
        "a small SVM with five support vectors",
        (right - svm.bias, "Add `svm.bias`."),
        (weights @ np.exp(-svm.gamma * distances) + svm.bias, "The kernel takes the squared distance."),
        (weights @ np.exp(svm.gamma * distances**2) + svm.bias, "The exponent needs its minus sign."),
        (weights @ np.exp(-(distances**2)) + svm.bias, "`svm.gamma` is missing from the exponent."),
        hint="Find one squared distance for each support vector: sum along `axis=1`.",
    )
    return "An RBF SVM is a weighted vote among stored examples, in which near ones count most."
