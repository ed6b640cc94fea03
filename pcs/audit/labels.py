"""A labels file, as a spreadsheet saves it, matched to a run's frames."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from pcs.audit.run import Run
from pcs.errors import PcsError
from pcs.spreadsheet import read_rows

MAX_BYTES = 100_000_000
FILE_COLUMNS = ["file", "filename", "file_name", "path", "filepath", "file_path", "image", "image_id"]
FILE_COLUMNS += ["picture", "photo", "visit", "name"]
MISSING = r"|-|n/?a|null|nan|-?inf(?:inity)?|#n/a|#.*[!?]"  # the last two are a spreadsheet's errors


@dataclass(frozen=True)
class Labels:
    table: pd.DataFrame  # a row per frame of the run; names and text in lower case
    unmatched: pd.DataFrame  # the rows that were not used: line, file, cause


def read_labels(source: str | PathLike[str] | bytes, run: Run) -> Labels:
    """Rows name a `file`, by its path's end, or a station's `visit`; with a `frame`, only that one."""
    rows = _read_rows(source if isinstance(source, bytes) else _read_bytes(Path(source)))
    subject = next(name for name in FILE_COLUMNS if name in rows)
    owners = run.frames.visit if subject == "visit" else run.frames.file
    positions = owners.groupby(owners).indices
    finder = _Finder([*positions, *run.unreadable.file])
    # If no row matches with its folder, the pictures have been moved, and their names alone must do.
    moved = not any(map(finder.find, rows[subject]))
    numbers = run.frames.frame.to_numpy(float, na_value=np.nan)
    wanted = (
        pd.to_numeric(rows["frame"], errors="coerce") if "frame" in rows else pd.Series(np.nan, rows.index)
    )
    given = rows["frame"] != "" if "frame" in rows else wanted.notna()
    values = rows.drop(columns=[subject, "frame"], errors="ignore").apply(_typed)
    contents = pd.util.hash_pandas_object(values, index=False) if len(values.columns) else wanted.isna()

    source_line, seen, unmatched = np.full(len(run), -1), {}, []  # type: ignore[var-annotated]
    nowhere = np.empty(0, int)
    # A row for one frame overrides a row for its whole clip.
    each_row = zip(given, rows.index, rows[subject], wanted, contents, strict=True)
    for one_frame, line, name, frame, content in sorted(each_row):
        found = finder.find(re.split(r"[\\/]", name)[-1] if moved else name)
        places = positions.get(found[0], nowhere) if len(found) == 1 else nowhere
        if one_frame and len(places) and not np.isnan(numbers[places[0]]):
            places = _frame_place(numbers, places, frame)
        if len(places):
            first_line, first_content = seen.setdefault((places[0], len(places)), (line, content))
            source_line[places] = first_line if first_content == content else -1
            if first_content != content:
                seen[places[0], len(places)] = first_line, None
                unmatched.append((line, name, f"It contradicts line {first_line}, so neither is used."))
        else:
            unmatched.append((line, name, _cause(found, positions)))
    table = values.reindex(source_line).set_axis(run.frames.index)
    return Labels(table, pd.DataFrame(sorted(unmatched), columns=["line", "file", "cause"]))


def _frame_place(numbers: np.ndarray, places: np.ndarray, frame: float) -> np.ndarray:
    if frame.is_integer() and 0 <= frame < len(places) and numbers[places[int(frame)]] == frame:
        return places[int(frame) : int(frame) + 1]  # where it is unless frames are missing
    return places[numbers[places] == frame]


def _cause(found: list[str], positions: dict) -> str:
    if len(found) > 1:
        return f"{len(found)} pictures have this name. Add its folder."
    if not found:
        return "No picture has this name."
    return "It has no such frame." if found[0] in positions else "That file was unreadable."


class _Finder:
    """Finds files by the end of their path, in any letter case, with or without the suffix."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_end: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._whole: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for file in dict.fromkeys(files):
            *folders, name = parts = _parts(file) or ("",)
            self._whole[parts].append(file)
            for last in {name, name.rpartition(".")[0] or name}:
                for start in range(len(parts)):
                    self._by_end[*folders[start:], last].append(file)

    def find(self, name: str) -> list[str]:
        parts = _parts(name) if _parts(name) in self._by_end else _parts(name.removeprefix("'"))
        found = self._whole.get(parts) or self._by_end.get(parts, [])
        # The labels' folders may be longer than the run's, or another machine's.
        for start in range(1, len(parts)):
            ends = self._by_end.get(parts[start:], []) if start < len(parts) - 1 else []
            found = found or self._whole.get(parts[start:], []) or ends
        exact = [file for file in found if file.endswith(name)]
        return exact if len(exact) == 1 else found


def _parts(path: str) -> tuple[str, ...]:
    folded = unicodedata.normalize("NFC", path).casefold()
    return tuple(part for part in re.split(r"[\\/]", folded) if part not in ("", "."))


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PcsError(f"Cannot read {path}: {error.strerror}.") from error


def _read_rows(content: bytes) -> pd.DataFrame:
    """Text cells, by line number, under the first row that names a file column and another."""
    if len(content) > MAX_BYTES:
        raise PcsError(f"A labels file may have {MAX_BYTES // 10**6} MB.")
    rows = read_rows(
        content,
        "The labels file",
        lambda headings: any(each in FILE_COLUMNS for each in headings) and sum(map(bool, headings)) > 1,
        wanted='"file" and at least one more',
    )
    return pd.DataFrame(list(rows.values()), list(rows), dtype=object)


def _typed(cells: pd.Series) -> pd.Series:
    """Numbers if all are, else text in lower case. A point or comma is the decimal one if it can be."""
    text = cells.str.normalize("NFKC").str.casefold()
    text = text.where(~text.str.fullmatch(MISSING), None)
    for thousands, decimal in ((" ", r"\."), (r"[. ']", ","), ("[,']", r"\.")):
        digits = text.str.replace(rf"(?<=\d){thousands}(?=\d{{3}}(?!\d))", "", regex=True)
        numbers = pd.to_numeric(digits.str.replace(decimal, ".", regex=True), errors="coerce").astype(float)
        if numbers.count() == text.count():
            return numbers
    return text
