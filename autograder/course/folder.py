"""A course folder: a standard nbgrader course, plus `course.toml` and a copy of the lessons."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.course.roster import Roster, read_roster
from autograder.course.settings import Settings, load_settings
from autograder.errors import LinlabError
from autograder.files import digest_of, write
from autograder.lesson import Lesson

SETTINGS, LOCK = "course.toml", ".lock"


@dataclass(frozen=True)
class Course:
    root: Path

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.root / SETTINGS)

    @cached_property
    def roster(self) -> Roster | None:
        path = self.root / "roster.csv"
        return read_roster(path) if path.exists() else None

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        """The released lessons, as they were when they were released."""
        names = sorted(path.name for path in self.root.glob("source/*"))
        return {name: lesson for name in names if (lesson := self.released(name))}

    def released(self, name: str) -> Lesson | None:
        if not self.handout(name).exists() or not self.solved(name).exists():
            return None
        return Lesson(name, _read(self.handout(name)), _read(self.solved(name)))

    @property
    def seed_file(self) -> Path:
        return self.root / ".seed"

    @property
    def seed(self) -> str:
        if not self.seed_file.exists():
            raise LinlabError(
                f"{self.seed_file} is missing. Restore it, or write any secret text into it "
                "(the class then gets new hidden inputs)."
            )
        return self.seed_file.read_text(encoding="utf-8").strip()

    @property
    def database(self) -> Path:
        return self.root / "gradebook.db"

    def solved(self, lesson: str) -> Path:
        return self.root / "source" / lesson / f"{lesson}.ipynb"

    def handout(self, lesson: str) -> Path:
        return self.root / "release" / lesson / f"{lesson}.ipynb"

    def submitted(self, student: str, lesson: str) -> Path:
        return self.root / "submitted" / student / lesson / f"{lesson}.ipynb"

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student / lesson / f"{lesson}.ipynb"

    def kept(self, digest: str) -> Path:
        """Return the path of a notebook that was handed in. A later upload destroys none."""
        return self.root / ".kept" / f"{digest}.ipynb"

    def keep(self, content: bytes) -> str:
        """Store a notebook under `.kept`, and return its digest."""
        digest = digest_of(content)
        if not self.kept(digest).exists():
            write(self.kept(digest), content)
        return digest

    @property
    def public_id(self) -> str:
        """Tells this course from others, and gives nothing away."""
        return digest_of(b"public id", self.seed.encode())[:16]

    def results(self, lesson: str) -> Path:
        return self.root / "results" / lesson

    @contextmanager
    def locked_if_free(self) -> Iterator[bool]:
        """Keep other runs out if none is using the course, and tell whether that is so."""
        from filelock import FileLock, Timeout

        with ExitStack() as held:
            try:
                held.enter_context(FileLock(self.root / LOCK, blocking=False))
                is_free = True
            except Timeout:
                is_free = False
            yield is_free

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other run writes to this course. A killed run releases the lock."""
        from filelock import FileLock

        with self.locked_if_free() as is_free:
            if is_free:
                yield
                return
        print("Another run is using this course. Waiting for it to finish.", file=sys.stderr)
        with FileLock(self.root / LOCK):
            yield


def course_around(folder: Path) -> Course | None:
    roots = (each for each in (folder, *folder.parents) if (each / SETTINGS).exists())
    return next(map(Course, roots), None)


def current_course() -> Course:
    course = course_around(Path.cwd())
    if not course:
        raise LinlabError(
            f"This is not a course folder: it has no {SETTINGS}. "
            "Go into one, or make one with `linlab init DIR`."
        )
    return course


def _read(path: Path) -> dict:
    try:
        return dict(json.loads(path.read_bytes()))
    except ValueError:
        raise LinlabError(f"{path} is damaged. Delete it, and release the lesson again.") from None
