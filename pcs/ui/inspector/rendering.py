"""The templates, in which everything is escaped, and the ways they write numbers and pictures."""

import base64
import json
import math
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from pcs.gates.registry import gates
from pcs.gates.report import describe_limits

HERE = Path(__file__).parent


def render(template: str, **context: Any) -> str:
    html = _environment().get_template(f"{template}.html").render(context)
    return html.encode(errors="backslashreplace").decode()  # a file's name need not be Unicode


def data_url(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.1f}\N{NO-BREAK SPACE}%"


def _value(value: float | None) -> str:
    return "–" if value is None or math.isnan(value) else f"{round(value, 4) + 0:.4g}".replace("-", "−")


def _does(action: str, **arguments: Any) -> str:
    """What a click asks of the workbench."""
    return json.dumps({"action": action, "arguments": arguments}, default=int)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=_percent,
        value=_value,
        count="{:,.0f}".format,
        limits=lambda limits: describe_limits(limits).replace("-", "−"),
        gate=lambda key: gates()[key].title if key in gates() else "Any gate",
        width=lambda share: f"{0 if math.isnan(share) else 100 * min(max(share, 0), 1):.2f}%",
    )
    environment.globals.update(does=_does, gates=gates())
    return environment
