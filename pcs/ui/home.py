"""The home page: a link to every dashboard, described by the notebook's own metadata."""

import json
import os
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from pcs.ui.theme import THEME_CSS

_FIRST = ("station.ipynb", "explorer.ipynb", "inspector.ipynb")
_FOLDERS = {
    ".": "",
    "lessons": "Learn how each step works. The exercises are for JupyterLab.",
    "labs": "Experiments from the research around the system.",
}


@dataclass(frozen=True)
class Dashboard:
    path: Path  # relative to the notebooks' folder
    title: str
    summary: str


def find_dashboards(folder: Path) -> list[Dashboard]:
    """Every notebook below `folder` in the page's order, except the home page and solutions."""
    paths = [path.relative_to(folder) for path in folder.rglob("*.ipynb")]
    return [_describe(folder, path) for path in sorted(filter(_is_listed, paths), key=_position)]


def _is_listed(path: Path) -> bool:
    hidden = any(part.startswith(".") for part in path.parts)
    return not (hidden or "solution" in path.as_posix().lower() or path == Path("home.ipynb"))


def _position(path: Path) -> tuple[int, Path, int, str]:
    def rank(name: str, order: list[str]) -> int:
        return order.index(name) if name in order else len(order)

    return rank(path.parent.as_posix(), [*_FOLDERS]), path.parent, rank(path.name, [*_FIRST]), path.name


def _describe(folder: Path, path: Path) -> Dashboard:
    try:
        about = json.loads((folder / path).read_bytes()).get("metadata", {}).get("pcs", {})
    except ValueError:
        about = {"summary": "This notebook is damaged and cannot be opened."}
    return Dashboard(path, about.get("title", path.stem), about.get("summary", ""))


class Home:
    """Shows itself in a notebook. By default it lists the folder that the notebook is in."""

    def __init__(self, folder: Path | None = None) -> None:
        self.dashboards = find_dashboards(folder or Path.cwd())

    def _repr_html_(self) -> str:
        css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
        by_folder = groupby(self.dashboards, lambda dashboard: dashboard.path.parent.as_posix())
        sections = "".join(_section(folder, list(dashboards)) for folder, dashboards in by_folder)
        return (
            f'<style>{THEME_CSS}{css}</style><div class="pcs-home"><header>'
            "<h1>Photo capturing system</h1>"
            "<p>From a webcam to a printed passport photo, with every step open to inspection. "
            f"Faces stay on the computer that runs it.</p></header>{sections}</div>"
        )


def _section(folder: str, dashboards: list[Dashboard]) -> str:
    cards = "".join(map(_card, dashboards))
    if folder == ".":
        return f'<div class="pcs-home-cards pcs-home-main">{cards}</div>'
    heading = f"<h2>{escape(folder.capitalize())}</h2><p>{_FOLDERS.get(folder, '')}</p>"
    return f'<section>{heading}<div class="pcs-home-cards">{cards}</div></section>'


def _card(dashboard: Dashboard) -> str:
    # JupyterLab opens a relative link as a notebook; Voila would take it for a file to download.
    root = "/voila/render/" if "VOILA_KERNEL_ID" in os.environ else ""
    return (
        f'<a class="pcs-card" href="{root}{quote(dashboard.path.as_posix())}" target="_self">'
        f"<strong>{escape(dashboard.title)}</strong><span>{escape(dashboard.summary)}</span></a>"
    )
