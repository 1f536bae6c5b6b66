"""`hand_in`, typed into an IPython shell beside a saved notebook."""

import os
import sys
import types

import pytest

from autograder.authoring.material import shipped
from autograder.files import write
from lib.runner import Limits
from lib.selfcheck import rehearsal, saved
from tests.grading.accidents import BLANK, slope, under
from tests.support import LESSON, RIGHT_SLOPE, WRITTEN, WRONG_SLOPE, Homework, python

HAND_IN = f"hand_in({LESSON!r})"
ENDLESS = "def fit_slope(x, y):\n    while True: pass"
TIGHT = Limits(seconds=0.6, memory_mb=200)


def test_it_reports_on_the_saved_file_and_not_on_the_kernel(cell, tmp_path):
    lost_helper = "def objective_derivative(w, x, y):\n    return helper(w, x, y)"
    cell(f"{RIGHT_SLOPE} + 0\ndef helper(w, x, y):\n    return -2 * x @ (y - w * x)")
    homework = Homework(
        fit_slope=WRONG_SLOPE,
        search_slope=None,
        one_bad_point=None,
        objective_derivative=lost_helper,
    )
    write(tmp_path / "old.ipynb", Homework().save())
    os.utime(tmp_path / "old.ipynb", (0, 0))
    write(tmp_path / "mine (1).ipynb", homework.save())
    printed = cell(HAND_IN)
    for expected in [
        "✓ `objective_curve` passes",
        "○ `search_slope` is blank",
        "name 'helper' is not defined",
        "✗ `fit_slope` fails",
        "The saved version is not the one you last ran",
        "It calls `fit_slope`, which fails too",
        "○ Question 1 is blank",
        f"Upload {tmp_path / 'mine (1).ipynb'}",
        "other copies: old.ipynb",
        "20 seconds for your cells, 5 for each exercise, and 512 MB",
    ]:
        assert expected in printed
    assert "Question 2" not in printed


@pytest.mark.parametrize(
    ("homework", "said"),
    [
        (Homework().add("fit_slope = lambda x, y: 0"), "✗ `fit_slope` fails"),
        (slope("math.sqrt(2)", before=under("try:", "import math") + "\nexcept: pass"), "✓ `fit_s"),
        (Homework(fit_slope=f"{RIGHT_SLOPE}\nprint(fit_slope("), "✓ `fit_slope`"),
        (Homework().add("np = 3"), "will make this repair, and report it: The name `np`"),
        (Homework(fit_slope="def fit_slope(x, y)\n    return 1"), "It has a syntax error"),
        (slope("np.polyfit(x, y, 0)"), "uses `numpy.polyfit`, which is off limits"),
        (slope("import os; os._exit(0)"), "made Python exit"),
        (slope("import os; os.system('true')"), "runs no other programs"),
        (Homework(read_the_residuals=""), "Question 2 is blank"),
    ],
)
def test_it_finds_what_the_grader_finds(cell, tmp_path, homework, said):
    write(tmp_path / "lab.ipynb", homework.save())
    assert said in cell(HAND_IN)


def test_it_finds_a_written_answer_in_a_new_cell(cell, tmp_path):
    homework = Homework(one_bad_point=None)
    homework.add(WRITTEN["one_bad_point"], "question 1 here", "markdown")
    write(tmp_path / "lab.ipynb", homework.save())
    assert "blank" not in cell(HAND_IN)


def test_it_names_helper_files_and_changes_no_file_or_variable(cell, tmp_path):
    homework = slope("one()", before="from helpers import one\nmine = 0\nnp.save('kept.npy', 0)")
    write(tmp_path / "lab.ipynb", homework.save())
    write(tmp_path / "helpers.py", "def one(): return 1")
    cell("mine = 7\nnp.save('kept.npy', 7)\nnp.random.seed(1)")
    printed = cell(HAND_IN)
    assert "✓ `fit_slope`" in printed and "upload them with it: helpers.py, kept.npy" in printed
    assert cell("print(mine, np.load('kept.npy'), np.random.randint(100))") == "7 7 37"


def test_it_points_to_an_old_definition_further_down(cell, tmp_path):
    write(tmp_path / "lab.ipynb", Homework().add(WRONG_SLOPE).save())
    cell(RIGHT_SLOPE)
    printed = cell(HAND_IN)
    assert "defined more than once" in printed and "`return y.sum() / x.sum()`" in printed
    assert "save, then" not in printed


def test_it_speaks_of_the_notebook_whose_cells_this_kernel_ran(cell, tmp_path):
    write(tmp_path / "finished.ipynb", Homework().save())
    os.utime(tmp_path / "finished.ipynb", (10**9, 10**9))
    write(tmp_path / "newer.ipynb", Homework(fit_slope=WRONG_SLOPE).save())
    write(tmp_path / f"{LESSON}.ipynb", BLANK)
    cell(RIGHT_SLOPE)
    printed = cell(HAND_IN)
    assert f"Upload {tmp_path / 'finished.ipynb'} It was saved on 09 September 2001" in printed


def test_another_lesson_with_a_pasted_function_is_no_copy_of_this_one(cell, tmp_path):
    capstone = shipped().handout("10_capstone").read_text(encoding="utf-8")
    write(
        tmp_path / "cap.ipynb",
        capstone.replace("def log_error(price, predicted", "def fit_slope(x, y"),
    )
    assert "cap.ipynb" not in cell(HAND_IN)


def test_a_fresh_bundle_has_nothing_to_upload(cell, tmp_path):
    write(tmp_path / f"{LESSON}.ipynb", BLANK)
    printed = cell(HAND_IN)
    assert "holds no work yet" in printed and "Upload" not in printed and "min ago" not in printed


def test_in_colab_it_checks_the_live_answers_and_says_so(cell, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", types.ModuleType("google.colab"))
    monkeypatch.setattr(saved, "course_limits", lambda: TIGHT)
    write(tmp_path / f"{LESSON}.ipynb", BLANK)
    cell(f"calls = []\n{ENDLESS}")
    cell("def objective_derivative(w, x, y):\n    calls.append(1)\n    return -2 * x @ (y - w * x)")
    printed = cell(HAND_IN)
    for expected in ["the live answers", "✓ `objective_derivative`", "still running after 0.6"]:
        assert expected in printed
    assert cell("print(calls)") == "[]"


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
@pytest.mark.parametrize(
    ("homework", "state", "said"),
    [
        (Homework(fit_slope=ENDLESS), "wrong", "still running after"),
        (slope("import time; big = np.ones(50 * 10**6); time.sleep(9)"), "wrong", "than 200 MB"),
        (slope("K", before="K = 1\nwhile K: K += 1"), "passed", "leave it to staff"),
        (slope("BIG", before="BIG = np.ones(17 * 10**6)"), "passed", "MB of memory"),
    ],
)
def test_it_warns_of_the_graders_limits(tmp_path, homework, state, said, start_method):
    """Windows and macOS spawn their processes."""
    write(tmp_path / "lab.ipynb", homework.save())
    program = f"""import sys; sys.path.insert(0, {str(rehearsal.LIB.parent)!r})
from lib.selfcheck import rehearsal as r
from lib.runner import Limits
r.START_METHOD, r.course_limits = {start_method!r}, lambda: {TIGHT}
r.main("lab.ipynb", {LESSON!r})"""
    finding = python(tmp_path, "-c", program).stdout.splitlines()[3]
    assert f'"state": "{state}"' in finding and said in finding
