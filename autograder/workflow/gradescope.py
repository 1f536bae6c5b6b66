"""`linlab gradescope`: packs the engine with a course folder of one lesson."""

import json
import re
from importlib.metadata import requires
from pathlib import Path

from autograder.course.folder import SETTINGS, Course
from autograder.files import read_tree, write, zipped
from autograder.grading.spec import tests_for
from autograder.runner import FOLDER

# Grading one notebook needs no Jupyter server and no gradebook.
NOT_NEEDED = re.compile(r"jupy|nb|sqlalchemy|.*extra ==")


def pack(course: Course, lesson: str, visible: bool) -> Path:
    here = Path(__file__).parent
    own = [course.root / SETTINGS, course.seed_file, course.handout(lesson)]
    files = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in own}
    files |= _under(f"source/{lesson}", read_tree(course.solved(lesson).parent))
    files |= _under(
        "solutions/tests", tests_for(course.lessons[lesson], course.root / "solutions" / "tests")
    )
    files = _under("course", files) | _under("autograder", read_tree(here.parent))
    files |= _under("lib/runner", read_tree(FOLDER))
    needed = [line for line in requires("linlab") or [] if not NOT_NEEDED.match(line)]
    files["requirements.txt"] = "\n".join([*needed, *course.lessons[lesson].packages]).encode()
    files["options.json"] = json.dumps({"visible": visible}).encode()
    scripts = read_tree(here / "gradescope_files")
    # A checkout on Windows may have changed the line ends, which bash would not accept.
    files |= {name: text.replace(b"\r\n", b"\n") for name, text in scripts.items()}
    # Not under release/, from where files go to students.
    path = course.root / "gradescope" / f"{lesson}.zip"
    write(path, zipped(files, executable=scripts))
    return path


def _under(folder: str, tree: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in tree.items()}
