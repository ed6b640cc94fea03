"""The words that a unit is written in, such as `dog-5-3`, and their parser."""

from collections.abc import Callable
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from pcs.errors import PcsError
from pcs.labs.recognition import descriptors, filters, projections


class Parameter(NamedTuple):
    name: str
    allowed: range | tuple[float, float]  # whole numbers, or any number between two
    optional: bool = False


class Kind(NamedTuple):
    function: Callable[..., Any]
    gives: Literal["picture", "codes", "features", "projection"]
    example: str
    summary: str
    parameters: tuple[Parameter, ...] = ()


class Step(NamedTuple):
    text: str
    kind: Kind
    arguments: tuple[float, ...]


_COUNT = (Parameter("the number of components", range(1, 1001), optional=True),)
_BLURS = tuple(Parameter(f"the {which} kernel size", range(1, 52, 2)) for which in ("first", "second"))
_GABOR = Parameter("the scale", range(1, 8)), Parameter("the orientation", range(1, 9))
_LAGUERRE = Parameter("the size", range(4, 129)), Parameter("n", range(1, 6)), Parameter("k", range(6))
_GRID = Parameter("columns", range(1, 17)), Parameter("rows", range(1, 17)), Parameter("bins", range(2, 257))
_FACTOR = (Parameter("the factor", (0.1, 1.0)),)
_RADIUS = (Parameter("the radius", range(1, 9), optional=True),)
_CELL = (Parameter("the cell size", range(4, 33)),)

KINDS = {
    kind.example.partition("-")[0]: kind
    for kind in (
        Kind(filters.dog, "picture", "dog-5-3", "Difference of Gaussians", _BLURS),
        Kind(filters.contrast, "picture", "contrast", "Tan and Triggs's contrast"),
        Kind(filters.equalize, "picture", "equalize", "Histogram equalisation"),
        Kind(filters.gabor_abs, "picture", "gaborAbs-3-3", "Gabor magnitude", _GABOR),
        Kind(filters.gauss_laguerre_abs, "picture", "gaussLaguerreAbs-16-3-0", "Gauss-Laguerre", _LAGUERRE),
        Kind(filters.scale, "picture", "scale-0.5", "Shrink", _FACTOR),
        Kind(descriptors.oriented_gradients, "codes", "orientedGradients", "Gradient directions"),
        Kind(descriptors.lbp, "codes", "lbp-2", "Local binary patterns, 59 codes", _RADIUS),
        Kind(descriptors.wld, "codes", "wld", "Weber local descriptor, 48 codes"),
        Kind(descriptors.histogram_bins, "features", "histogramBins-10-9-8", "A histogram per cell", _GRID),
        Kind(descriptors.hog, "features", "hog-10", "Histograms of oriented gradients", _CELL),
        Kind(projections.pca, "projection", "pca", "Principal components", _COUNT),
        Kind(projections.whitened_pca, "projection", "zpca", "Whitened principal components", _COUNT),
        Kind(projections.lda, "projection", "lda", "Linear discriminants", _COUNT),
        Kind(projections.ica, "projection", "ica", "Independent components", _COUNT),
    )
}
MAX_STEPS = 12
_SPELLINGS = {name.lower(): name for name in KINDS} | {"equalise": "equalize"}


def parse_steps(text: str) -> list[Step]:
    words = [word for word in "".join(text.split()).split(";") if word]
    if not 0 < len(words) <= MAX_STEPS:
        raise PcsError(
            f"A unit is 1 to {MAX_STEPS} steps between semicolons, such as dog-5-3;scale-0.5;zpca."
        )
    steps = [_parse_step(word) for word in words]
    for before, after in pairwise(steps):
        if before.kind.gives == "projection":
            raise PcsError(f"{before.text} must be the last step, but {after.text} follows it.")
        if before.kind.gives == "features" and after.kind.gives != "projection":
            raise PcsError(f"{after.text} needs a picture, but {before.text} before it gives histograms.")
    return steps


def _parse_step(word: str) -> Step:
    name, *numbers = word.split("-")
    if name.lower() not in _SPELLINGS:
        near = get_close_matches(name.lower(), _SPELLINGS, 1)
        advice = f"Did you mean {_SPELLINGS[near[0]]}?" if near else f"The steps are: {', '.join(KINDS)}."
        raise PcsError(f"There is no step called {name!r}. {advice}")
    kind = KINDS[_SPELLINGS[name.lower()]]
    if not sum(not each.optional for each in kind.parameters) <= len(numbers) <= len(kind.parameters):
        wanted = ", ".join(each.name for each in kind.parameters) or "no numbers"
        raise PcsError(f"{word} is mistyped: {name} takes {wanted}, as in {kind.example}.")
    return Step(
        word, kind, tuple(_number(word, *pair) for pair in zip(numbers, kind.parameters, strict=False))
    )


def _number(word: str, text: str, parameter: Parameter) -> float:
    allowed = parameter.allowed
    try:
        number = int(text) if isinstance(allowed, range) else float(text)
        if number in allowed if isinstance(allowed, range) else allowed[0] <= number <= allowed[1]:
            return number
    except ValueError:
        pass
    sort = "a" if isinstance(allowed, tuple) else "an odd" if allowed.step == 2 else "a whole"
    raise PcsError(
        f"In {word}, {parameter.name} must be {sort} number from {allowed[0]} to {allowed[-1]}, not {text!r}."
    )
