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

if TYPE_CHECKING:  # A worker has no use for settings and rosters, and starts sooner without.
    from autograder.course.folder import Course


@dataclass(frozen=True)
class GradingSpec:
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
        """Return a digest that changes when anything that a score depends on changes."""
        settings = [self.lesson.solved, self.seed, asdict(self.limits)]
        parts = [
            engine_digest().encode(),
            json.dumps(settings).encode(),
            *self.tests.values(),
            *self.lib.values(),
        ]
        return digest_of(*parts)

    @property
    def key(self) -> tuple[str, Confinement, bool]:
        """Specs with the same key can share a worker."""
        return self.digest, self.confinement, self.redraw


def course_spec(
    course: "Course", lesson: str, confinement: Confinement, redraw: bool = False
) -> GradingSpec:
    """The lesson and `lib` as they were released, with the hidden tests as they are now."""
    return GradingSpec(
        course.lessons[lesson],
        tests_for(course.lessons[lesson], course.root / "solutions" / "tests"),
        read_tree(course.solved(lesson).parent / "lib"),
        course.seed,
        course.settings.limits,
        confinement,
        (str(course.root),),
        redraw,
    )


def tests_for(lesson: Lesson, folder: Path) -> dict[str, bytes]:
    own = [f"test_{source}.py" for source in lesson.sources]
    return {
        path.name: path.read_bytes()
        for path in sorted(folder.glob("*.*"))
        if path.name in own or not path.name.startswith(("test_", "."))
    }


@cache
def engine_digest() -> str:
    """Return a digest of the code that decides scores, so that a mended grader grades again."""
    return source_digest("grading/*.py", "repair/*.py", "sandbox/*.py", "lesson.py", "testing.py")


def source_digest(*patterns: str) -> str:
    """Return a digest of the engine's files that match, and of the code that runs answers."""
    package = Path(__file__).parent.parent
    paths = [path for pattern in patterns for path in sorted(package.glob(pattern))]
    return digest_of(*(path.read_bytes() for path in [*paths, *sorted(FOLDER.glob("*.py"))]))
