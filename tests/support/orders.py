"""Orders to confirm without a camera: plain pictures and a one-page sheet."""

import io
from functools import cache

import pytest
from PIL import Image

from pcs.station.desk import Desk, OrderRequest
from tests.support.server import write_settings


@cache
def plain_jpeg(shade):
    buffer = io.BytesIO()
    Image.new("RGB", (32, 24), (shade, 90, 90)).save(buffer, "JPEG")
    return buffer.getvalue()


@cache
def plain_sheet():
    buffer = io.BytesIO()
    Image.new("RGB", (288, 432), "grey").save(buffer, "PDF")
    return buffer.getvalue()


def order_request(**changes):
    shots = [plain_jpeg(20 * number) for number in range(10)]
    usual = {
        "shots": shots,
        "chosen": 3,
        "original": shots[3],
        "photo": plain_jpeg(255),
        "sheet": plain_sheet(),
    }
    return OrderRequest(**{"consent": True, **usual, **changes})


@pytest.fixture
def make_desk(tmp_path, monkeypatch):
    """`make_desk(**settings)`: a desk in a fresh PCS_HOME, whose settings commands and servers find too."""
    monkeypatch.setenv("PCS_HOME", str(tmp_path / "home"))

    def make(**settings):
        write_settings(tmp_path / "home", settings)
        return Desk()

    return make
