"""The page's messages, answered without a browser."""

import re

import pytest

from pcs.audit.load import open_run
from pcs.paths import home
from pcs.ui.inspector.alike import more_like
from pcs.ui.inspector.page import Inspector
from pcs.ui.inspector.report import html_report
from tests.support.runs import passing_values, write_clip, write_day, write_run, write_samples

TABS = ("overview", "gallery", "timeline", "whatif", "truth", "compare", "export", "open")
MARKUP = "<img src=x onerror=alert(1)>'\".jpg"


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PCS_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    names = ("neutral", "person-1-smiling", "smiling", "tilted")
    return open_run(write_samples(tmp_path_factory.mktemp("pictures"), *names))


def ask(page, action, **arguments):
    reply, buffers = page.answer({"action": action, "arguments": arguments}, [])
    while "progress" in reply:
        reply, buffers = page.answer({"action": "show"}, [])
    return reply | {"buffers": buffers, "html": "".join(reply.get("regions", {}).values())}


def shown(page, action, **arguments):
    reply = ask(page, action, **arguments)
    assert "error" not in reply, reply["error"]
    return reply["html"]


def drop(page, files):
    for number, (name, content) in enumerate(files.items()):
        ask(page, "drop", name=name, size=len(content), first=not number)
        page.answer({"kind": "upload"}, [content])
    return ask(page, "dropped")


@pytest.fixture
def public():
    """As under `pcs serve`, before the samples are made."""
    page = Inspector()
    ask(page, "stop")
    yield page
    page.close()


@pytest.mark.parametrize("kind", ["day", "clip", "no-face", "passing", "empty"])
def test_every_view_shows_every_kind_of_run(tmp_path, kind):
    source = {
        "day": lambda: write_day(tmp_path / "logs", visitors=5, frames=10),
        "clip": lambda: write_clip(tmp_path / "clip.avi", frames=3),
        "no-face": lambda: write_run(tmp_path / "r.jsonl", [dict.fromkeys(passing_values()) | {"face": 0}]),
        "passing": lambda: write_run(tmp_path / "r.jsonl", [{}]),
        "empty": lambda: write_run(tmp_path / "r.jsonl", []),
    }[kind]()
    page = Inspector(source)
    shown(page, "show")
    shown(page, "limit", gate="yaw", side="high", value="3")
    if kind != "empty":
        shown(page, "frame_open", number=0)
        shown(page, "frame_mark", right=False, by=1)
        shown(page, "zoom", factor=0.25)
        assert ask(page, "export", form="html")["download"] and ask(page, "export", form="csv")["download"]
    for tab in TABS:
        assert f'name="tab-{tab}"' in shown(page, "choose", tab=tab, about="yaw", gate="yaw", sort="any")


def test_names_and_labels_stay_text(tmp_path):
    page = Inspector(write_run(tmp_path / "r.jsonl", [{"yaw": 50}, {}], names=[MARKUP, "\udcff.jpg"]))
    shown(page, "show")
    labels = f"file,<img src=x>\n{MARKUP},<img src=x>\n<img src=x>,1\n"
    html = drop(page, {"labels.csv": labels.encode()})["html"] + shown(page, "frame_open", number=0)
    html += "".join(shown(page, "choose", tab=tab, group_by="<img_src=x>") for tab in TABS)
    html += ask(page, "export", form="html")["buffers"][0].decode()
    assert "&lt;img src=x onerror" in html and not re.search("<img.src=x", html)
    assert html.encode()


def test_the_report_is_one_file_with_faces_only_if_asked_for(pictures):
    plain, with_faces = html_report(pictures), html_report(pictures, faces=True)
    assert "tilted.jpg" in plain and "image/jpeg" not in plain and "image/jpeg" in with_faces
    assert not re.search(r'<script|<link|href=|src="(?!data:)|data-do=', with_faces)


def test_more_like_this_puts_the_other_smile_first(pictures):
    assert more_like(pictures, 2).index[:2].tolist() == [2, 1]
    page = Inspector(pictures)
    shown(page, "show")
    assert "most like smiling.jpg" in shown(page, "like", number=2)
    assert page.bench.study.selection()[:2].tolist() == [2, 1]


def test_a_profile_is_replaced_only_when_asked_twice(pictures):
    page, path = Inspector(pictures), home() / "profiles" / "mine.toml"
    shown(page, "show")
    for name in ("passport", "../settings", ""):
        assert "error" in ask(page, "save_profile", name=name)
    shown(page, "save_profile", name="mine")
    first = path.read_text()
    shown(page, "limit", gate="roll", side="high", value="33")
    assert "already" in ask(page, "save_profile", name="mine")["error"] and path.read_text() == first
    shown(page, "save_profile", name="mine")
    assert "33" in path.read_text()


def test_a_visitor_opens_no_path_and_no_stored_picture(public, pictures, tmp_path):
    secret = pictures.frames.file[0]
    write_day(home() / "logs", visitors=1, frames=3)
    assert str(home()) not in shown(public, "show")
    assert "pcs inspect" in ask(public, "open", path=secret)["error"]
    run = write_run(tmp_path / "r.jsonl", [{}], names=[secret])
    assert "error" not in drop(public, {"r.jsonl": run.read_bytes()})
    assert public.answer({"kind": "pictures", "numbers": [0], "side": 100}, [])[1] == [b""]
    assert "image/jpeg" not in shown(public, "frame_open", number=0)
    assert "error" in ask(public, "profile", name=str(tmp_path / "any.toml"))


def test_a_visitor_stores_nothing(public, pictures):
    content = (pictures.folder / pictures.frames.file[0]).read_bytes()
    reply = drop(public, {"../../a.jpg": content, "bad.jpg": b"?", "labels.csv": b"file,truth\na.jpg,fail\n"})
    study = public.bench.study
    assert (study.run.frames.file.tolist(), study.run.unreadable.file.tolist()) == (["a.jpg"], ["bad.jpg"])
    assert "labels for 1 frame" in reply["said"]
    shown(public, "frame_open", number=0)
    shown(public, "frame_mark", right=True, by=1)
    assert ask(public, "save_profile", name="mine")["download"] == "mine.toml"
    public.close()
    assert not home().exists() and not study.run.folder.exists()


def test_a_drop_past_the_limit_is_refused_before_it_is_sent(public):
    assert "GB" in ask(public, "drop", name="a.mp4", size=10**10, first=True)["error"]


def test_evidence_asked_for_after_its_frame_was_closed_redraws_nothing(pictures):
    page = Inspector(pictures)
    shown(page, "show")
    shown(page, "frame_open", number=0)
    shown(page, "choose", tab="whatif", gate="roll")
    assert shown(page, "frame_panels") == ""
