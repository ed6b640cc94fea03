import pytest

from pcs.cli import main
from pcs.station import doctor


def test_a_sound_booth_passes_and_prints_a_test_sheet(make_desk, cups, start_smtp, capsys):
    make_desk(printer=cups.settings, mail=start_smtp().settings)
    assert main(["doctor", "--print"]) == 0, capsys.readouterr().out
    lines = {line.split()[1]: line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert [lines[subject] for subject in ("settings", "printer", "mail", "orders", "test")] == ["OK"] * 5
    assert len(cups.printed()) == 1


def test_each_fault_is_named(make_desk, cups, start_smtp):
    make_desk(printer=cups.settings, mail={**start_smtp().settings, "password": "other"}, document="atlantis")
    cups.pause()
    problems = {each.subject: each.message for each in doctor.examine() if each.level == "problem"}
    assert set(problems) == {"settings", "printer", "mail"}
    assert "atlantis" in problems["settings"] and "cupsenable booth" in problems["printer"]


def test_a_test_sheet_that_cannot_print_is_withdrawn(make_desk, cups):
    cups.pause()
    level, message = doctor.print_test_sheet(make_desk(printer=cups.settings).settings)
    assert (level, cups.jobs()) == ("problem", []) and "paused" in message


@pytest.mark.parametrize("printer", [{}, {"enabled": False}])
def test_a_booth_without_a_printer_is_no_fault(make_desk, printer):
    level, message = doctor.check_printer(make_desk(printer=printer).settings)
    assert level == "note" and "download" in message
