"""Lesson 4: patches, attention and fine-tuning, in torch."""

from typing import Any

import numpy as np
import torch

from pcs.lessons.exercise import Wrong, ask, exercise, expect, numbers
from pcs.metrics import softmax
from pcs.training.network import build
from pcs.vision.vit import GRID, INPUT_SIDE, PATCH_SIDE


def _pixels() -> torch.Tensor:
    return torch.tensor(np.random.default_rng(0).uniform(1, 2, (INPUT_SIDE, INPUT_SIDE)))


@exercise
def to_patches(answer: Any) -> str:
    shape = (GRID**2, PATCH_SIDE**2)
    blocks = _pixels().numpy().reshape(GRID, PATCH_SIDE, GRID, PATCH_SIDE)
    expect(
        numbers(ask(answer, _pixels()), shape, "a tensor of 49 × 256"),
        blocks.transpose(0, 2, 1, 3).reshape(shape),
        "a random picture",
        (
            blocks.reshape(shape),
            "A plain reshape cuts strips. Bring the two axes of the grid together first.",
        ),
        (blocks.transpose(2, 0, 1, 3).reshape(shape), "The patches run down the columns; go along the rows."),
        (blocks.transpose(0, 2, 3, 1).reshape(shape), "Each patch is transposed."),
        hint="Reshape to 7 × 16 × 7 × 16, and see which two axes say where a patch is.",
    )
    return "Multiply this by one matrix, and you have the ViT's first layer."


@exercise
def attend(answer: Any) -> str:
    queries, keys, values = np.random.default_rng(0).normal(size=(3, 5, 16))
    scores = queries @ keys.T
    result = ask(answer, *(torch.tensor(each) for each in (queries, keys, values)))
    expect(
        numbers(result, values.shape, "one new vector for each token, tokens × size"),
        softmax(scores / 4) @ values,
        "five tokens of size 16",
        (softmax(scores) @ values, "Divide the scores by the square root of the vectors' size."),
        (softmax(scores / 16) @ values, "Divide by the square root of the size, not by the size."),
        (softmax(scores / 5**0.5) @ values, "The size is that of a vector, `queries.shape[-1]`."),
        (softmax(scores.T / 4).T @ values, "Each row must sum to 1: take the softmax with `dim=-1`."),
        (softmax(scores.T / 4) @ values, "Queries and keys are swapped: row i belongs to query i."),
        (scores / 4 @ values, "The softmax is missing."),
    )
    return "The network does this 36 times for each face: three heads in each of twelve layers."


@exercise
def cover_top(answer: Any) -> str:
    def covered(*places: tuple[int, int]) -> Any:
        keep = np.ones((GRID, GRID))
        keep[tuple(np.transpose(places))] = 0
        return _pixels().numpy() * np.kron(keep, np.ones((PATCH_SIDE, PATCH_SIDE)))

    heat = np.full((GRID, GRID), 0.5)
    heat[1, 4], heat[5, 2], heat[3, 6], heat[0, 0], heat[6, 6] = 0.9, 0.8, 0.7, 0.1, 0.2
    pixels = _pixels()
    expect(
        numbers(ask(answer, pixels, heat, 2), tuple(pixels.shape), "a tensor of 112 × 112"),
        covered((1, 4), (5, 2)),
        "a count of 2",
        (covered((4, 1), (2, 5)), "Rows and columns are swapped: `heat[row, column]`."),
        (covered((0, 0), (6, 6)), "Those are the least attended. `argsort` puts the smallest first."),
        hint="Patch (row, column) starts at pixel (16 × row, 16 × column).",
    )
    if not torch.equal(pixels, _pixels()):
        raise Wrong(
            "The picture is right, but you changed the caller's tensor too. Work on `pixels.clone()`."
        )
    expect(
        numbers(ask(answer, pixels, heat, 0), tuple(pixels.shape), "a tensor of 112 × 112"),
        _pixels().numpy(),
        "a count of 0",
        hint="`order[-0:]` is the whole of `order`.",
    )
    return "The next cell uses it to test whether attention means anything."


@exercise
def freeze(answer: Any) -> str:
    model = build()
    # The second call must also thaw what the first one froze.
    for count in (0, 2):
        ask(answer, model, count)
        learning = ("head.", "norm.", *(f"blocks.{len(model.blocks) - 1 - back}." for back in range(count)))
        for name, parameter in model.named_parameters():
            if parameter.requires_grad != name.startswith(learning):
                state = "still learns" if parameter.requires_grad else "is frozen"
                advice = " Note that `blocks[-0:]` is all of them." * (not count and "blocks" in name)
                raise Wrong(f"With a count of {count}, `{name}` {state}.{advice}")
    return "Frozen layers need no gradients and no optimiser state, so training is faster and smaller."
