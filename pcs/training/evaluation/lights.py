"""How steady the station's lights are on real clips."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from pcs.clips import read_clip
from pcs.gates.measure import LiveMeasurer
from pcs.gates.profile import load_profile
from pcs.gates.registry import gates
from pcs.station.coach import Coach
from pcs.training.datasets import read_labels
from pcs.training.evaluation.score import Score

SECONDS = 30


def _changes(statuses: Iterable[str]) -> int:
    return sum(one != other for one, other in itertools.pairwise(statuses))


def scores(data: Path) -> Iterator[Score]:
    profile = load_profile()
    for clip in read_labels(data, "videos").itertuples():
        measurer, coach = LiveMeasurer(), Coach()
        verdicts, lights = defaultdict(list), defaultdict(list)
        for frame in itertools.islice(read_clip(data / "videos" / clip.file), SECONDS * clip.fps):
            report = profile.judge(measurer.measure(frame.rgb)[1])
            coach = coach.after(report, 1 / clip.fps)
            for key, result in report.gates.items():
                if result.limits:
                    verdicts[key].append(result.status)
                    lights[key].append(coach.lights[key].status)
        for mender, whose in (("visitor", "the visitor's"), ("setup", "set-up")):
            shown, judged = (
                sum(_changes(statuses) for key, statuses in each.items() if gates()[key].mender == mender)
                for each in (lights, verdicts)
            )
            yield Score(f"{clip.file}: changes of {whose} lights", shown, "", f"{judged} changes of verdict")
