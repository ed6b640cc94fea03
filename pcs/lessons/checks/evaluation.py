"""Lesson 5: error rates, thresholds and splits."""

from typing import Any

import numpy as np

from pcs.lessons.exercise import Wrong, ask, exercise, expect, numbers

_GOOD, _BAD = np.array([0.9, 0.4, 0.7, 0.6, 0.8]), np.array([0.5, 0.1, 0.65, 0.3])
_SCORES = f"good = {_GOOD.tolist()}, bad = {_BAD.tolist()}"


@exercise
def error_rates(answer: Any) -> str:
    def found(threshold: float) -> Any:
        return numbers(ask(answer, _GOOD, _BAD, threshold), (2,), "a pair: false accepts, then false rejects")

    expect(
        found(0.45),
        (2 / 4, 1 / 5),
        f"{_SCORES} and a threshold of 0.45",
        ((1 / 5, 2 / 4), "The false-accept rate comes first: it is about the bad frames."),
        ((2, 1), "Those are counts. Divide each by the size of its own class."),
        ((2 / 9, 1 / 9), "Divide each by the size of its own class, not by all frames."),
    )
    tie = "A score exactly at the threshold is accepted."
    expect(found(0.5), (2 / 4, 1 / 5), f"{_SCORES} and a threshold of 0.5", hint=tie)
    expect(found(0.6), (1 / 4, 1 / 5), f"{_SCORES} and a threshold of 0.6", hint=tie)
    return "Neither rate depends on how common bad frames are. Accuracy does."


@exercise
def choose_threshold(answer: Any) -> str:
    for allowed, right in ((0.3, 0.6), (0.25, 0.6), (0, 0.7), (0.5, 0.4)):
        expect(
            numbers(ask(answer, _GOOD, _BAD, allowed)),
            right,
            f"{_SCORES} and an allowed rate of {allowed}",
            (0.9, "That is safe, but rejects good frames for nothing. Take the lowest that is safe."),
            (0.65, "At that threshold the bad frame scored 0.65 is still accepted."),
            hint="Try the scores of both classes, lowest first. A rate equal to the allowed one will do.",
        )
    return "Choose it on some people, and report its errors on others."


@exercise
def split_by_person(answer: Any) -> str:
    people = np.random.default_rng(0).permutation(np.repeat(list("ABCDEFGH"), np.arange(2, 10)))

    def tested(seed: int) -> Any:
        mask = numbers(ask(answer, people, 3, seed), people.shape, "one True or False for each frame") > 0
        if both := sorted(set(people[mask]) & set(people[~mask])):
            raise Wrong(f"Person {both[0]} is in both parts. Draw from `np.unique(people)`, not from frames.")
        if (count := len(set(people[mask]))) != 3:
            raise Wrong(f"The test part should hold 3 people, but has {count}. Draw without replacement.")
        return tuple(mask)

    splits = [tested(seed) for seed in range(12)]
    if len(set(splits)) == 1:
        raise Wrong("Every seed gives the same split. Draw with `np.random.default_rng(seed)`.")
    if splits != [tested(seed) for seed in range(12)]:
        raise Wrong("One seed gave two different splits, so nobody could repeat your result. Use `seed`.")
    return "The same goes for anything that frames share: a camera, a room, a day."


@exercise
def people_needed(answer: Any) -> str:
    for limit, right in ((0.1, 35), (0.01, 381)):
        expect(
            numbers(ask(answer, limit)),
            right,
            f"a limit of {limit}",
            (right - 1, "With that many, the interval still ends just above the limit."),
            (1 / limit, "With that many, a system right at the limit makes no error in a third of tests."),
            hint="Count up until `wilson_interval(0, count)[1]` is at most the limit.",
        )
    return "To claim under 1 % takes hundreds of people and not one error. This lesson had six."
