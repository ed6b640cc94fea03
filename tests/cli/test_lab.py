import json

from pcs.cli import main


def test_recognition_gives_flat_figures_and_a_table(write_people, capsys):
    from pcs.labs.recognition.experiment import table

    assert main(["lab", "recognition", str(write_people()), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert all(isinstance(value, int | float) for value in figures.values())
    assert all(0 <= figures[key] <= 1 for key in ("best_unit_eer", "fused_eer"))
    assert figures["hindsight_unit_eer"] <= figures["best_unit_eer"]
    assert figures["deep_eer"] < 0.2
    assert "Hill-climbing fusion" in table(figures)


def test_alignment_prints_the_comparison(write_people, capsys):
    assert main(["lab", "alignment", str(write_people(4, 2))]) == 0
    printed = capsys.readouterr().out
    assert all(
        words in printed for words in ("plain crop", "projective", "Points: 68", "Noise", "frontalised")
    )


def test_the_pairs_study_verifies_the_samples(write_people, capsys):
    assert main(["lab", "recognition", str(write_people()), "--study", "pairs", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["pairs"], figures["pairs_without_a_face"]) == (30, 0)
    assert figures["deep_accuracy"] > 0.7


def test_bad_input_exits_with_its_cause(write_people, capsys):
    folder = str(write_people(1, 2))
    for arguments, cause in (
        (["recognition", folder], "only one person"),
        (["alignment", folder], "only one person"),
        (["recognition", folder, "--study", "speed"], "It has: detectors, pairs"),
    ):
        assert main(["lab", *arguments]) == 2
        printed = capsys.readouterr()
        assert cause in printed.err
        assert not printed.out
