"""The installed Chromium under Playwright, with RGB frames as its camera.

page = open_page(server.page("station"), camera=[frame, other_frame])
assert not page.errors and not page.outside_requests
"""

import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.tools import require_program

TIMEOUT_MS = 90_000


def write_camera_file(path, frames, fps=30):
    """Write frames of one size as the Y4M clip that Chromium plays, in a loop, as its camera."""
    import cv2

    with Path(path).open("wb") as clip:
        for index, frame in enumerate(frames):
            height, width = (side // 2 * 2 for side in frame.shape[:2])
            if index == 0:
                clip.write(f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\n".encode())
            clip.write(b"FRAME\n" + cv2.cvtColor(frame[:height, :width], cv2.COLOR_RGB2YUV_I420).tobytes())
    return path


@contextmanager
def chromium(camera=None, fps=30, allow_camera=True):
    """A Playwright browser. `camera` is RGB frames or a Y4M file; without it there is no camera."""
    program = require_program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory(prefix="pcs-camera-") as scratch, sync_playwright() as playwright:
        flags = [
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--use-fake-ui-for-media-stream" + ("" if allow_camera else "=deny"),
            "--use-fake-device-for-media-stream" + ("=device-count=0" if camera is None else ""),
        ]
        if camera is not None:
            if not isinstance(camera, str | Path):
                camera = write_camera_file(Path(scratch) / "camera.y4m", camera, fps)
            flags.append(f"--use-file-for-fake-video-capture={camera}")
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, url, **options):
    """Open `url` with fresh cookies. `options` are Playwright's, such as `viewport` or `has_touch`.

    The page collects uncaught exceptions in `errors` and other hosts' addresses in `outside_requests`.
    """
    page = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options}).new_page()
    page.set_default_timeout(TIMEOUT_MS)
    page.errors, page.outside_requests = [], []

    def note_request(request):
        if urlsplit(request.url).hostname not in (None, "localhost", "127.0.0.1"):
            page.outside_requests.append(request.url)

    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", note_request)
    page.goto(url)
    return page


@pytest.fixture
def open_page():
    """`open_page(url, camera=None, fps=30, allow_camera=True, **options)`, closed when the test ends.

    A test's pages share one browser, and with it the camera of the first call.
    """
    require_program("chromium", "chromium-browser", "google-chrome")
    browsers = []
    with ExitStack() as stack:

        def open_(url, camera=None, fps=30, allow_camera=True, **options):
            if not browsers:
                browsers.append(stack.enter_context(chromium(camera, fps, allow_camera)))
            return new_page(browsers[0], url, **options)

        yield open_
