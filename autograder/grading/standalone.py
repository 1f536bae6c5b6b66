"""Hidden tests under plain pytest: `pytest solutions/tests/test_NN_name.py --notebook FILE`."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from autograder.course.folder import course_around
from autograder.errors import LinlabError
from autograder.files import read_tree
from autograder.grading.answer import Answer, Runners
from autograder.grading.open_sandbox import open_sandbox
from autograder.grading.spec import GradingSpec
from autograder.grading.worker_pool import require_confinement
from autograder.lesson import Lesson
from autograder.repair.notebook import Unusable, read_notebook
from autograder.runner import Notebook, Run, Runner, files_beside, flaw_in_form
from autograder.sandbox.confinement import Confinement

SESSIONS = pytest.StashKey[dict[Path, tuple[Lesson, Runner, dict[str, Run]]]]()


def answer_for(request: pytest.FixtureRequest) -> Iterator[Any]:
    sessions = request.config.stash.setdefault(SESSIONS, {})
    if request.path not in sessions:
        sessions[request.path] = *_open(request), {}
    lesson, runner, runs = sessions[request.path]
    name = request.node.get_closest_marker("exercise").args[0]
    if name not in runner.notebook.handout.exercises:
        pytest.skip(f"the lesson has no exercise `{name}`")
    # A test here cannot be tried again. With every attempt tied, the forgiving one is chosen.
    if name not in runs:
        runs[name] = runner.best(name, lambda run: (0, True)).run
    best = runs[name]
    if not best.definition:
        flaw = flaw_in_form(best) or "was not attempted"
        fail = partial(pytest.fail, f"`{name}` {flaw}", pytrace=False)
        yield fail() if runner.notebook.handout.kinds[name].is_value else lambda *given: fail()
        return
    with runner.run(best.plan) as run:
        keep_inputs = next(each.keep_inputs for each in lesson.exercises if each.id == name)
        yield Answer(run, keep_inputs).for_tests()


def seed_for(request: pytest.FixtureRequest) -> str:
    course = course_around(request.path.parent)
    return str(request.config.getoption("--course-seed") or (course.seed if course else 0))


def _open(request: pytest.FixtureRequest) -> tuple[Lesson, Runner]:
    root, name = request.path.parents[2], request.path.stem.removeprefix("test_")
    handout, solved = (root / folder / f"{name}.ipynb" for folder in ("notebooks", "solutions"))
    notebook = request.config.getoption("--notebook") or solved
    confinement = Confinement.NONE if request.config.getoption("--unconfined") else Confinement.FULL
    try:
        if confinement == Confinement.FULL:
            require_confinement()
        lesson = Lesson(name, json.loads(handout.read_bytes()), json.loads(solved.read_bytes()))
        file = read_notebook(notebook.read_bytes())
        helpers = file.helpers or files_beside(notebook, file.code)
    except Unusable as cause:
        pytest.exit(f"{notebook} {cause}.")
    except (LinlabError, OSError) as error:
        pytest.exit(str(error))
    spec = GradingSpec(
        lesson, {}, read_tree(root / "lib"), "", confinement=confinement, private=(str(root),)
    )
    sandbox = open_sandbox(spec)
    request.config.add_cleanup(sandbox.close)
    return lesson, Runners(lesson, sandbox).of(Notebook(file.cells, lesson.given, helpers))
