import pytest

from pcs.errors import PcsError
from pcs.labs.roster import Roster, saved_folder
from pcs.samples import sample


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PCS_HOME", str(tmp_path))


@pytest.mark.parametrize(
    ("name", "picture", "consent", "cause"),
    [
        ("Ada", "neutral", False, "consent"),
        (" ", "neutral", True, "name"),
        ("Ada", "no-face", True, "No face"),
        ("Ada", "two-faces", True, "More than one face"),
    ],
)
def test_refusals_enrol_nobody(name, picture, consent, cause):
    roster = Roster()
    with pytest.raises(PcsError, match=cause):
        roster.enrol(name, [sample(picture)], consent=consent)
    assert not roster.faces


def test_two_people_are_never_kept_under_one_name():
    from skimage.data import astronaut

    roster = Roster()
    assert roster.enrol("Ada", [sample(), astronaut()[:256, 100:356]], consent=True) == 1
    with pytest.raises(PcsError, match="Someone else"):
        roster.enrol("Ada", [astronaut()[:256, 100:356]], consent=True)


def test_faces_reach_the_disk_only_when_saved_and_leave_it_when_forgotten(tmp_path):
    name, roster = "../Zoë <b>", Roster()
    roster.enrol(name, [sample()], consent=True)
    assert not list(tmp_path.iterdir())
    roster.save(name)
    assert [path.parent.parent for path in tmp_path.rglob("*.png")] == [saved_folder()]

    later = Roster()
    assert (later.load(), later.load()) == (1, 0)
    assert later.people.names == [name]
    later.forget(name)
    assert not list(saved_folder().iterdir())


def test_a_newer_record_is_refused():
    (saved_folder() / "one").mkdir(parents=True)
    (saved_folder() / "one/person.json").write_text('{"version": 2}')
    with pytest.raises(PcsError, match="newer pcs"):
        Roster().load()
