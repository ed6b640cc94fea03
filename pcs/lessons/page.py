"""What a lesson looks like, in JupyterLab and under `pcs serve`."""

import os
import re
from html import escape
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import HTML, display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from pcs.errors import PcsError, require_extra
from pcs.ui.theme import THEME_CSS

_CSS = Path(__file__).with_suffix(".css")


class _CannotRun(PcsError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def begin(needs: tuple[str, ...] = ()) -> None:
    """A lesson's first cell. `needs` names the modules of the `lessons` extra that it imports."""
    shell, served = get_ipython(), "VOILA_KERNEL_ID" in os.environ
    colours = HtmlFormatter().get_token_style_defs(".pcs-code")
    display(HTML(f"<style>{THEME_CSS}{_CSS.read_text(encoding='utf-8')}{''.join(colours)}</style>"))
    if served:
        # Voila hides every cell's code, which is right for a dashboard and wrong for a lesson.
        shell.events.register("pre_run_cell", _show_cell)
    try:
        require_extra("lessons", *needs)
    except PcsError as error:
        if not served:
            raise _CannotRun(str(error)) from None
        # Voila would end the page at an error and hide its message. The text is still worth reading.
        display(HTML(notice("wrong", "The code of this lesson cannot run here", str(error))))
        shell.input_transformers_post.append(lambda _lines: [])


def _show_cell(cell: Any) -> None:
    if cell.raw_cell.strip():
        display(HTML(f'<div class="pcs-code pcs-cell">{highlighted(cell.raw_cell)}</div>'))


def highlighted(code: str) -> str:
    return f"<pre>{highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))}</pre>"


def notice(kind: str, heading: str, text: str) -> str:
    """A coloured box as HTML. `text` stays text, except that what is between backticks is set as code."""
    body = re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))
    return f'<div class="pcs-feedback {kind}" role="status"><b>{escape(heading)}.</b> {body}</div>'
