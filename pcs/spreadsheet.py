"""Users' text in a CSV file that a spreadsheet will open."""

import re
from typing import Any

# At a cell's start, or after a semicolon, where a spreadsheet in many locales splits it.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+@-])")


def as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula; after an apostrophe it stays text."""
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell
