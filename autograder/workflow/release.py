"""`linlab release`: freezes lessons for grading, and packs the students' bundle."""

import copy
import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from autograder.authoring.build import build, built_lesson, is_stale
from autograder.authoring.handout import handout_record
from autograder.authoring.material import STUDENT_FILES, Material
from autograder.authoring.notice import with_notice
from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.files import write, write_tree, zipped
from autograder.lesson import Lesson
from autograder.records.opening import open_term
from autograder.records.term import Term
from autograder.runner import Json, dig, serialize

# Only nbgrader's own executor runs this. It gets its score from the same hidden tests.
HIDDEN_TESTS = """
### BEGIN HIDDEN TESTS
from autograder.workflow.in_kernel import show_points
show_points("{lesson}", "{exercise}")
### END HIDDEN TESTS"""


def release(course: Course, names: Sequence[str], force: bool, say: Callable[[str], None]) -> Path:
    material = Material(course.root)
    with open_term(course) as term:
        for name in names:
            if is_stale(material, name):
                say(f"{name} is new or has changed. Building it first.")
                build(material, name)
        lessons = [_with_due_date(course, built_lesson(material, name)) for name in names]
        for lesson in lessons:
            _protect_graded_work(term, lesson, force)
        for lesson in lessons:
            _freeze(course, lesson, material.lib([lesson.id]))
        numbers = map(material.short_name, names)
        stem = "linlab" if list(names) == material.lessons else "-".join(["linlab", *numbers])
        bundle = course.root / "release" / f"{stem}.zip"
        limits = {"limits.json": json.dumps(asdict(course.settings.limits)).encode()}
        files = _bundle_files(lessons, material.lib(list(names)) | limits)
        write(bundle, zipped({f"{stem}/{name}": content for name, content in files.items()}))
    return bundle


def _with_due_date(course: Course, lesson: Lesson) -> Lesson:
    due = course.settings.lesson(lesson.id).due
    local = due and due.astimezone(course.settings.time_zone)
    return replace(lesson, handout=with_notice(lesson.handout, local))


def _protect_graded_work(term: Term, lesson: Lesson, force: bool) -> None:
    released = term.course.released(lesson.id)
    changed = released and (released.cells, released.items) != (lesson.cells, lesson.items)
    if changed and not force and term.lesson_results(lesson.id):
        raise LinlabError(
            f"{lesson.id} has changed since it was released, and work on it is already graded. "
            "Release the other lessons by name, or add --force and then grade it again."
        )


def _freeze(course: Course, lesson: Lesson, lib: dict[str, bytes]) -> None:
    from autograder.records.registration import register

    source, registered = _nbgrader_notebooks(lesson)
    register(course, lesson.id, registered)
    for path, notebook in [(course.solved, source), (course.handout, lesson.handout)]:
        folder = path(lesson.id).parent / "lib"
        shutil.rmtree(folder, ignore_errors=True)
        write_tree(folder, lib)
        write(path(lesson.id), serialize(notebook))


def _nbgrader_notebooks(lesson: Lesson) -> tuple[Json, Json]:
    """The solved notebook and the handout, both with hidden tests, as nbgrader expects them."""
    import nbformat
    from nbgrader.preprocessors import ComputeChecksums

    source, handout = copy.deepcopy(lesson.solved), copy.deepcopy(lesson.handout)
    for cell in source["cells"] + handout["cells"]:
        cell["source"] = "".join(cell["source"])
        if (exercise := dig(cell, "metadata", "nbgrader", "grade_id")) in lesson.given.exercises:
            cell["source"] += HIDDEN_TESTS.format(lesson=lesson.id, exercise=exercise)
    return source, ComputeChecksums().preprocess(nbformat.from_dict(handout), {})[0]


def _bundle_files(lessons: Sequence[Lesson], lib: dict[str, bytes]) -> dict[str, bytes]:
    files = {f"{lesson.id}.ipynb": serialize(lesson.handout) for lesson in lessons}
    for lesson in lessons:
        lib |= handout_record(lesson)
    packages = dict.fromkeys(f"{each}\n" for lesson in lessons for each in lesson.packages)
    requirements = f"{STUDENT_FILES}requirements.txt"
    lib[requirements] = lib.get(requirements, b"") + "".join(packages).encode()
    for name, content in lib.items():
        on_top = name.startswith(STUDENT_FILES)
        files[name.removeprefix(STUDENT_FILES) if on_top else f"lib/{name}"] = content
    return files
