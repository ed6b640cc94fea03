"""The frame and small parts that every lab's page is built from."""

import base64
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path

import ipywidgets as widgets

from pcs.arrays import Array
from pcs.errors import PcsError
from pcs.images import encode_jpeg
from pcs.ui.theme import THEME_CSS

_CSS = Path(__file__).with_name("lab.css").read_text(encoding="utf-8")


class LabPage(widgets.VBox):
    def __init__(self, title: str, summary: str, *children: widgets.Widget) -> None:
        header = f"<style>{THEME_CSS}{_CSS}</style><h1>{escape(title)}</h1><p>{escape(summary)}</p>"
        super().__init__([widgets.HTML(header), *children])
        self.add_class("pcs-lab")


class Notice(widgets.HTML):
    """A line that says what is going on, or what went wrong."""

    def say(self, text: str = "", tone: str = "") -> None:
        self.value = f'<p class="pcs-lab-notice {tone}" role="status">{escape(text)}</p>' if text else ""

    @contextmanager
    def working(self, text: str = "") -> Iterator[None]:
        """Show `text` meanwhile, and an exception afterwards: one in a handler never reaches the page."""
        self.say(text)
        shown = self.value
        try:
            yield
            if self.value == shown:
                self.say()
        except (PcsError, OSError) as error:
            self.say(str(error), "fail")
        except Exception as error:
            logging.getLogger("pcs").exception("A lab's page failed")
            self.say(f"{type(error).__name__}: {error}", "fail")


def card(title: str, explanation: str, *children: widgets.Widget) -> widgets.VBox:
    heading = widgets.HTML(f"<h2>{escape(title)}</h2><p>{escape(explanation)}</p>")
    return widgets.VBox([heading, *children]).add_class("pcs-card")


def columns(*children: widgets.Widget) -> widgets.Box:
    """Side by side at equal widths, or stacked on a narrow screen."""
    return widgets.Box(children).add_class("pcs-columns")


def row(*children: widgets.Widget) -> widgets.Box:
    """Controls in a line that wraps."""
    return widgets.Box(children).add_class("pcs-row")


def tabs(pages: Mapping[str, widgets.Widget]) -> widgets.Tab:
    return widgets.Tab(list(pages.values()), titles=list(pages))


def button(label: str, action: Callable[[], object], primary: bool = False) -> widgets.Button:
    made = widgets.Button(description=label, button_style="primary" if primary else "")
    made.on_click(lambda _button: action())
    return made


def on_change(action: Callable[[], object], *controls: widgets.Widget) -> None:
    for control in controls:
        control.observe(lambda _change: action(), "value")


def picture_html(picture: Array, title: str = "", note: str = "", width: int = 128) -> str:
    """A grey or RGB picture with a caption. Several of them go into `strip_html`."""
    data = base64.b64encode(encode_jpeg(picture, 90)).decode()
    return (
        f'<figure style="width:{width}px"><img src="data:image/jpeg;base64,{data}" alt="{escape(title)}">'
        f"<figcaption><b>{escape(title)}</b>{escape(note)}</figcaption></figure>"
    )


def strip_html(figures: Iterable[str]) -> str:
    return f'<div class="pcs-strip">{"".join(figures)}</div>'


def table_html(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the heading."""
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for tag in ["td" if index else "th"] for cell in cells)
        for index, cells in enumerate(rows)
    )
    return f'<table class="pcs-table">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'
