import pytest

from pcs.spreadsheet import as_text


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+1", "'=1+1"),
        ("\t@a", "'\t@a"),
        ('"+1', "'\"+1"),
        ("a;=1+1.jpg", "a;'=1+1.jpg"),
        ("a-b=c;d", "a-b=c;d"),
        ("", ""),
        (-1.5, -1.5),
    ],
)
def test_only_what_could_start_a_formula_gets_an_apostrophe(cell, written):
    assert as_text(cell) == written
