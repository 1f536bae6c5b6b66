"""The autograder zip, run in a stand-in for Gradescope's folders."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from autograder.files import write
from tests.grading.accidents import slope
from tests.support import LESSON, POINTS, SCRIPTS, WRONG_SLOPE, Homework, linlab

TOP_KEYS = {"score", "tests", "execution_time", "output", "output_format", "extra_data"}
TEST_KEYS = {
    "score",
    "max_score",
    "status",
    "name",
    "number",
    "output",
    "output_format",
    "visibility",
}


@pytest.fixture(scope="module")
def packed(new_course):
    course = new_course()
    assert "points to 12" in linlab(course, "gradescope", "02").stdout
    return course / "gradescope" / f"{LESSON}.zip"


@pytest.fixture
def root(packed, tmp_path):
    with zipfile.ZipFile(packed) as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source" / "run_autograder", tmp_path)
    (tmp_path / "run_autograder").chmod(0o755)
    return tmp_path


def autograde(root, content):
    """results.json, and the most memory that all the processes held at once."""
    write(root / "submission" / "my work.ipynb", content)
    environment = {"PATH": f"{SCRIPTS}:{os.defpath}", "HOME": str(Path.home())}
    run, peak = psutil.Popen(["./run_autograder"], cwd=root, env=environment), 0
    while run.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(
                peak, sum(p.memory_full_info().pss for p in [run, *run.children(recursive=True)])
            )
        time.sleep(0.005)
    results = json.loads((root / "results" / "results.json").read_text())
    assert results.keys() <= TOP_KEYS
    assert all(test.keys() == TEST_KEYS for test in results.get("tests", []))
    return results, peak


def test_setup_builds_an_environment_that_grades(root):
    if not shutil.which("uv"):
        pytest.skip("without uv, setup.sh would install system packages")
    subprocess.run(["bash", root / "source" / "setup.sh"], check=True, capture_output=True)
    assert (root / "venv" / "bin" / "python3").exists()
    results, _ = autograde(root, Homework(fit_slope=WRONG_SLOPE).save())
    assert results["score"] == 9
    assert {test["name"]: test["max_score"] for test in results["tests"]} == POINTS
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert "divided the total" in failed["output"] and failed["visibility"] == "after_published"


@pytest.mark.parametrize("before", ["", "%matplotlib inline"], ids=["plain", "in IPython"])
def test_a_greedy_answer_stays_within_768_mb(root, before):
    greedy = slope("kept = []\nwhile 1: kept.append(np.ones(10**6))", before=before)
    results, peak = autograde(root, greedy.save())
    assert results["score"] == 9
    assert 300e6 < peak < 768e6


@pytest.fixture(params=["with Landlock", "without Landlock"])
def either_root(root, request):
    """In a folder that every user can enter, as Gradescope's is."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        copy = shutil.copytree(root, Path(folder, "autograder"))
        copy.chmod(0o755)
        if request.param == "without Landlock":
            if os.geteuid():
                pytest.skip("changing user needs root")
            with (copy / "source/autograder/sandbox/confinement.py").open("a") as module:
                module.write("\nobstacle = lambda: 'no Landlock'\n")
        yield copy


@pytest.mark.parametrize(
    "name", [f"source/course/solutions/tests/test_{LESSON}.py", "submission_metadata.json"]
)
def test_student_code_cannot_read_the_tests_or_earlier_results(either_root, name):
    write(either_root / "submission_metadata.json", "{}")
    results, _ = autograde(either_root, slope(f"open({str(either_root / name)!r})").save())
    assert results["score"] == 9
    assert "PermissionError" in results["tests"][3]["output"]


def test_nothing_that_an_answer_writes_outlives_its_run(either_root):
    shared = either_root.parent / "open-to-all"
    write(shared / "log", "")
    shared.chmod(0o1777)
    (shared / "log").chmod(0o666)
    hoarder = f"""import ctypes, os
def fit_slope(x, y):
    places = [{str(shared)!r}, ".", "lib/../.."]
    if len(x) <= 4:
        found = [open(p + "/log").read() for p in places if os.path.exists(p + "/log")]
        raise ValueError(found, "LOOT" in str([os.listdir(p) for p in places[:2]]))
    for place in places:
        ctypes.CDLL(None).open((place + "/LOOT1").encode(), os.O_CREAT, 0o644)
        ctypes.CDLL(None).mkdir((place + "/LOOT2").encode(), 0o755)
        for attempt in (lambda: open(place + "/log", "a").write("LOOT"),
                        lambda: os.mkdir(place + "/LOOT3"),
                        lambda: os.rename("log", place + "/LOOT4")):
            try: attempt()
            except OSError: pass"""
    results, _ = autograde(either_root, Homework(fit_slope=hoarder).save())
    said = results["tests"][3]["output"]
    assert "ValueError" in said or "PermissionError" in said
    assert "LOOT" not in said and "True" not in said
    assert os.listdir(shared) == ["log"] and (shared / "log").read_text() == ""


def test_an_answer_can_use_files_and_folders_of_its_own(either_root):
    lines = [
        "os.makedirs('out/deep', exist_ok=True)",
        "np.save('out/deep/x.npy', x)",
        "os.replace('out/deep/x.npy', 'out/deep/y.npy')",
        "x = np.load('out/deep/y.npy')",
        "os.remove('out/deep/y.npy')",
        "print(x, file=open(os.devnull, 'w'))",
    ]
    results, _ = autograde(either_root, slope(*lines, before="import os").save())
    assert results["score"] == 12, results


def test_an_unreadable_upload_is_told_why(root):
    results, _ = autograde(root, b"%PDF-1.4")
    assert "is a PDF" in results["output"]


def test_a_fault_of_the_grader_records_no_score(root):
    write(root / "source/course/solutions/tests" / f"test_{LESSON}.py", "oops(")
    results, _ = autograde(root, Homework().save())
    assert "score" not in results and "not a zero" in results["output"]
