"""Choosing and ordering frames, and fetching their pictures."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from pcs.arrays import Array, Rgb
from pcs.audit.measuring import content_hash
from pcs.audit.run import Run, bounds
from pcs.clips import is_clip, read_clip
from pcs.errors import UnreadableError
from pcs.gates.registry import gates
from pcs.images import read_picture

WORN = ("glasses", "head_covering")


def select(
    run: Run,
    verdict: Literal["pass", "fail"] | None = None,
    refused_by: str | Sequence[str] = (),
    alone: bool = False,
    wearing: Mapping[str, bool] | None = None,
    among: Array | pd.Series | None = None,
    sort: str | None = None,
    order: Literal["nearest", "lowest", "highest"] = "nearest",
) -> pd.DataFrame:
    """The frames that meet every condition, with their verdicts and the value that they are sorted by.

    `alone` leaves out those that any other gate refused too. `wearing` is like `{"glasses": True}`, and
    `among` has a boolean for each frame. `sort` is a gate, or "any" for nearness to the nearest limit of all.
    """
    refusers = [refused_by] if isinstance(refused_by, str) else refused_by
    chosen = np.ones(len(run), bool) if among is None else np.array(among, bool)
    if verdict:
        chosen &= run.passed == (verdict == "pass")
    for gate in refusers:
        chosen &= ~run.accepts(gate) & run.causes[gate]
    if alone:
        chosen &= np.sum(list(run.causes.values()), axis=0) == max(len(refusers), 1)
    for gate, worn in (wearing or {}).items():
        chosen &= run.values(gate) > 0.5 if worn else run.values(gate) <= 0.5
    numbers = np.flatnonzero(chosen)
    table = run.frames[["file", "frame"]].assign(passed=run.passed)
    if sort:
        nearest = sort == "any" or order == "nearest"
        keys = nearness(run, None if sort == "any" else sort) if nearest else run.values(sort)
        table["nearness" if nearest else "value"] = keys
        sign = -1 if order == "highest" and not nearest else 1
        numbers = numbers[np.argsort(sign * keys[numbers], kind="stable")]
    return table.iloc[numbers]


def nearness(run: Run, gate: str | None = None) -> Array:
    """Each frame's distance from a gate's limit, or any gate's, in standard deviations of the measure."""
    distance = np.full(len(run), np.nan)
    for key in [gate] if gate else run.judged:
        values = run.values(key)
        low, high = bounds(run.rules[key].limits)
        if np.isnan(values).all() or (low == high and not gate):  # every count of one face is on the limit
            continue
        for limit, live in zip((low, high), gates()[key].live_sides, strict=True):
            if live and np.isfinite(limit):
                distance = np.fmin(distance, np.abs(values - limit) / (np.nanstd(values) or 1))
    return distance


def traits(run: Run) -> pd.DataFrame:
    """Groups that need no labels file: what is worn, and the folder if there are several."""
    table = pd.DataFrame(index=run.frames.index)
    for gate in WORN:
        values = pd.Series(run.values(gate))
        table[gate] = (values > 0.5).map({True: "worn", False: "not worn"}).where(values.notna())
    if run.events.empty:
        folders = {file: Path(file).parent.name for file in run.frames.file.dropna().unique()}
        if len(set(folders.values())) > 1:
            table["folder"] = run.frames.file.map(folders)
    return table


def picture_path(run: Run, number: int) -> Path:
    file = run.frames.file.iloc[number]
    if not isinstance(file, str):
        raise UnreadableError("Only this frame's numbers were recorded.")
    if run.folder is None:
        raise UnreadableError(
            "A dropped run shows its numbers only. Open it with pcs inspect to see pictures."
        )
    if not (run.folder / file).is_file():
        raise UnreadableError("The picture is no longer where it was measured.")
    return run.folder / file


def picture(run: Run, number: int) -> Rgb:
    """Raises `UnreadableError` if it was not kept, or is not the one that was measured."""
    path, row = picture_path(run, number), run.frames.iloc[number]
    if is_clip(path):
        with closing(read_clip(path, int(row.frame))) as frames:  # type: ignore[type-var]
            return next(frames).rgb
    if isinstance(row.sha256, str) and content_hash(path) != row.sha256:
        raise UnreadableError("The file has changed since it was measured. Check it again.")
    return read_picture(path)
