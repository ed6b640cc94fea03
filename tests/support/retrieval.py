"""The retrieval lab's index of the built-in people, made once."""

import pytest

_made = []


@pytest.fixture
def face_index(lab_people):
    from pcs.labs.retrieval.index import FaceIndex

    if not _made:
        _made.append(FaceIndex.of(lab_people))
    return _made[0]
