"""Where pcs keeps things."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent


def home() -> Path:
    """`PCS_HOME`: captures, orders, settings and the cache. It may not exist yet."""
    chosen = os.environ.get("PCS_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("pcs", appauthor=False)


def bundled(folder: str) -> Path:
    """`models` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder
