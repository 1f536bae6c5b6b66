"""All that is needed to grade one lesson, as a value that can be sent to another machine."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.files import digest_of, read_tree
from autograder.lesson import Lesson
from autograder.runner import FOLDER, Limits
from autograder.sandbox.confinement import Confinement

if TYPE_CHECKING:  # A workbench has no use for settings and rosters, and starts sooner without.
    from autograder.course.folder import Course


@dataclass(frozen=True)
class Kit:
    lesson: Lesson
    # By file name: the lesson's hidden tests, and the modules and data beside them.
    tests: dict[str, bytes] = field(repr=False)
    lib: dict[str, bytes] = field(repr=False)
    seed: str = field(repr=False)
    limits: Limits = Limits()
    confinement: Confinement = Confinement.FULL
    # Folders that stay closed even if they lie among Python's own.
    private: tuple[str, ...] = ()
    redraw: bool = False

    @cached_property
    def digest(self) -> str:
        """Changes when anything that a result depends on changes."""
        settings = [self.lesson.solved, self.seed, asdict(self.limits), self.redraw]
        parts = [
            engine_digest(),
            json.dumps(settings).encode(),
            *self.tests.values(),
            *self.lib.values(),
        ]
        return digest_of(*parts)


def course_kit(
    course: "Course", lesson: str, confinement: Confinement, redraw: bool = False
) -> Kit:
    """The lesson and `lib` as they were released, with the hidden tests as they are now."""
    return Kit(
        course.lessons[lesson],
        tests_for(lesson, course.root / "solutions" / "tests"),
        read_tree(course.solved(lesson).parent / "lib"),
        course.seed,
        course.settings.limits,
        confinement,
        (str(course.root),),
        redraw,
    )


def tests_for(lesson: str, folder: Path) -> dict[str, bytes]:
    return {
        path.name: path.read_bytes()
        for path in sorted(folder.glob("*.*"))
        if path.name == f"test_{lesson}.py" or not path.name.startswith(("test_", "."))
    }


@cache
def engine_digest() -> bytes:
    """So that a mended grader does its work again."""
    package = Path(__file__).parent.parent
    parts = ("grading", "intake", "repair", "sandbox")
    sources = sorted(path for part in parts for path in package.glob(f"{part}/*.py"))
    sources += sorted(FOLDER.glob("*.py"))
    return digest_of(*(path.read_bytes() for path in sources)).encode()
