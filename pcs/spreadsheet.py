"""CSV files that come from a spreadsheet, or that one will open."""

import csv
import io
import re
from collections.abc import Callable
from typing import Any

from pcs.errors import PcsError

HEADINGS_WITHIN = 30  # rows

Rows = dict[int, dict[str, str]]  # by line number, each cell under its heading

# At a cell's start, or after a semicolon, where a spreadsheet in many locales splits it.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+@-])")


def as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula; after an apostrophe it stays text."""
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell


def read_rows(content: bytes, name: str, are_headings: Callable[[list[str]], bool], wanted: str) -> Rows:
    """The rows under the first that `are_headings`, which come in lower case with underscores."""
    from charset_normalizer import from_bytes

    text = str(from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best() or "")
    try:
        for delimiter in ",;\t|":
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
            for _, cells in zip(range(HEADINGS_WITHIN), reader, strict=False):
                headings = [re.sub(r"[\s-]+", "_", cell.strip().casefold()) for cell in cells]
                if are_headings(headings):
                    return _body(
                        name, headings, [(reader.line_num, row) for row in reader if "".join(row).strip()]
                    )
    except csv.Error as error:
        raise PcsError(f"{name} is not a CSV table: {error}.") from error
    raise PcsError(f"{name} needs a row of headings with {wanted}. Save it as CSV.")


def _body(name: str, headings: list[str], lines: list[tuple[int, list[str]]]) -> Rows:
    if repeated := [each for each in headings if each and headings.count(each) > 1]:
        raise PcsError(f"{name} has two columns named {repeated[0]!r}. Rename one.")
    if not lines:
        raise PcsError(f"{name} has headings, but no rows.")
    rows = {}
    for line, cells in lines:
        if "".join(cells[len(headings) :]).strip():
            raise PcsError(f"{name} has more cells than headings in line {line}.")
        padded = zip(headings, cells + [""] * len(headings), strict=False)
        rows[line] = {heading: cell.strip() for heading, cell in padded if heading}
    return rows
