"""The range faces lab."""

import os
from functools import cache, partial
from html import escape
from pathlib import Path

import ipywidgets as widgets

from pcs.labs.people import Source
from pcs.labs.range_faces.calibrate import to_mesh
from pcs.labs.range_faces.gallery import load_gallery, scan_files
from pcs.labs.range_faces.scans import read_scan
from pcs.ui.labs.page import LabPage, Notice, button, card, columns, row, table_html, tabs
from pcs.ui.labs.range_faces.explore import Explorer, Subject, scan_subject

SUMMARY = (
    "A depth camera sees shape instead of colour. Curvature and the Vectorface (Ganguly, Bhattacharjee and "
    "Nasipuri) describe that shape, and can tell people apart."
)
LISTED_SCANS = 300


class RangeFacesLab(LabPage):
    def __init__(self, folder: Source = None) -> None:
        """`folder` has one sub-folder of scans per person. Visitors reach this page, so it takes no path."""
        self._folder = folder or os.environ.get("PCS_SCAN_FOLDER") or None
        self.explorer, self.notice = Explorer(), Notice()
        self.summary, self.results = widgets.HTML(), columns()
        scans = (
            "the operator's scans"
            if self._folder
            else "synthetic people, who show the methods but cannot rank them"
        )
        recognition = card(
            "Who is it?",
            f"Singular values of two curvature maps go into a small network. This runs on {scans}.",
            *(row(button("Run the experiment", self.run, True)), self.notice, self.summary, self.results),
        )
        super().__init__(
            "Range faces", SUMMARY, tabs({"Surfaces": self.explorer, "Recognition": recognition})
        )
        if self._folder:
            with self.explorer.notice.working():
                root = Path(self._folder).expanduser()
                paths = [path for _, path in scan_files(root)[:LISTED_SCANS]]
                self.explorer.offer(
                    {path.relative_to(root).as_posix(): partial(_opened, path) for path in paths}
                )

    def run(self) -> None:
        from pcs.labs.range_faces import experiment

        with self.notice.working("Registering the scans and training the networks…"):
            figures = experiment.figures_of(load_gallery(self._folder))
            self.summary.value = f"<p>{escape(experiment.summary(figures))}</p>"
            self.results.children = [
                widgets.HTML(f"<h3>{escape(title)}</h3>{table_html(rows)}")
                for title, rows in experiment.tables(figures).items()
            ]


@cache
def _opened(path: Path) -> Subject:
    return scan_subject(to_mesh(read_scan(path)))
