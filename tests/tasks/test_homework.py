"""A homework from parts of several lessons."""

import json
import os
import re
import shutil
import zipfile

import pytest

from autograder.authoring.build import author_spec, build
from autograder.authoring.catalogue import filled_in, solutions_of
from autograder.authoring.homework import composed
from autograder.authoring.material import Material, shipped
from autograder.course.folder import Course
from autograder.course.settings import LessonPolicy
from autograder.grading.worker_pool import grade_notebook
from autograder.runner import cells_of, split_cell
from tests.course.solved import lessons
from tests.support import hand_in, linlab, scores
from tests.tasks.test_kinds import work

SETTINGS = """time_zone = "Europe/Paris"
[lessons.hw1]
parts = ["03", "fit_standardized", "k_fold_indices", "08/audit_a_report"]
due = "2027-03-09 17:00"
points = { k_fold_indices = 10 }
"""
TASKS = [(lesson, item.id) for lesson in lessons() for item in lesson.items]


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    (course / "course.toml").write_text(SETTINGS)
    linlab(course, "release", "03")
    linlab(course, "release", "hw1")
    return course


def test_it_is_one_notebook_numbered_afresh_with_its_points_and_due_date(course):
    with zipfile.ZipFile(course / "release" / "linlab-hw1.zip") as bundle:
        (name,) = [each for each in bundle.namelist() if each.endswith(".ipynb")]
        text = "\n".join(cell.source for cell in cells_of(json.loads(bundle.read(name))))
    assert re.findall(r"### Exercise (\d+)", text) == [str(n) for n in range(1, 11)]
    assert re.findall(r"### Question (\d+)", text) == ["1", "2", "3"]
    assert "`k_fold_indices` (10)" in text and "Tuesday, 9 March 2027 at 17:00 CET" in text
    assert "`fit_with_offset` (0)" in text and text.count("earns no points") == 3
    assert text.count("These rules hold") == 3 and text.count("raise NotImplementedError") == 10
    assert "def fold_errors" not in text and "SOLUTION" not in text


def test_it_is_one_grade_and_is_told_from_the_lesson_that_it_holds(course):
    released = Course(course).lessons
    homework, skipped = released["hw1"], dict.fromkeys(["fit_with_offset", "standardize"])
    wrong = "def k_fold_indices(n, k, rng):\n    return np.array_split(np.arange(n), k)"
    hand_in(course / "class", "ann", work(homework, **skipped), "a.ipynb")
    hand_in(course / "class", "bob", work(homework, k_fold_indices=wrong), "a.ipynb")
    hand_in(course / "other", "cy", work(released["03_normal_equations"]), "a.ipynb")
    assert "hw1: 2 graded" in linlab(course, "grade", "class").stdout
    assert "03_normal_equations: 1 graded" in linlab(course, "grade", "other").stdout
    rows = scores(course, "hw1")
    assert all(rows["ann"][x.id]["points"] == f"{x.points:g}" for x in homework.exercises)
    assert "Shuffle all" in rows["bob"]["k_fold_indices"]["message"]
    assert rows["ann"]["audit_a_report"]["status"] == "not_attempted"
    # A new due date is no new lesson.
    (course / "course.toml").write_text(SETTINGS.replace("03-09", "03-16"))
    linlab(course, "release", "hw1")
    assert "2 unchanged" in linlab(course, "grade", "class").stdout
    assert "16 March" in Course(course).handout("hw1").read_text("utf-8")
    linlab(course, "export", "--lesson", "hw1"), linlab(course, "gradescope", "hw1")
    linlab(course, "site")
    assert "deal the folds" in (course / "site" / "hw1.html").read_text("utf-8")


def test_one_part_s_variable_does_not_replace_another_s_answer(new_course):
    course = new_course()
    shutil.copytree(shipped().root / "docs" / "kinds", course, dirs_exist_ok=True)
    for path in course.glob("solutions/**/*20_plants.*"):
        path.write_text(path.read_text("utf-8").replace("w_line", "price"), "utf-8")
    parts = '["centered", "at_five", "after_doubling", "fit_standardizer"]'
    (course / "course.toml").write_text(f"[lessons.mixed]\nparts = {parts}\n")
    linlab(course, "release", "mixed")
    lesson = Course(course).lessons["mixed"]
    hand_in(course / "class", "ann", work(lesson), "mixed.ipynb")
    assert "Repaired" not in linlab(course, "grade", "class", "--lesson", "mixed").stdout
    assert {row["status"] for row in scores(course, "mixed")["ann"].values()} == {"passed"}
    assert "## Summaries" in [cell.source for cell in lesson.cells]
    assert lesson.packages == ["pandas>=2"]


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ('parts = ["k_fold_indice"]', "Did you mean `k_fold_indices`?"),
        ('parts = "03"', "should be a list"),
        ('parts = ["fit_slope"]\npoints = { fit_ridge = 1 }', "is not among its parts"),
        ("points = { fit_slope = 1 }", "only for a homework"),
    ],
)
def test_a_mistake_in_the_parts_is_named(new_course, table, complaint):
    course = new_course()
    (course / "course.toml").write_text(f"[lessons.hw1]\n{table}\n")
    assert complaint in linlab(course, "release", "hw1", check=False).stderr


def test_each_single_task_comes_with_every_name_that_its_cells_use():
    for lesson, task in TASKS:
        solved = composed("hw", LessonPolicy(), {lesson.id: [task]}, {lesson.id: lesson})
        used, bound = names_in(cells_of(solved))
        assert used & names_in(cells_of(lesson.solved))[1] <= bound, task


def names_in(cells):
    steps = [x for cell in cells if cell.kind == "code" for x in split_cell(cell.source).statements]
    return [{name for x in steps for name in getattr(x, part)} for part in ("reads", "binds")]


# To try them all, which takes minutes, set `LINLAB_EVERY_TASK=1`.
@pytest.mark.parametrize(
    "task", [task for _, task in TASKS][:: 1 if os.environ.get("LINLAB_EVERY_TASK") else 28]
)
def test_a_homework_of_one_task_builds_and_grades(new_course, task):
    course = new_course()
    (course / "course.toml").write_text(f'[lessons.one]\nparts = ["{task}"]\n')
    lesson = build(Material(course), "one")
    assert [item.id for item in lesson.items if item.points] == [task]
    only_that = {x.exercise: x.source for x in solutions_of(lesson) if x.exercise == task}
    notebook = filled_in(lesson.handout, only_that or {task: "My answer."})
    marks = grade_notebook(author_spec(Material(course), lesson), notebook).marks
    assert [x.status for x in marks if x.id == task] == [
        "passed" if only_that else "awaiting_review"
    ]
