"""Instructors change the course in their own folder."""

import re
import shutil

import pytest

from autograder.authoring.catalogue import filled_in, read_catalogue
from autograder.authoring.material import Material, shipped
from autograder.course.folder import Course
from autograder.files import read_tree
from tests.support import LESSON, WRONG_SLOPE, Homework, hand_in, linlab, points, scores

SOURCE = f"solutions/{LESSON}.md"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_the_guides_ridge_lesson_is_built_released_and_graded(course):
    shutil.copytree(shipped().root / "docs" / "ridge", course, dirs_exist_ok=True)
    assert "12_ridge: sound" in linlab(course, "build", "12").stdout
    linlab(course, "release", "12")
    lesson = Course(course).lessons["12_ridge"]
    catalogue = read_catalogue(Material(course).catalogue(lesson.id), lesson)
    for number, known in enumerate(catalogue):
        hand_in(
            course / "class", f"s{number}", filled_in(lesson.handout, {"fit_ridge": known.source})
        )
    linlab(course, "grade", "class")
    for number, known in enumerate(catalogue):
        row = scores(course, lesson.id)[f"s{number}"]["fit_ridge"]
        assert row["status"] == "passed" if known.right else known.sentence in row["message"]


def test_an_exercise_is_dropped_and_points_are_changed_before_the_class_starts(course):
    text = (course / SOURCE).read_text(encoding="utf-8")
    edit(course / SOURCE, re.search(r"### Exercise 5.*?(?=## Recap)", text, re.DOTALL)[0], "")
    edit(course / SOURCE, "points: 3\noff_limits", "points: 10\noff_limits")
    assert "Building it first" in linlab(course, "release", "02").stdout
    hand_in(course / "class", "ann", Homework())
    linlab(course, "grade", "class")
    rows = scores(course)["ann"]
    assert "fit_hinged_slope" not in rows and rows["fit_slope"]["points"] == "10"


def test_an_edit_does_not_reach_a_graded_class_until_it_is_forced(course):
    hand_in(course / "class", "ann", Homework(fit_slope=WRONG_SLOPE))
    linlab(course, "grade", "class")
    released = read_tree(course / "source")
    edit(course / SOURCE, "points: 2", "points: 0")
    assert "--force" in linlab(course, "release", "02", check=False).stderr
    assert read_tree(course / "source") == released
    assert "1 unchanged" in linlab(course, "grade", "class").stdout
    linlab(course, "release", "02", "--force")
    assert "objective_curve: 2 -> 0" in linlab(course, "grade", "class").stdout
    assert sum(points(scores(course)["ann"]).values()) == 7


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (
            SOURCE,
            "points: 2",
            "pionts: 2",
            r"line\.md, cell \d+ \(line \d+\): unknown key 'pionts'",
        ),
        (SOURCE, "### END SOLUTION", "", r"cell \d+ .*put the solution between"),
        (SOURCE, "adults = data.adults()", "adults = oops", r"line\.md, cell 5 .*NameError"),
        (
            f"solutions/answers/{LESSON}.py",
            "% right: a ratio",
            "% wrong: a ratio",
            r"line\.py, line \d+: this wrong answer is not marked wrong",
        ),
        (
            f"solutions/answers/{LESSON}.py",
            "% wrong: You averaged",
            "% right: ",
            "this right answer loses points",
        ),
    ],
)
def test_a_failed_build_names_the_place_and_writes_nothing(course, file, old, new, complaint):
    edit(course / file, old, new)
    before = read_tree(course)
    done = linlab(course, "build", "02", check=False)
    assert done.returncode == 1 and re.search(complaint, done.stderr), done.stderr
    assert read_tree(course) == before


def test_building_twice_changes_nothing(course):
    linlab(course, "build", "02")
    before = read_tree(course)
    linlab(course, "build", "02")
    assert read_tree(course) == before


def test_the_demo_grades_every_kind_of_work(tmp_path):
    printed = linlab(tmp_path, "demo").stdout
    assert "30 graded" in printed and "feedback" in printed and "linlab open" in printed
    rows = [row for own in scores(tmp_path / "linlab-demo").values() for row in own.values()]
    assert {row["status"] for row in rows} == {
        "passed",
        "wrong",
        "not_attempted",
        "awaiting_review",
    }
    assert any("still running" in row["message"] for row in rows)
