"""Nothing is lost, whatever happens to a run or between runs."""

import contextlib
import copy
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time

import psutil
import pytest

from autograder.authoring.material import shipped
from autograder.authoring.simulate import simulated_class
from autograder.files import read_tree
from tests.support import (
    LESSON,
    POINTS,
    SCRIPTS,
    WRONG_SLOPE,
    Homework,
    feedback,
    hand_in,
    linlab,
    mark_by_hand,
    points,
    scores,
)

TESTS = f"solutions/tests/test_{LESSON}.py"
GRADES = """SELECT s.student_id, c.name, g.auto_score, g.needs_manual_grade FROM grade g
    JOIN base_cell c ON c.id = g.cell_id JOIN submitted_notebook n ON n.id = g.notebook_id
    JOIN submitted_assignment s ON s.id = n.assignment_id ORDER BY 1, 2"""


def outcome(course):
    with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as database:
        grades = database.execute(GRADES).fetchall()
    return grades, read_tree(course / "results"), read_tree(course / "autograded")


def start(course, **options):
    command = [SCRIPTS / "linlab", "grade", "class"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(
        command, cwd=course, text=True, start_new_session=True, **pipes, **options
    )


@pytest.fixture(scope="module")
def unbroken(new_course):
    course = new_course()
    for number, notebook in enumerate(simulated_class(shipped(), LESSON, 60, hanging=1)):
        hand_in(course / "class", f"simulated-{number}", notebook)
    began = time.monotonic()
    linlab(course, "grade", "class")
    return course, time.monotonic() - began


@pytest.fixture(scope="module")
def graded_pair(new_course):
    course = new_course()
    hand_in(course / "class", "ann", Homework())
    hand_in(course / "class", "bob", Homework(fit_slope=WRONG_SLOPE))
    linlab(course, "grade", "class")
    return course


@pytest.fixture
def pair(graded_pair, tmp_path):
    return shutil.copytree(graded_pair, tmp_path / "course")


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_runs_killed_at_random_moments_end_like_an_unbroken_one(course, unbroken, blow, tmp_path):
    reference, seconds = unbroken
    shutil.copytree(reference / "class", course / "class")
    moments = random.Random(int(blow))
    for step in range(4):
        run = start(course, env={**os.environ, "TMPDIR": str(tmp_path)})
        time.sleep(seconds * moments.uniform(0.1 + 0.15 * step, 0.3 + 0.15 * step))
        family = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, blow)
        assert "Traceback" not in run.communicate(timeout=60)[0]
        _, alive = psutil.wait_procs(family, timeout=0)
        deadline = time.monotonic() + 20
        while alive and time.monotonic() < deadline:
            alive = [each for each in alive if _is_running(each)]
            time.sleep(0.05)
        assert not alive
    linlab(course, "grade", "class")
    assert outcome(course) == outcome(reference)
    assert not list(tmp_path.glob("linlab-*"))


def _is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_two_runs_at_once_take_turns(course, unbroken):
    shutil.copytree(unbroken[0] / "class", course / "class")
    runs = [start(course), start(course)]
    printed = sorted(run.communicate(timeout=300)[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert "60 graded" in printed[0] and "Waiting" in printed[1] and "60 unchanged" in printed[1]
    assert outcome(course) == outcome(unbroken[0])


def test_a_replaced_file_alone_is_graded_again_and_the_change_is_listed(pair):
    assert "0 graded, 2 unchanged" in linlab(pair, "grade", "class").stdout
    hand_in(pair / "class", "bob", Homework())
    printed = linlab(pair, "grade", "class").stdout
    assert "1 graded, 1 unchanged" in printed and "bob, fit_slope: 0 -> 3" in printed
    assert points(scores(pair)["bob"]) == POINTS
    assert Homework(fit_slope=WRONG_SLOPE).save() in read_tree(pair / ".kept").values()


def test_an_added_test_regrades_everyone_on_record(pair):
    with (pair / TESTS).open("a") as file:
        file.write('\n@exercise("fit_slope", weight=6)\ndef test_easy(answer):\n')
        file.write("    assert answer(np.ones(2), np.ones(2)) == 1\n")
    printed = linlab(pair, "grade", f"class/ann/{LESSON}.ipynb", "--student", "ann").stdout
    assert "2 graded" in printed and "bob, fit_slope: 0 -> 1.5" in printed


def test_manual_marks_stay_unless_their_answer_changes(pair):
    mark_by_hand(pair, "bob", "one_bad_point", 2.5, "Nearly.")
    mark_by_hand(pair, "bob", "read_the_residuals", 1, "Look again.")
    mark_by_hand(pair, "bob", "fit_slope", 1)
    better = Homework(fit_slope=WRONG_SLOPE, read_the_residuals="A better answer.")
    for notebook in [
        better,
        copy.deepcopy(better).add("1"),
    ]:
        hand_in(pair / "class", "bob", notebook)
        linlab(pair, "grade", "class")
        rows = scores(pair)["bob"]
        assert (rows["one_bad_point"]["points"], rows["fit_slope"]["points"]) == ("2.5", "1")
        assert rows["read_the_residuals"]["status"] == "awaiting_review"
        assert "Nearly." in feedback(pair, "bob") and "Look again." in feedback(pair, "bob")
    mark_by_hand(pair, "bob", "read_the_residuals", 3)
    linlab(pair, "export")
    assert "bob,,,15.5," in (pair / "results" / "grades.csv").read_text()


def test_a_test_that_breaks_leaves_earlier_results_whole_and_tells_staff(pair):
    before, sound = scores(pair), (pair / TESTS).read_text()
    (pair / TESTS).write_text(sound + "\noops(")
    hand_in(pair / "class", "cat", Homework().add("# Cat's own."))
    printed = linlab(pair, "grade", "class").stdout
    assert "hidden tests did not load" in printed
    assert {name: scores(pair)[name] for name in before} == before
    assert set(points(scores(pair)["cat"]).values()) == {None}
    (pair / TESTS).write_text(sound)
    assert "did not load" not in linlab(pair, "grade", "class").stdout
    assert points(scores(pair)["cat"]) == POINTS


@pytest.mark.parametrize("room", [1_000, 40_000, 100_000])
def test_a_full_disk_gives_no_zero_and_harms_nothing(pair, room):
    """A cap on file size makes writes fail as a full disk does."""
    before = scores(pair)
    hand_in(pair / "class", "cat", Homework())
    run = start(pair, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    printed = run.communicate(timeout=300)[0]
    assert "Traceback" not in printed and ("Error:" in printed or "Needs attention" in printed)
    after = scores(pair)
    assert {name: after[name] for name in before} == before
    assert "cat" not in after or 0 not in points(after["cat"]).values()
    linlab(pair, "grade", "class")
    assert points(scores(pair)["cat"]) == POINTS
