import csv
import json
import subprocess
import sys

import pytest

import pcs
from pcs.cli import main
from pcs.gates.registry import gates
from tests.support.runs import write_clip, write_samples


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_samples(tmp_path_factory.mktemp("pictures"), "neutral", "no-face", "smiling")


@pytest.fixture
def check(capsys, folder, monkeypatch):
    monkeypatch.chdir(folder)

    def call(*arguments):
        code = main(["check", *map(str, arguments)])
        out, err = capsys.readouterr()
        return code, [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out, err

    return call


def test_json_is_one_line_per_picture_in_the_order_given(check):
    code, lines, _ = check("smiling.jpg", "neutral.jpg", "no-face.jpg", "--json")
    assert code == 1
    assert [(line["file"], line["frame"], line["verdict"]) for line in lines] == [
        ("smiling.jpg", None, "fail"),
        ("neutral.jpg", None, "pass"),
        ("no-face.jpg", None, "fail"),
    ]
    assert pcs.check("smiling.jpg").to_dict().items() <= lines[0].items()
    assert lines[1]["gates"]["orientation"]["limits"] is None
    assert lines[2]["gates"]["yaw"]["status"] == "unassessed"


def test_bad_files_are_listed_with_their_cause_and_stop_nothing(check, tmp_path):
    (tmp_path / "=cut.jpg").write_bytes(b"\xff\xd8")
    (tmp_path / "empty.mp4").touch()
    code, lines, summary = check(tmp_path, "missing.jpg", "neutral.jpg", "--json")
    assert (code, [line["verdict"] for line in lines]) == (2, ["unreadable"] * 3 + ["pass"])
    assert all(line["error"] in summary for line in lines[:3])


def test_a_clip_gives_a_line_per_frame(check, tmp_path):
    code, lines, _ = check(write_clip(tmp_path / "clip.avi", "smiling", frames=3), "--json")
    assert (code, [line["frame"] for line in lines]) == (1, [0, 1, 2])
    assert all(line["gates"]["expression"]["status"] == "fail" for line in lines)
    assert all(line["gates"]["background"]["value"] is not None for line in lines)


def test_the_csv_and_the_summary(check, tmp_path):
    _, out, _ = check(".", "=missing.jpg", "--csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["verdict"] for row in rows] == ["pass", "fail", "fail", "unreadable"]
    assert rows[3]["file"] == "'=missing.jpg" and rows[2]["expression_status"] == "fail"
    assert set(gates()) < set(rows[0])
    assert "1 of 3 pictures passed" in out and "pcs inspect" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--profile", "nope"], "no profile"),
        (["--jobs", "0"], "1 or more"),
        (["--csv", "smiling.jpg"], "named like a picture"),
        (["--csv", "."], "Cannot write"),
    ],
)
def test_a_bad_call_prints_only_its_cause(check, arguments, cause):
    code, lines, err = check("neutral.jpg", "--json", *arguments)
    assert (code, lines) == (2, []) and cause in err


def test_an_empty_folder_is_not_a_pass(check, tmp_path):
    assert check(tmp_path)[0] == 2


def test_one_file_from_cold_prints_one_line_and_loads_nothing_heavy(folder):
    script = (
        "import sys; from pcs.cli import main; code = main(sys.argv[1:]);"
        "assert not {'pandas', 'joblib', 'torch', 'matplotlib', 'sklearn'} & set(sys.modules); sys.exit(code)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "check", folder / "neutral.jpg", "--json"], capture_output=True
    )
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "pass"), done.stderr
