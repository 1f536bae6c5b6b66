"""The grader and `hand_in`, against Restart and Run All in a real kernel.

For a longer run, set `LINLAB_SEEDS=0-2000`.
"""

import json
import os
import re

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.build import author_spec
from autograder.authoring.material import shipped
from autograder.files import write, write_tree
from autograder.grading.worker_pool import grade_notebook
from autograder.runner import ONE_THREAD
from tests.grading import oracle
from tests.grading.habits import notebook_for

SEEDS = range(*map(int, os.environ.get("LINLAB_SEEDS", "0-30").split("-")))
# Drawing would be most of the kernel's time.
NO_FIGURES = b"""class Nothing:
    __call__ = __getattr__ = lambda self, *given, **options: self
    __iter__ = lambda self: iter([self, self])
def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return Nothing() if __name__ == "lib.plots" else lambda *given, **options: None
"""
SCORING = "__import__('runpy').run_path({!r})['print_shares']({!r})"


def in_real_kernel(lesson, notebook, folder):
    """The share of each exercise's points, and what `hand_in` printed."""
    lib = shipped().lib([lesson.id])
    lib |= {name: NO_FIGURES for name in lib if re.match(r"plots|figures/[a-z]", name)}
    write_tree(folder / "lib", lib)
    write(folder / "mine.ipynb", json.dumps(notebook))
    run = nbformat.from_dict(notebook)
    tests = str(shipped().tests / f"test_{lesson.id}.py")
    run.cells.append(nbformat.v4.new_code_cell(SCORING.format(oracle.__file__, tests)))
    where = {"metadata": {"path": str(folder)}}
    client = NotebookClient(run, allow_errors=True, resources=where, shutdown_kernel="immediate")
    client.execute(env={**os.environ, **ONE_THREAD, "IPYTHONDIR": str(folder / "ipython")})
    said, scored = ("".join(x.get("text", str(x)) for x in c.outputs) for c in run.cells[-2:])
    return json.loads(re.findall(r"^\{.*", scored, re.MULTILINE)[-1]), said


@pytest.mark.parametrize("seed", sorted(SEEDS, key=lambda seed: notebook_for(seed)[0].id))
def test_the_score_is_the_kernels_unless_a_repair_raises_it(seed, tmp_path):
    lesson, notebook = notebook_for(seed)
    shares, said = in_real_kernel(lesson, notebook, tmp_path)
    result = grade_notebook(author_spec(shipped(), lesson), json.dumps(notebook).encode())
    repaired = " ".join(x.partition(":")[0] for x in result.repairs if x.startswith("For "))
    reports = dict(re.findall(r"^[✓✗○] `(\w+)` (.*(?:\n[ !].*)*)", said, re.MULTILINE))
    for mark in [mark for mark in result.marks if not mark.written]:
        real, report = round(shares[mark.id] * mark.max_points, 2), reports[mark.id]
        if mark.points is None:
            assert real < mark.max_points and "fails its check" in report, mark.message
            continue
        assert mark.points >= real, mark.message
        assert mark.points == real or f"`{mark.id}`" in repaired, mark.message
        # `hand_in` has no solution to put in the place of a wrong answer. It names that answer.
        if not ("with a working" in mark.message and "which fails too" in " ".join(report.split())):
            assert report.startswith("passes") == (mark.status == "passed"), (report, mark.message)
            assert report.startswith("is blank") == (mark.status == "not_attempted"), report
