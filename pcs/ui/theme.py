"""The shared look. The server's pages carry it; a widget adds `THEME_CSS` to look the same in JupyterLab."""

from pathlib import Path

THEME_CSS = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
