"""What the page can ask for, with no browser in sight. Each `do_` method is one action of the page."""

import re
from os import PathLike
from pathlib import Path

import tomli_w

from pcs.audit import truth
from pcs.audit.inputs import SUFFIXES
from pcs.audit.labels import read_labels
from pcs.audit.marks import Marks
from pcs.audit.run import Run
from pcs.errors import PcsError
from pcs.gates.profile import Profile, load_profile, profile_files, profile_folder
from pcs.records.format import SUFFIX
from pcs.settings import load_settings
from pcs.ui.inspector import sources
from pcs.ui.inspector.alike import show_alike
from pcs.ui.inspector.report import html_report
from pcs.ui.inspector.sources import Job, Progress, Scratch
from pcs.ui.inspector.study import Study

FEWEST_IN_TIMELINE = 30  # frames
RECORDED = ""  # in place of a profile's name: the one that the run was made with


class Workbench:
    """Only if `trusted` does it open paths, show stored pictures, or write to PCS_HOME."""

    def __init__(self, trusted: bool) -> None:
        self.trusted = trusted
        self.study: Study | None = None
        self.marks = Marks(saved=trusted)
        self.scratch = Scratch()
        self.job: Job[None] | None = None
        self.said = ""  # the outcome of the last action
        self.download: tuple[str, bytes] | None = None
        self.replacing = ""  # a profile's name that was refused once, as it exists
        self.opened = 0  # counts the runs, so that the page knows when its thumbnails are stale
        self._drop: Path | None = None
        self._dropping: Path | None = None

    @property
    def current(self) -> Study:
        if self.study is None:
            raise PcsError("Open some pictures or a run first.")
        return self.study

    def load(
        self,
        source: Run | str | PathLike[str] | None,
        labels: str | PathLike[str] | None = None,
        profile: str | PathLike[str] | Profile | None = None,
    ) -> Job[None]:
        """The first run: the samples if there is no `source`."""
        if source is None:
            source = yield from sources.from_samples(self.scratch.new_folder(), self._profile())
        elif not isinstance(source, Run):
            source = yield from sources.from_path(Path(source), load_profile(profile or self._profile()))
        self._show(source)
        if profile:
            self._judge_by(load_profile(profile), compare=False)
        if labels:
            self.current.use_labels(read_labels(labels, self.current.run))
            self.current.choose(tab="overview")

    def do_choose(self, **changes: object) -> None:
        self.current.choose(**changes)

    def do_samples(self) -> None:
        self.job = self.load(None)

    def do_open(self, path: str, compare: bool = False) -> None:
        if not self.trusted:
            raise PcsError("Paths on this machine open only through pcs inspect.")
        found = Path(path.strip().strip("\"'")).expanduser()
        if not found.is_absolute():
            raise PcsError("Give the whole path, from the top of the disk or from ~.")
        self.job = self._take([found], None, compare)

    def do_drop(self, name: str, size: int, first: bool) -> None:
        """A file's pieces follow, and after the last file, `do_dropped`."""
        if first or self._drop is None:
            self._drop = self.scratch.new_folder()
        self._dropping = self.scratch.new_file(self._drop, name, size)

    def take_piece(self, piece: bytes) -> None:
        if self._dropping:
            self.scratch.append(self._dropping, piece)

    def do_dropped(self, compare: bool = False) -> None:
        folder, self._drop, self._dropping = self._drop, None, None
        if folder:
            self.job = self._take(sorted(filter(Path.is_file, folder.rglob("*"))), folder, compare)

    def _take(self, paths: list[Path], dropped: Path | None, compare: bool) -> Job[None]:
        """Frames, a profile and labels, alone or together."""

        def ending(*suffixes: str) -> list[Path]:
            return [path for path in paths if path.suffix.lower() in suffixes]

        labels, profiles, run = ending(".csv", ".tsv") or ending(".txt"), ending(".toml"), None
        if dropped and (records := ending(SUFFIX, ".part")):
            run = sources.from_dropped_records(records, self.trusted)
        elif dropped and ending(*SUFFIXES):
            run, labels = (
                (yield from sources.from_scratch(dropped, self._profile(), "Dropped files")),
                ending(".csv"),
            )
        elif not labels and not profiles:
            if dropped:
                raise PcsError("Drop pictures, clips, a run, a profile, or labels saved as CSV.")
            run = yield from sources.from_path(paths[0], self._profile())
        if run is not None:
            self._show(run, compare)
        if profiles:
            self._judge_by(load_profile(profiles[0]), compare)
        if labels and not compare:
            found = read_labels(labels[0], self.current.run)
            self.current.use_labels(found)
            self.said = f"{labels[0].name} has labels for {found.table.notna().any(axis=1).sum():,} frames."

    def _show(self, run: Run, compare: bool = False) -> None:
        if compare and self.study:
            self.study.other = run
            self.study.choose(tab="compare")
        else:
            self.study, self.opened = Study(run, self.marks), self.opened + 1

    def _profile(self) -> Profile:
        return self.study.base.profile if self.study else load_profile(load_settings().profile)

    def do_profile(self, name: str, compare: bool = False) -> None:
        if name != RECORDED and name not in profile_files():  # a path is not for a visitor to give
            raise PcsError(f"There is no profile {name!r}.")
        self._judge_by(load_profile(name) if name else self.current.recorded, compare)

    def _judge_by(self, profile: Profile, compare: bool) -> None:
        study = self.current
        if compare:
            self._show(study.base.under(profile), compare)
        else:
            study.base = study.run = study.base.under(profile)

    def do_zoom(self, factor: float) -> None:
        """The timeline, about its cursor."""
        choices, frames = self.current.choices, len(self.current.run)
        span = min(
            max(round(((choices.stop or frames) - choices.start) * factor), FEWEST_IN_TIMELINE), frames
        )
        start = min(max(choices.cursor - span // 2, 0), frames - span)
        self.current.choose(start=start, stop=start + span)

    def do_limit(self, gate: str, side: str, value: float | str) -> None:
        self.current.move(gate, side, None if value == "" else float(value))

    def do_unjudge(self, gate: str) -> None:
        self.current.run = self.current.run.with_limits(**{gate: None})

    def do_reset(self, gate: str = "") -> None:
        study = self.current
        study.run = study.run.with_limits(**{gate: study.base.rules[gate].limits}) if gate else study.base

    def do_use_suggestion(self) -> None:
        study, choices = self.current, self.current.choices
        limits = truth.suggest(
            study.run, study.truth, choices.about, choices.percent / 100, choices.percent_of
        )
        study.run = study.run.with_limits(**{choices.about: limits})
        study.choose(tab="whatif", gate=choices.about)

    def do_save_profile(self, name: str) -> None:
        study, name = self.current, name.strip().removesuffix(".toml")
        if not re.fullmatch(r"\w[\w -]{0,59}", name):
            raise PcsError("Name the profile with letters, digits, spaces and hyphens.")
        path = profile_folder() / f"{name}.toml"
        if profile_files().get(name.lower(), path).parent != path.parent:
            raise PcsError(f"{name} is a built-in profile. Choose another name.")
        if not self.trusted:
            study.run.profile.save(copy := self.scratch.new_folder() / path.name)
            self.download = path.name, copy.read_bytes()
            return
        if path.exists() and self.replacing != name:
            self.replacing = name
            raise PcsError(f"There is already a profile {name}. Save again to replace it.")
        study.run.profile.save(path)
        self.replacing, setting = "", tomli_w.dumps({"profile": name}).strip()
        self._judge_by(load_profile(path), compare=False)
        self.said = f"Saved {path}. The station loads it with {setting} in its settings.toml."

    def do_like(self, number: int) -> None:
        self.job = show_alike(self.current, number)

    def do_export(self, form: str, faces: bool = False) -> None:
        self.job = self._export(form, faces)

    def _export(self, form: str, faces: bool) -> Job[None]:
        yield Progress("Writing the file")
        study, stem = self.current, re.sub(r"\W+", "-", self.current.run.name).strip("-") or "run"
        if form == "csv":
            truths = study.whole_truth.map({True: "pass", False: "fail"}).to_frame("truth")
            self.download = f"{stem}.csv", study.run.csv(truths.dropna(axis=1, how="all"))
        else:
            self.download = f"{stem}.html", html_report(study, faces=faces).encode()
