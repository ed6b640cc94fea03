"""What another limit, profile or run would change."""

import numpy as np
import pandas as pd

from pcs.audit.run import Run, bounds
from pcs.gates.gate import Limits
from pcs.gates.measure import DECIMALS
from pcs.gates.report import describe_limits

BINS = 60


def histogram(run: Run, gate: str, bins: int = BINS, covering: Limits | None = None) -> pd.DataFrame:
    """A gate's values. `decides` counts the frames that every other gate accepts.

    The bins reach its limits and any that it is `covering`. Outliers are counted in the first and last.
    """
    values = run.values(gate)
    known = ~np.isnan(values)
    reach = [limit for limit in (*bounds(run.rules[gate].limits), *bounds(covering)) if np.isfinite(limit)]
    reach += list(np.quantile(values[known], [0.005, 0.995], method="nearest")) if known.any() else []
    low, high = min(reach, default=0), max(reach, default=1)
    pad = 0.04 * (high - low) or 0.5
    step = limit_step(high - low + 2 * pad)
    edges = np.linspace(np.floor((low - pad) / step) * step, np.ceil((high + pad) / step) * step, bins + 1)
    values = np.clip(values, edges[0], edges[-1])
    frames, decides = (
        np.histogram(values[each], edges)[0] for each in (known, known & run.others_accept(gate))
    )
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "frames": frames, "decides": decides})


def limit_step(span: float) -> float:
    """A round step that crosses `span` in a hundred to a thousand moves."""
    return 10.0 ** max(np.floor(np.log10(span)) - 2, -DECIMALS)


def flips(before: Run, after: Run) -> pd.DataFrame:
    """The frames of `before` with the other verdict in `after`. Two runs' frames are matched by content."""
    if before.frames is after.frames:
        later, shared = after.passed, np.ones(len(before), bool)
    else:
        found = pd.Series(after.passed, after.frames.id).groupby(level=0).first().reindex(before.frames.id)
        later, shared = found.eq(True).to_numpy(), found.notna().to_numpy()
    numbers = np.flatnonzero(shared & (later != before.passed))
    return before.frames.iloc[numbers][["file", "frame"]].assign(now=np.where(later[numbers], "pass", "fail"))


def compare(one: Run, other: Run) -> pd.DataFrame:
    """The share of frames refused, in all and by each gate, in two runs or under two profiles."""
    keys = [key for key in one.rules if key in one.judged or key in other.judged]
    table = pd.DataFrame(index=pd.Index(["verdict", *keys], name="gate"))
    for side, run in (("a", one), ("b", other)):
        table[f"limits_{side}"] = ["", *(describe_limits(run.rules[key].limits) for key in keys)]
        counts = [(~run.passed).sum(), *(run.causes[key].sum() for key in keys)]
        table[f"refused_{side}"] = np.array(counts) / max(len(run), 1)
    return table.assign(change=table.refused_b - table.refused_a)
