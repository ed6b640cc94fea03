"""Files that come and go through the browser, so that no page needs a path on the server's disk."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from pcs.errors import PcsError
from pcs.ui.labs.page import Notice

MAX_BYTES = 200_000_000


class FileButton(anywidget.AnyWidget):
    """Uploads a file to `on_file(name, content)`, or downloads `offer()`. Errors show in `notice`."""

    _esm = Path(__file__).with_suffix(".js")
    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)  # suffixes; empty for a download
    _max_bytes = traitlets.Int(MAX_BYTES).tag(sync=True)

    def __init__(
        self,
        label: str,
        notice: Notice,
        on_file: Callable[[str, bytes], None] | None = None,
        accept: str = "",
        offer: Callable[[], tuple[str, bytes]] | None = None,
    ) -> None:
        super().__init__(label=label, accept=accept)
        self._notice, self._on_file, self._offer = notice, on_file, offer
        self._received = bytearray()
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        with self._notice.working("Working…"):
            if self._offer:
                name, content = self._offer()
                self.send({"name": name}, [content])
            elif self._on_file:
                if message["first"]:
                    self._received.clear()
                if max(message["size"], len(self._received)) > MAX_BYTES:
                    raise PcsError(f"This page takes files of up to {MAX_BYTES // 10**6} MB.")
                self._received += b"".join(buffers)
                if len(self._received) >= message["size"]:
                    content, self._received = bytes(self._received), bytearray()
                    self._on_file(str(message["name"]), content)
