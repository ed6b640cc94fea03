"""People who agreed to be enrolled. They live in memory until `save` is called."""

import json
import shutil
import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from pcs.arrays import Rgb
from pcs.errors import PcsError
from pcs.images import read_picture
from pcs.labs.people import People
from pcs.labs.portrait import Portrait, cut_portrait, find_portrait
from pcs.paths import home
from pcs.vision.descriptor import same_person
from pcs.vision.scene import Scene

VERSION = 1
MAX_NAME = 60
MAX_FACES = 2_000
_RECORD = "person.json"


def saved_folder() -> Path:
    """One sub-folder per saved person, under a random name, so `pcs lab` runs on it."""
    return home() / "labs" / "enrolled"


class Roster:
    def __init__(self) -> None:
        self.faces: dict[str, list[Portrait]] = {}
        self.listeners: list[Callable[[], None]] = []  # called after every change
        self._folders: dict[str, Path] = {}  # of those who are saved

    @property
    def people(self) -> People:
        return People("The enrolled group", [face for faces in self.faces.values() for face in faces])

    def is_saved(self, name: str) -> bool:
        return name in self._folders

    def enrol(self, name: str, pictures: Sequence[Rgb], *, consent: bool) -> int:
        """Add the pictures that show one face, the same in each. Returns how many did."""
        name = checked_name(name, consent)
        if len(self.people) + len(pictures) > MAX_FACES:
            raise PcsError(f"At most {MAX_FACES:,} faces can be enrolled. Forget someone first.")
        scenes = [Scene(picture) for picture in pictures]
        if any(len(scene.near_faces) > 1 for scene in scenes):
            raise PcsError("More than one face is in view. Only the person who agreed may be in the picture.")
        faces = [
            cut_portrait(scene.rgb, scene.face.landmarks, scene.detections[0].box, name, name)
            for scene in scenes
            if scene.face
        ]
        if not faces:
            raise PcsError("No face was found, so nobody was enrolled. Face the camera and try again.")
        known = self.faces.get(name, [])
        if known and not same_person(known[0].descriptor, faces[0].descriptor):
            raise PcsError(f"Someone else is enrolled as {name}. Choose another name.")
        faces = [face for face in faces if same_person(face.descriptor, faces[0].descriptor)]
        self.faces[name] = known + faces
        self._changed()
        return len(faces)

    def forget(self, name: str) -> None:
        """From memory, and from the disk if they were saved."""
        if (folder := self._folders.get(name)) and folder.exists():
            shutil.rmtree(folder)
        self._folders.pop(name, None)
        self.faces.pop(name, None)
        self._changed()

    def save(self, name: str) -> None:
        folder = self._folders.get(name) or saved_folder() / uuid.uuid4().hex[:12]
        saved_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        self._folders[name] = folder
        # The record comes first, so that no face lies on the disk without the name that can delete it.
        (folder / _RECORD).write_text(json.dumps({"version": VERSION, "name": name}), encoding="utf-8")
        for number, face in enumerate(self.faces[name], 1):
            Image.fromarray(face.rgb).save(folder / f"{number:04}.png")
        self._changed()

    def load(self) -> int:
        """Bring back those who were saved. Returns how many people that adds."""
        records = [
            path
            for path in sorted(saved_folder().glob(f"*/{_RECORD}"))
            if path.parent not in self._folders.values()
        ]
        try:
            for record in records:
                name = _saved_name(record)
                while name in self.faces:
                    name += "′"  # two people who chose one name stay two people
                found = (find_portrait(read_picture(path)) for path in sorted(record.parent.glob("*.png")))
                self.faces[name] = [replace(face, person=name, name=name) for face in found if face]
                self._folders[name] = record.parent
        finally:
            self._changed()
        return len(records)

    def _changed(self) -> None:
        for listener in self.listeners:
            listener()


def checked_name(name: str, consent: bool) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise PcsError(f"Type a name or nickname of 1 to {MAX_NAME} characters.")
    if not consent:
        raise PcsError("Nobody is enrolled without their consent.")
    return name


def _saved_name(record: Path) -> str:
    try:
        about = json.loads(record.read_bytes())
        if about["version"] > VERSION:
            raise PcsError(f"{record} was saved by a newer pcs; this one reads version {VERSION}.")
        return str(about["name"])
    except (ValueError, KeyError, TypeError) as error:
        raise PcsError(f"{record} is damaged. Delete its folder and enrol that person again.") from error
