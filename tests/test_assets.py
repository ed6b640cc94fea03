import bz2
import functools
import hashlib
import http.server
import threading

import pytest

from pcs import assets
from pcs.errors import MissingModelError
from pcs.paths import bundled

WEIGHTS = b"weights" * 100


@pytest.fixture
def official(tmp_path, monkeypatch):
    """A loopback server that stands for the official address of `model.dat`."""
    served = tmp_path / "served"
    served.mkdir()
    (served / "model.dat.bz2").write_bytes(bz2.compress(WEIGHTS))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/model.dat.bz2"
        entry = {"url": url, "sha256": hashlib.sha256(WEIGHTS).hexdigest()}
        monkeypatch.setattr(assets, "manifest", lambda: {"model.dat": entry})
        monkeypatch.setenv("PCS_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("PCS_OFFLINE")
        yield served / "model.dat.bz2"
        server.shutdown()


def test_a_model_is_downloaded_unpacked_and_kept(official):
    path = assets.find_model("model.dat")
    official.unlink()
    assert path.read_bytes() == WEIGHTS
    assert assets.find_model("model.dat") == path


def test_a_wrong_download_is_not_kept(official, tmp_path):
    official.write_bytes(bz2.compress(b"something else"))
    with pytest.raises(MissingModelError, match="damaged"):
        assets.find_model("model.dat")
    assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file()]


def test_a_failed_download_says_where_to_put_the_file(official):
    official.unlink()
    with pytest.raises(MissingModelError, match="PCS_MODELS"):
        assets.find_model("model.dat")


def test_pcs_models_is_searched_first_and_checked(official, tmp_path, monkeypatch):
    monkeypatch.setenv("PCS_MODELS", str(tmp_path))
    (tmp_path / "model.dat").write_bytes(WEIGHTS)
    assert assets.find_model("model.dat") == tmp_path / "model.dat"
    (tmp_path / "model.dat").write_bytes(b"cut off")
    with pytest.raises(MissingModelError, match="damaged"):
        assets.find_model("model.dat")


def test_the_manifest_describes_the_files_that_we_ship():
    own = {name: entry for name, entry in assets.manifest().items() if "url" not in entry}
    shipped = {path.name: path for path in bundled("models").iterdir() if path.is_file()}
    assert shipped.keys() == {*own, "manifest.toml"}
    for name, entry in own.items():
        assert (entry["sha256"], entry["size"]) == (
            assets.file_hash(shipped[name]),
            shipped[name].stat().st_size,
        )
        assert (bundled("models") / entry["card"]).is_file()
    assert sum(path.stat().st_size for path in bundled("models").rglob("*")) < 25_000_000
