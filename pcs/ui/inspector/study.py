"""One run under study: its limits as moved so far, its labels and marks, and the analyst's choices."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pcs.arrays import Array
from pcs.audit import gallery, overview, truth, whatif
from pcs.audit.labels import Labels
from pcs.audit.marks import Marks
from pcs.audit.run import Run, bounds
from pcs.ui.inspector.choices import Choices

MOST_TRUTH_VALUES = 8


@dataclass
class Study:
    base: Run  # under the chosen profile
    marks: Marks
    labels: Labels | None = None
    other: Run | None = None  # to compare with
    choices: Choices = field(default_factory=Choices)
    likeness: pd.Series = field(default_factory=pd.Series)  # to the frame `choices.like`, best first

    def __post_init__(self) -> None:
        self.run = self.base  # with the limits as they are moved
        self.looks: dict[int, Array | None] = {}
        self.recorded = self.base.profile
        self.traits = gallery.traits(self.base)
        self.choose(gate=next(iter(overview.failures(self.base).index), "face"))
        self._whole_truth: pd.Series | None = None

    def choose(self, **changes: object) -> None:
        choices = self.choices.changed(**changes)
        sort = "" if choices.sort == "any" else choices.sort
        for gate in filter(None, (choices.gate, choices.about, sort, *choices.refused_by)):
            self.run.values(gate)  # refuses an unknown one
        self.choices = choices

    @property
    def moved(self) -> list[str]:
        return [key for key, rule in self.run.rules.items() if rule != self.base.rules[key]]

    def move(self, gate: str, side: str, value: float | None) -> None:
        """Set the "low" or "high" limit, which stops at the other one."""
        self.run.values(gate)
        limits = self.run.rules[gate].limits
        (low, high), (least, most) = limits or (None, None), bounds(limits)
        if side == "low":
            low = None if value is None else min(value, most)
        else:
            high = None if value is None else max(value, least)
        self.run = self.run.with_limits(**{gate: (low, high)})

    def use_labels(self, labels: Labels) -> None:
        truth.truth_of(self.run, labels=labels)  # refuses a truth column that it cannot read
        self.labels, self._whole_truth = labels, None
        self.choose(tab="truth", truth_from="", group_by="glasses")

    def mark(self, number: int, right: bool | None) -> None:
        self.marks.mark(self.run, number, right, self.choices.about or None)
        self._whole_truth = None

    @property
    def whole_truth(self) -> pd.Series:
        """Kept, as no limit changes it and a slider asks for it often."""
        if self._whole_truth is None:
            self._whole_truth = truth.truth_of(self.run, self.marks, self.labels)
        return self._whole_truth

    @property
    def truth(self) -> pd.Series:
        """About the chosen gate or the whole verdict, from the chosen source. Marks come before labels."""
        about = self.choices.about or None
        if self.labels and self.choices.truth_from:
            column, _, value = self.choices.truth_from.rpartition("=")
            return self.marks.of(self.run, about).fillna(truth.truth_where(self.labels, column, value))
        return truth.truth_of(self.run, self.marks, self.labels, about) if about else self.whole_truth

    @property
    def truth_sources(self) -> list[tuple[str, str]]:
        """The labels' columns with few values, and each of those values."""
        found = []
        for name, column in self.labels.table.items() if self.labels else ():
            if 2 <= len(values := column.dropna().drop_duplicates().sort_values()) <= MOST_TRUTH_VALUES:
                found += [(str(name), value) for value in truth.as_words(values)]
        return found

    @property
    def groupings(self) -> dict[str, pd.Series]:
        return {**self.traits, **(self.labels.table if self.labels else {})}

    def selection(self) -> pd.Index:
        """The gallery's frames, in its order."""
        choices = self.choices
        wearing = {gate: answer == "yes" for gate in gallery.WORN if (answer := getattr(choices, gate))}
        conditions = (choices.verdict or None, choices.refused_by, choices.alone, wearing, self._among())
        numbers = gallery.select(self.run, *conditions, choices.sort or None, choices.order).index
        return numbers if choices.like is None else self.likeness.index[self.likeness.index.isin(numbers)]

    def _among(self) -> Array:
        run, only = self.run, self.choices.only
        among = np.ones(len(run), bool)
        if only == "unmarked":
            among = self.truth.isna().to_numpy()
        elif only in ("false_refusals", "false_accepts"):
            among = np.logical_and(*truth.outcomes(run, self.truth, self.choices.about or None)[only])
        elif only in ("flipped", "differing"):
            flipped = whatif.flips(run, self.base if only == "flipped" or self.other is None else self.other)
            among = run.frames.index.isin(flipped.index)
        elif only == "pictured":
            among = run.frames.file.notna().to_numpy()
        if self.choices.source:
            among = among & (run.frames.visit == self.choices.source).to_numpy()
        if self.choices.member:
            groups = truth.as_groups(self.groupings[self.choices.group_by])
            among = among & (groups == self.choices.member).to_numpy()
        return among
