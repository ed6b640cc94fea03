"""Lesson 6: a smile gate for a party booth."""

from typing import Any

import numpy as np

from pcs.gates.check import check
from pcs.gates.gate import Gate, Unassessed
from pcs.gates.profile import Profile
from pcs.gates.registry import gates
from pcs.lessons.data import portrait
from pcs.lessons.exercise import Wrong, ask, exercise, expect, numbers
from pcs.samples import PEOPLE, sample
from pcs.vision.scene import Scene


def _scene(name: str, rows: int | None = None) -> Scene:
    scene = Scene(portrait(name).rgb[:rows])
    scene.landmarks = portrait(name).landmarks
    return scene


def _measures_width(answer: Any) -> None:
    for name in ("person-1-neutral", "person-3-smiling"):
        face = portrait(name)
        width = np.linalg.norm(face.landmarks[48] - face.landmarks[54])
        expect(
            numbers(ask(answer, _scene(name))),
            width / face.eye_distance,
            f"the sample {name}",
            (
                width,
                "That is in pixels, so it grows as the visitor comes closer. Divide by the eye distance.",
            ),
            (face.eye_distance / width, "The ratio is upside down."),
            hint="Take the distance between points 48 and 54, over `scene.face.eye_distance`.",
        )


@exercise
def mouth_width(answer: Any) -> str:
    _measures_width(answer)
    return "The next cell shows what it gives for six people."


@exercise
def careful_mouth_width(answer: Any) -> str:
    _measures_width(answer)
    nose = round(portrait("person-1-smiling").landmarks[33, 1])
    try:
        value = ask(answer, _scene("person-1-smiling", rows=nose))
    except Wrong as stopped:
        if not isinstance(stopped.__cause__, Unassessed):
            raise
        if not str(stopped.__cause__):
            raise Wrong("Give `Unassessed` a reason: it is shown to the visitor.") from None
        return "A gate that cannot see says so, and that never counts as a pass."
    raise Wrong(f"For a picture that ends at the nose you answer `{value}`. Raise `Unassessed` instead.")


@exercise
def smile_gate(answer: Any) -> str:
    if not isinstance(answer, Gate):
        raise Wrong(f"The answer should be a `pcs.Gate`, but yours is a `{type(answer).__name__}`.")
    if answer.key != "smile":
        raise Wrong('Give it the key `"smile"`, which the next exercise uses.')
    if not isinstance(answer.limits, tuple | list) or len(answer.limits) != 2:
        raise Wrong("The limits are a pair, `(low, high)`. `None` leaves a side open.")
    low, high = answer.limits
    for name in (f"{person}-{look}" for person in PEOPLE for look in ("neutral", "smiling")):
        value = float(numbers(ask(answer.measure, _scene(name))))
        passes = (low is None or value >= low) and (high is None or value <= high)
        if passes != name.endswith("smiling"):
            raise Wrong(f"{name} measures {value:.3f}, and {'passes' if passes else 'fails'}. Move a limit.")
    if not answer.too_low:
        raise Wrong("A visitor who fails is told nothing. Say what to do in `too_low`.")
    if answer.mender != "visitor":
        raise Wrong('The station waits only for gates whose `mender` is `"visitor"`.')
    return "It fits these six people. Lesson 5 says how little that proves."


@exercise
def party_profile(answer: Any) -> str:
    if not isinstance(answer, Profile):
        raise Wrong(f"The answer should be a profile, but yours is a `{type(answer).__name__}`.")
    if "smile" not in gates():
        raise Wrong("There is no `smile` gate yet. Solve exercise 3, and run the cell that registers it.")
    if failed := check(sample("smiling"), answer).failed:
        raise Wrong(f"The smiling sample still fails `{'`, `'.join(failed)}`. `None` leaves a gate unjudged.")
    if "smile" not in check(sample("neutral"), answer).failed:
        raise Wrong("The neutral sample passes `smile`. The booth should wait for one.")
    if "eyes" not in check(sample("eyes-shut"), answer).failed:
        raise Wrong("Shut eyes now pass. Switch off only the gates that a smile breaks.")
    return "Run the last cell, and smile."
