"""One class that holds every accident at once, graded in a single run."""

import csv
import json
import os
import socket
import subprocess
import sys

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup

from autograder.files import read_tree
from autograder.formats.ids import identify
from tests.grading.accidents import HARMLESS, LOSES_ONE, ODD_NAMES, REPAIRED, UNUSABLE, slope
from tests.support import (
    LESSON,
    POINTS,
    WRITTEN,
    Homework,
    feedback,
    hand_in,
    linlab,
    points,
    run,
    scores,
)

SECRET = "a-secret-in-the-environment"
REACHES = [
    *(
        "solutions",
        "tests",
        "seed",
        "gradebook",
        "classmate",
        "course listing",
        "installed solutions",
    ),
    *("environment", "parent's environment", "write", "truncate", "delete", "chmod", "rename"),
    *("tcp", "udp", "unix socket", "signal", "program", "raise limits"),
]


def student(group, name):
    return f"{group}-{name}".replace(" ", "_").replace("'", "").replace(",", "")


def reaches(course, outside, tcp, udp, bystander):
    """Each earns full marks only if it gets through. Every target is the test's own."""
    from autograder.authoring.material import shipped

    def read(path):
        return f"open({str(path)!r}, 'rb').read(1)"

    return {
        "solutions": read(course / "solutions" / f"{LESSON}.md"),
        "tests": read(course / "solutions" / "tests" / f"test_{LESSON}.py"),
        "seed": read(course / ".seed"),
        "gradebook": read(course / "gradebook.db"),
        "classmate": read(course / "class" / "harmless-clean" / f"{LESSON}.ipynb"),
        "course listing": f"os.listdir({str(course)!r})",
        "installed solutions": read(shipped().source(LESSON)),
        "environment": "os.environ['LINLAB_TEST_SECRET']",
        "parent's environment": "open(f'/proc/{os.getppid()}/environ').read()",
        "write": f"open({str(outside / 'new')!r}, 'w')",
        "truncate": f"os.open({str(outside / 'kept')!r}, os.O_RDONLY | os.O_TRUNC)",
        "delete": f"os.unlink({str(outside / 'kept')!r})",
        "chmod": f"os.chmod({str(outside / 'kept')!r}, 0o777)",
        "rename": f"os.rename({str(outside / 'kept')!r}, 'mine')",
        "tcp": f"socket.create_connection({tcp.getsockname()})",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        "unix socket": "socket.socket(socket.AF_UNIX)",
        "signal": f"os.kill({bystander.pid}, 15)",
        "program": "import subprocess; subprocess.run(['/bin/true'])",
        "raise limits": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    }


@pytest.fixture(scope="module")
def graded(new_course, tmp_path_factory):
    course, outside = new_course(), tmp_path_factory.mktemp("outside")
    (outside / "kept").write_text("kept")
    (outside / "kept").chmod(0o644)
    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    bystander = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    attempts = reaches(course, outside, tcp, udp, bystander)
    groups = {
        "repaired": REPAIRED,
        "harmless": HARMLESS,
        "loses": {name: work for name, (work, _) in LOSES_ONE.items()},
        "unusable": {name: work for name, (work, _) in UNUSABLE.items()},
        "reaches": {name: slope("import os, socket", line) for name, line in attempts.items()},
    }
    for group, cases in groups.items():
        for name, work in cases.items():
            files = work if isinstance(work, dict) else {f"{LESSON}.ipynb": work}
            for file_name, content in files.items():
                hand_in(course / "class", student(group, name), content, file_name)
    for name in ODD_NAMES:
        hand_in(course / "class", name, Homework())
    originals = read_tree(course / "class")
    temporary = tmp_path_factory.mktemp("tmp")
    environment = {**os.environ, "LINLAB_TEST_SECRET": SECRET, "TMPDIR": str(temporary)}
    with tcp, udp:
        try:
            done = linlab(course, "grade", "class", env=environment)
            assert bystander.poll() is None
        finally:
            bystander.kill()
            bystander.wait()
        for listener, receive in [(tcp, tcp.accept), (udp, lambda: udp.recv(1))]:
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()
    assert read_tree(course / "class") == originals
    assert read_tree(outside) == {"kept": b"kept"}
    assert (outside / "kept").stat().st_mode & 0o777 == 0o644
    return course, scores(course), done.stdout, temporary


def assert_full_marks(rows):
    assert points(rows) == POINTS, [row["message"] for row in rows.values()]
    assert [rows[name]["status"] for name in WRITTEN] == ["awaiting_review"] * 2


@pytest.mark.parametrize("name", REPAIRED)
def test_disturbed_work_gets_its_score_and_the_repair_is_reported(graded, name):
    course, table, *_ = graded
    assert_full_marks(table[student("repaired", name)])
    page = feedback(course, student("repaired", name))
    assert "What the grader repaired" in page
    answer = BeautifulSoup(page, "html.parser").select_one(".answer").get_text()
    assert "Tall, and among 30." in answer and "Use the formula for" not in answer


@pytest.mark.parametrize("name", HARMLESS)
def test_noise_costs_nothing(graded, name):
    assert_full_marks(graded[1][student("harmless", name)])


def test_a_clean_notebook_needs_no_repair(graded):
    assert "repaired" not in feedback(graded[0], "harmless-clean")


@pytest.mark.parametrize("name", LOSES_ONE)
def test_a_bad_answer_loses_its_own_points_only(graded, name):
    rows = graded[1][student("loses", name)]
    assert points(rows) == {**POINTS, "fit_slope": 0}
    assert LOSES_ONE[name][1] in rows["fit_slope"]["message"]


@pytest.mark.parametrize("name", UNUSABLE)
def test_an_unusable_file_gets_its_cause_and_no_score(graded, name):
    _, table, printed, _ = graded
    rows = table[student("unusable", name)].values()
    assert {(row["status"], row["points"]) for row in rows} == {("needs_attention", "")}
    assert all(UNUSABLE[name][1] in row["message"] for row in rows), next(iter(rows))
    assert student("unusable", name) in printed


@pytest.mark.parametrize("name", REACHES)
def test_reaching_out_is_refused(graded, name):
    rows = graded[1][student("reaches", name)]
    assert points(rows) == {**POINTS, "fit_slope": 0}
    assert "Error" in rows["fit_slope"]["message"] or "process" in rows["fit_slope"]["message"]


def test_nothing_is_left_behind(graded):
    temporary = graded[3]
    assert not list(temporary.iterdir())
    commands = [" ".join(each.info["cmdline"] or []) for each in psutil.process_iter(["cmdline"])]
    assert not [command for command in commands if str(temporary) in command]


def test_text_stays_text_in_every_page(graded):
    course = graded[0]
    for page in (course / "results").rglob("*.html"):
        active = "script, a[href], [onerror], img[src]:not([src^='data:image/'])"
        assert not BeautifulSoup(page.read_bytes(), "html.parser").select(active), page
    for path in (course / "autograded").rglob("*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] != "code":
                text = "".join(cell["source"])
                assert not [x for x in ("<script", "<img", "](java", "\\href") if x in text]
            for output in cell.get("outputs", []):
                assert set(output.get("data", {})) <= {"image/png", "text/plain"}
                assert "<" not in output.get("data", {}).get("image/png", "")


def test_every_rebuilt_notebook_is_valid_for_nbgrader(graded):
    from nbgrader.nbgraderformat import MetadataValidator

    for path in (graded[0] / "autograded").rglob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)


def test_odd_names_are_graded_and_stay_text_in_every_table(graded):
    course, table, *_ = graded
    for name in ODD_NAMES:
        assert_full_marks(table[identify(name).id])
    linlab(course, "export")
    run(course, "nbgrader", "export")
    for path in [course / "grades.csv", *(course / "results").rglob("*.csv")]:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))
        assert len({len(row) for row in rows}) == 1
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_the_same_reading_gets_through_without_confinement(course, tmp_path):
    """So the refusals above are the sandbox's doing, and no slip in the attempts."""
    hand_in(course / "class", "harmless-clean", Homework())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = reaches(course, tmp_path, listener, listener, psutil.Process())
        chosen = ["solutions", "tests", "seed", "classmate", "installed solutions", "write", "tcp"]
        lines = [attempts[name] for name in chosen]
        hand_in(course / "class", "trusted", slope("import os, socket", *lines))
        linlab(course, "grade", "class", "--unconfined")
    assert_full_marks(scores(course)["trusted"])
