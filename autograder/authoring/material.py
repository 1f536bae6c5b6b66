"""Where a course's files lie: the same in this repository, in the wheel and in a course folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from autograder.course.folder import SETTINGS
from autograder.course.settings import LessonPolicy, load_settings
from autograder.errors import LinlabError
from autograder.files import read_tree
from autograder.lesson import names_lesson

# Files of `lib` that students should find at the top of their folder.
STUDENT_FILES = "for_students/"


@dataclass(frozen=True)
class Material:
    root: Path

    @property
    def authored(self) -> list[str]:
        """The lessons that have a source of their own."""
        return sorted(path.stem for path in self.root.glob("solutions/[0-9]*.md"))

    @cached_property
    def homework(self) -> dict[str, LessonPolicy]:
        """The lessons that course.toml puts together from parts."""
        policies = load_settings(self.root / SETTINGS).lessons
        return {name: policy for name, policy in policies.items() if policy.parts}

    @property
    def lessons(self) -> list[str]:
        return [*self.authored, *sorted(self.homework)]

    def short_name(self, lesson: str) -> str:
        return lesson if lesson in self.homework else lesson.partition("_")[0]

    def origin(self, lesson: str) -> str:
        """Where its author should look, for messages."""
        is_homework = lesson in self.homework
        return f"{SETTINGS}'s `lessons.{lesson}`" if is_homework else str(self.source(lesson))

    @property
    def tests(self) -> Path:
        return self.root / "solutions" / "tests"

    def source(self, lesson: str) -> Path:
        return self.root / "solutions" / f"{lesson}.md"

    def solved(self, lesson: str) -> Path:
        return self.root / "solutions" / f"{lesson}.ipynb"

    def catalogue(self, lesson: str) -> Path:
        return self.root / "solutions" / "answers" / f"{lesson}.py"

    def written_answers(self, lesson: str) -> Path:
        """Optional answers to the lesson's questions, for simulated classes."""
        return self.catalogue(lesson).with_suffix(".json")

    def handout(self, lesson: str) -> Path:
        return self.root / "notebooks" / f"{lesson}.ipynb"

    def examples(self, lesson: str) -> Path:
        return self.root / "lib" / "examples" / f"{lesson}.py"

    def key(self, lesson: str) -> Path:
        return self.examples(lesson).with_suffix(".json")

    def lib(self, lessons: Sequence[str], sources: Sequence[str] = ()) -> dict[str, bytes]:
        """The files of `lib`, with the examples of these lessons only.

        A homework also needs the examples of its `sources`. Once it is built, its key names them.
        """
        tree = read_tree(self.root / "lib")
        homework = self.homework.keys() & lessons
        keys = (json.loads(tree.get(f"examples/{name}.json", "{}")) for name in homework)
        borrowed = {*sources, *(x for key in keys for x in key.get("sources", []))}
        known = {*self.lessons, *(path.stem for path in self.root.glob("lib/examples/*.handout"))}
        others = tuple(f"examples/{lesson}." for lesson in known.difference(lessons))
        return {
            name: content
            for name, content in tree.items()
            if not name.startswith(others) or name in {f"examples/{x}.py" for x in borrowed}
        }


def shipped() -> Material:
    """The course that came with this installation."""
    checkout = Path(__file__).resolve().parents[2]
    packaged = find_spec("linlab_course")
    if (checkout / "pyproject.toml").exists() or not packaged:
        return Material(checkout)
    return Material(Path(next(iter(packaged.submodule_search_locations or []))))


def editable() -> Material:
    """The course folder or checkout that the command runs in."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "lib").is_dir() and Material(folder).authored:
            return Material(folder)
    raise LinlabError("There are no lessons here. Go into a course folder: see `linlab init`.")


def nearest() -> Material:
    """The lessons that the command runs among, or else the shipped ones."""
    try:
        return editable()
    except LinlabError:
        return shipped()


def find_lessons(names: Sequence[str], lessons: list[str]) -> list[str]:
    """The lessons that these names stand for, or all of them if there are no names."""
    return sorted({find_lesson(name, lessons) for name in names}) or lessons


def find_lesson(name: str, lessons: list[str], kind: str = "lesson") -> str:
    """The lesson that `name` stands for: its id, its file or its number."""
    for lesson in lessons:
        if names_lesson(Path(name).stem, lesson):
            return lesson
    raise LinlabError(f"There is no {kind} {name!r}. There are: {', '.join(lessons) or 'none'}.")
