"""The routes that pcs adds to Voila's, or puts in their place."""

from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError, authenticated
from voila.handler import BaseVoilaHandler
from voila.tornado.handler import TornadoVoilaHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler


class StartHandler(JupyterHandler):
    """Trades a token in the address for a cookie, and leads to the start page without it."""

    @authenticated
    def get(self) -> None:
        self.redirect(f"/voila/render/{self.settings['start_page']}.ipynb")


class PageHandler(TornadoVoilaHandler):
    """Renders notebooks, and gives out no other file."""

    @authenticated
    async def get(self, path: str = "") -> None:
        if Path(path).suffix != ".ipynb":
            raise HTTPError(404)
        await super().get(path)


class LoginHandler(BaseVoilaHandler):
    @allow_unauthenticated
    def get(self) -> None:
        self.set_status(403)
        self.finish(self.render_template("login.html"))


class NotFoundHandler(BaseVoilaHandler):
    def get(self) -> None:
        raise HTTPError(404)


class ShutdownHandler(JupyterHandler):
    """Ends the kernel of a page that is being left, however often it is asked."""

    def check_xsrf_cookie(self) -> None:
        """A beacon has no such cookie to show; the guard has already checked its origin."""

    @authenticated
    async def post(self, kernel_id: str) -> None:
        await self.kernel_manager.end(kernel_id)  # type: ignore[attr-defined]
        self.set_status(204)


class KernelSocketHandler(VoilaKernelWebsocketHandler):
    async def open(self, *args: Any, **kwargs: Any) -> None:
        # Nagle's algorithm would hold each small verdict back and halve the frame rate.
        self.set_nodelay(True)
        await super().open(*args, **kwargs)
