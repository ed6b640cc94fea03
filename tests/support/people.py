"""The built-in people for the labs' tests: found once, and as a folder."""

from functools import cache

import pytest


@cache
def _found():
    from pcs.labs.people import built_in_people

    return built_in_people()


@pytest.fixture
def lab_people():
    return _found()


@pytest.fixture
def write_people(tmp_path):
    """`write_people(people, pictures)` gives a folder with that many of each."""
    from pcs.images import encode_jpeg

    def write(people=6, pictures=2):
        for name in _found().names[:people]:
            (tmp_path / "faces" / name).mkdir(parents=True)
            own = [portrait for portrait in _found().portraits if portrait.person == name]
            for number, portrait in enumerate(own[:pictures], 1):
                (tmp_path / "faces" / name / f"{name}_{number:04}.jpg").write_bytes(encode_jpeg(portrait.rgb))
        return tmp_path / "faces"

    return write
