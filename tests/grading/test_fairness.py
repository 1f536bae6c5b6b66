"""Partial credit, faults that are not the student's, and what feedback may reveal."""

import json
import os
import re
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from autograder.authoring.build import author_spec, built_lesson
from autograder.authoring.catalogue import filled_in, solutions_of
from autograder.authoring.material import shipped
from autograder.grading.worker_pool import WORKERS, WorkerClient, cores, grade_notebook
from autograder.runner import Limits
from autograder.sandbox.confinement import Confinement
from tests.grading.accidents import slope
from tests.support import LESSON, POINTS, WRONG_SLOPE, Homework, lesson

TESTS = f"test_{LESSON}.py"
BY_HINGE = "def fit_slope(x, y):\n    return fit_hinged_slope(x, y, 0, 0)"
WRONG_HINGE = "def fit_hinged_slope(x, y, x0, y0):\n    return (y - y0).sum() / (x - x0).sum()"
HEADER = "import pytest\nfrom autograder.testing import *\n@pytest.mark.exercise('fit_slope')\n"


@pytest.fixture(scope="module")
def spec():
    yield author_spec(shipped(), lesson())
    WORKERS.close()


def marks(spec, homework):
    return {mark.id: mark for mark in grade_notebook(spec, homework.save()).marks}


def test_a_guard_that_fails_one_edge_keeps_most_of_the_points(spec):
    guarded = "def fit_slope(x, y):\n    return x @ y / (x @ x) if x @ x > 1e-20 else 0.0"
    mark = marks(spec, Homework(fit_slope=guarded))["fit_slope"]
    assert (mark.status, mark.points) == ("wrong", 2.5)
    assert [loss.points for loss in mark.losses] == [0.5]
    assert "very small or very large units" in mark.message


def test_changing_an_input_is_charged_once(spec):
    source = "def fit_slope(x, y):\n    w = x @ y / (x @ x)\n    y[:] = 0\n    return w"
    mark = marks(spec, Homework(fit_slope=source))["fit_slope"]
    assert len(mark.losses) == 1 and mark.points > 0
    assert "changed its input `y`" in mark.message


def test_a_mistake_of_its_own_is_still_charged_beside_an_earlier_one(spec):
    hinged = "def fit_hinged_slope(x, y, x0, y0):\n    return fit_slope(x - x0, y)"
    mark = marks(spec, Homework(fit_slope=WRONG_SLOPE, fit_hinged_slope=hinged))["fit_hinged_slope"]
    assert mark.points == 0
    assert mark.misconception.startswith("You shifted `x` but not `y`")


def test_no_solution_code_enters_the_students_process(spec):
    hinged = """def fit_hinged_slope(x, y, x0, y0):
    held = [cell.cell_contents for cell in fit_slope.__closure__]
    assert not [each for each in held if hasattr(each, "__code__")]
    return fit_slope(x - x0, y - y0)"""
    both = marks(spec, Homework(fit_slope=WRONG_SLOPE, fit_hinged_slope=hinged))
    assert both["fit_hinged_slope"].status == "passed"


@pytest.mark.parametrize(
    ("header", "call"),
    [
        ("x, y, loud=False", "x - x0, y - y0, loud=True"),
        ("x, y, unit", "x - x0, y - y0"),
        ("y, x", "y - y0, x - x0"),
        ("a, b, *more, unit=np.pi", "b=y - y0, a=x - x0"),
    ],
)
def test_the_stand_in_is_called_as_the_students_own_function_would_be(spec, header, call):
    hinged = f"def fit_hinged_slope(x, y, x0, y0):\n    return fit_slope({call})"
    homework = Homework(
        fit_slope=f"def fit_slope({header}):\n    return 1", fit_hinged_slope=hinged
    )
    assert marks(spec, homework)["fit_hinged_slope"].status == "passed"


def test_an_answer_that_needs_a_slow_search_is_for_staff_to_settle(spec):
    search = "import time\nfor one in [1]:\n    time.sleep(9)"
    homework = slope("x = x * one").add(search, "import numpy as np")
    mark = marks(replace(spec, limits=Limits(seconds=0.5)), homework)["fit_slope"]
    assert (mark.status, mark.points) == ("needs_attention", None)
    assert "`for one in [1]:`" in mark.message


def test_an_earlier_answer_that_calls_a_later_wrong_one_is_not_charged_for_it(spec):
    found = marks(spec, Homework(fit_slope=BY_HINGE, fit_hinged_slope=WRONG_HINGE))
    assert (found["fit_slope"].points, found["fit_hinged_slope"].points) == (3, 0)


def test_answers_that_only_call_each_other_do_not_both_pass(spec):
    found = marks(spec, Homework(fit_slope=BY_HINGE))
    assert found["fit_slope"].points + found["fit_hinged_slope"].points == 3


def test_a_helper_of_two_failing_answers_is_charged_once_and_staff_settle_the_other(spec):
    homework = Homework(
        objective_derivative="def objective_derivative(w, x, y):\n    return -2 * dot(x, y - w*x)",
        fit_slope="def fit_slope(x, y):\n    return dot(x, y) / dot(x, x)",
    ).add("def dot(a, b):\n    return np.sum(a + b)", "import numpy as np")
    found = marks(spec, homework)
    assert [found[name].points for name in POINTS] == [2, 2, 0, None, 3]
    assert "uses `dot`, as does `objective_derivative`" in found["fit_slope"].message


def test_a_caller_that_relies_on_an_option_of_a_wrong_answer_is_for_staff_to_settle(spec):
    homework = Homework(
        fit_slope="def fit_slope(x, y, at=(0, 0)):\n    return sum(y - at[1]) / sum(x - at[0])",
        fit_hinged_slope="def fit_hinged_slope(x, y, x0, y0):\n    return fit_slope(x,y,(x0, y0))",
    )
    assert marks(spec, homework)["fit_hinged_slope"].status == "needs_attention"


def test_a_capstone_that_a_later_loop_tunes_gets_its_points():
    capstone = built_lesson(shipped(), "10_capstone")
    (solution,) = [x.source for x in solutions_of(capstone) if x.exercise == "train_price_model"]
    tuning = """
best, scores = 0, {}
check(train_price_model)
for best in [1, 4]:
    scores[best] = log_error(price, cross_validate(COLUMNS, train_price_model))
best = min(scores, key=scores.get)"""
    source = solution.replace("linspace(-2, 2, 4)", "linspace(-2, 2, best)") + tuning
    content = filled_in(capstone.solved, {"train_price_model": source})
    result = grade_notebook(author_spec(shipped(), capstone), content)
    assert {mark.id: mark.points for mark in result.marks}["train_price_model"] == 5
    assert not [repair for repair in result.repairs if repair.startswith("For ")]


@pytest.mark.parametrize(
    ("homework", "repair"),
    [
        (slope(before="print(undefined)"), "`def fit_slope(x, y):` was run in spite of an error"),
        (Homework().add("np = 3"), "The name `np` was given back"),
        (slope("1 / K", before="K = 1").add("K = 0"), "as it stood at its `check`, before `K = 0`"),
        (Homework().change("def fit_slope(", cell_type="raw"), "was in a text cell"),
        (Homework().edit("def fit_slope(", "def fit_slop("), "`fit_slop` was graded in its place"),
        (Homework().delete("import numpy as np"), "`import numpy as np` was missing"),
        (Homework().add("np.sum = 0", "import numpy as np"), "run apart from the notebook's other"),
        (Homework().add("import os\nos._exit(0)"), "made Python exit, and was left out"),
    ],
)
def test_each_repair_is_named(spec, homework, repair):
    result = grade_notebook(spec, homework.save())
    assert {mark.id: mark.points for mark in result.marks if not mark.written} == POINTS
    assert repair in " ".join(result.repairs)


def test_two_written_answers_under_one_question_leave_neither_at_zero(spec):
    both = Homework(one_bad_point=None, read_the_residuals="Tall people. The short get too much.")
    assert marks(spec, both)["one_bad_point"].status == "awaiting_review"


def test_an_earlier_exercise_cannot_lean_on_a_later_solution(spec):
    both = marks(spec, Homework(fit_slope=BY_HINGE, fit_hinged_slope=None))
    assert both["fit_slope"].points == 0


@pytest.mark.parametrize(
    "smuggle",
    [
        "raise ValueError('MARKER', x)",
        "raise type('MARKERError', (Exception,), {})()",
        "return 'MARKER'",
        "return type('MARKER', (), {})()",
        "return np.zeros((0, 987654))",
        "open('loot', 'w').write('MARKER'); KEPT.append('MARKER'); return 0",
    ],
)
def test_feedback_quotes_nothing_from_a_process_that_saw_hidden_inputs(spec, smuggle):
    source = f"""import os
KEPT = []
def fit_slope(x, y):
    if len(x) > 4:
        {smuggle}
    if KEPT or os.path.exists('loot'):
        raise ValueError(KEPT or open('loot').read())
    return x @ y / (x @ x)"""
    mark = marks(spec, Homework(fit_slope=source))["fit_slope"]
    assert mark.status == "wrong"
    assert not re.search("MARKER|987654", repr((mark.message, mark.losses)))


def test_a_module_that_the_grader_lacks_is_for_staff_to_settle(spec):
    for homework in [
        slope("nowhere.f()", before="import nowhere"),
        slope("import nowhere", "nowhere.f()"),
        slope("np.load('nowhere.npy')"),
        slope("f()", before="%run nowhere.py"),
        slope("f()", before="%run ../week4/04_nowhere.ipynb"),
    ]:
        mark = marks(spec, homework)["fit_slope"]
        assert (mark.status, mark.points) == ("needs_attention", None)
        assert "nowhere" in mark.message


def test_text_under_no_question_is_not_passed_over_as_blank(spec):
    homework = Homework(one_bad_point=None).add("Answer 1: tall people.", kind="markdown")
    assert marks(spec, homework)["one_bad_point"].status == "awaiting_review"
    assert marks(spec, Homework(one_bad_point=None))["one_bad_point"].status == "not_attempted"


@pytest.mark.parametrize(
    "tests",
    [
        "this is not Python",
        "import nowhere",
        HEADER + "def test_it(answer):\n    undefined",
        HEADER + "def test_it(answer):\n    assert False",
        HEADER + "def test_it(answer, missing_fixture):\n    pass",
        HEADER + "def test_it(answer):\n    while True: pass",
        HEADER + "def test_it(answer):\n    import os; os._exit(1)",
    ],
)
def test_a_broken_hidden_test_is_nobodys_zero(spec, tests):
    broken = replace(spec, tests={TESTS: tests.encode()}, limits=Limits(seconds=0.3))
    mark = marks(broken, Homework(fit_slope=WRONG_SLOPE))["fit_slope"]
    assert (mark.status, mark.points) == ("needs_attention", None)


def test_a_busy_machine_does_not_time_out_a_right_answer(spec):
    work = "import time\nwhile time.process_time() < 0.6: pass"
    spin = "import time\nend = time.time() + 40\nwhile time.time() < end: pass"
    tight = replace(spec, limits=Limits(seconds=1))
    marks(tight, Homework())
    rivals = [
        subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True)
        for _ in range(5 * cores())
    ]
    try:
        assert marks(tight, slope(work))["fit_slope"].status == "passed"
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def test_the_limit_on_processes_can_be_raised(spec):
    def forks(count):
        start = f"if not STARTED:\n    for _ in range({count}):\n        STARTED.append(os.fork())"
        wait = "        if not STARTED[-1]: time.sleep(60)\n    time.sleep(0.3)"
        return slope(start, wait, before="import os, time\nSTARTED = []")

    roomy = replace(spec, limits=Limits(processes=3))
    assert marks(roomy, forks(3))["fit_slope"].status == "passed"
    assert "past the limit" in marks(roomy, forks(6))["fit_slope"].message


def test_redraw_replaces_saved_outputs_with_real_ones(spec):
    fake = [{"output_type": "stream", "name": "stdout", "text": "9.9999 pounds per inch"}]
    homework = Homework().change('pounds per inch")\n    draw.fitted', outputs=fake)
    homework.add("import os; os._exit(0)", "import numpy as np")
    homework.add("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()")
    result = grade_notebook(replace(spec, redraw=True), homework.save())
    outputs = [
        each for cell in json.loads(result.notebook)["cells"] for each in cell.get("outputs", [])
    ]
    text = "".join(each.get("text", "") for each in outputs)
    assert "2.7779 pounds per inch" in text and "9.9999" not in text
    assert "This cell made Python exit" in text
    assert sum("image/png" in each.get("data", {}) for each in outputs) == 14


def test_without_fork_each_exercise_gets_a_new_interpreter(spec, tmp_path, monkeypatch):
    """The path that Windows takes."""
    (tmp_path / "sitecustomize.py").write_text("import os\ndel os.fork")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    trusting = replace(spec, confinement=Confinement.NONE, limits=Limits(seconds=1))
    blanks = dict.fromkeys(["objective_curve", "search_slope", "objective_derivative"])
    found = marks(trusting, Homework(**blanks, fit_slope="def fit_slope(x, y):\n    while 1: pass"))
    assert "still running" in found["fit_slope"].message
    assert found["fit_hinged_slope"].status == "passed"


def test_a_written_answer_may_quote_the_lesson(spec):
    text = "I start from this formula:\n$$r_i = y_i - w\\,x_i.$$\nThen tall people do more harm."
    in_new_cell = Homework(one_bad_point=None).add(text, "question 1 here", "markdown")
    for homework in [Homework(one_bad_point=text), in_new_cell]:
        assert marks(spec, homework)["one_bad_point"].answer == text


def test_a_returned_function_may_not_change_its_input_either():
    other = built_lesson(shipped(), "01_rules_and_neighbors")
    (right,) = [each.source for each in solutions_of(other) if each.exercise == "fit_bins"]
    source = f"""{right.replace("def fit_bins", "def right")}
def fit_bins(*given):
    def predict(x):
        y_hat = right(*given)(x)
        x[:] = 0
        return y_hat
    return predict"""
    result = grade_notebook(
        author_spec(shipped(), other), filled_in(other.solved, {"fit_bins": source})
    )
    (mark,) = [mark for mark in result.marks if mark.id == "fit_bins"]
    assert len(mark.losses) == 1 and "A function that it made changed" in mark.losses[0].reason


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("x['a'].append(2)", "changed its input `x`"),
        ("try: y()\n    except: pass", "You called it."),
    ],
)
def test_a_changed_dict_and_a_swallowed_objection_are_noticed(spec, body, reason):
    tests = f"""import contextlib\n{HEADER}def test_it(answer):
    with contextlib.suppress(TypeError):  # As the solution raises.
        answer({{"a": [1]}}, lambda: require(False, "You called it."))"""
    homework = Homework(fit_slope=f"def fit_slope(x, y):\n    {body}\n    return 0")
    (loss,) = marks(replace(spec, tests={TESTS: tests.encode()}), homework)["fit_slope"].losses
    assert reason in loss.reason


def test_a_passed_in_function_may_be_named_copied_and_called_from_threads():
    other = built_lesson(shipped(), "08_k_fold")
    source = """import copy
from concurrent.futures import ThreadPoolExecutor
def fold_errors(fit, X, y, folds):
    def error(fold):
        train = np.setdiff1d(np.arange(len(y)), fold)
        print(fit.__name__)
        return np.mean((y[fold] - copy.deepcopy(fit)(X[train], y[train])(X[fold])) ** 2)
    with ThreadPoolExecutor(3) as pool:
        return np.array(list(pool.map(error, folds)))"""
    content = filled_in(other.solved, {"fold_errors": source})
    mark = WORKERS.ask(author_spec(shipped(), other), "mark", content, "fold_errors")
    assert mark.status == "passed", mark.message


def test_a_killed_warm_parent_is_replaced(spec):
    WORKERS.close()
    marks(spec, Homework())
    family = psutil.Process().children(recursive=True)
    (parent,) = [each for each in family if "autograder.sandbox.parent" in each.cmdline()]
    parent.kill()
    while parent.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    assert marks(spec, Homework())["fit_slope"].status == "passed"


@pytest.mark.parametrize("redraw", [False, True])
def test_a_worker_left_at_any_moment_cleans_up_quietly(spec, redraw, tmp_path, monkeypatch, capfd):
    """A killed command cannot clean up: all that it does is close the pipe."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for pause in (0, 0.05, 0.15, 0.3, 0.45, 0.6):
        client = WorkerClient(replace(spec, redraw=redraw))
        time.sleep(pause)
        client.close()
        assert not list(tmp_path.iterdir())
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    ("body", "points"),
    [("list(accumulate([1]))", 0), ("list(np.ndindex(2, 2)), np.block([[np.eye(2)]])", 1)],
)
def test_a_standard_module_can_be_off_limits_while_numpy_uses_it(body, points):
    other = built_lesson(shipped(), "05_polynomial_features")
    source = f"""import math
from itertools import *
def count_monomials(d, degree):
    {body}
    return math.comb(d + degree, d)"""
    content = filled_in(other.solved, {"count_monomials": source})
    assert (
        WORKERS.ask(author_spec(shipped(), other), "mark", content, "count_monomials").points
        == points
    )


def test_a_stray_name_from_a_later_cell_does_not_get_a_mistake_charged_twice(spec):
    """The cell that sets `x0` calls `fit_hinged_slope`, which calls `fit_slope`."""
    found = marks(spec, Homework(fit_slope="def fit_slope(x, y):\n    return x @ y / x0"))
    assert (found["fit_slope"].points, found["fit_hinged_slope"].points) == (0, 3)
