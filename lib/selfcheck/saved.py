"""`hand_in`: says what the grader will find in the saved file, and which file to upload."""

import ast
import inspect
import json
import os
import subprocess
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from lib.runner import ONE_THREAD, Notebook, WrittenAnswers
from lib.selfcheck.child import Child
from lib.selfcheck.commands import SIGNS, say
from lib.selfcheck.keys import lesson_keys
from lib.selfcheck.rehearsal import Finding, read_notebook, try_examples
from lib.selfcheck.release import LIB, course_limits, handouts
from lib.selfcheck.this_notebook import SavedFile, saved_copies, this_notebook

WORDS = {"passed": "passes its check", "not_attempted": "is blank", "wrong": "fails its check"}
WORDS["unchecked"] = "is answered. Only the grader can tell whether it is right"
REHEARSE = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from lib.selfcheck.rehearsal import main; main(*sys.argv[2:])"
)


def report(lesson: str) -> None:
    if lesson not in handouts():
        say(SIGNS["wrong"], f"This `lib` folder has no lesson {lesson!r}.")
        return
    copies = saved_copies(lesson)
    file = this_notebook(copies)
    if not file:
        _report_live_answers(lesson)
    elif file.lesson not in (lesson, ""):
        advice = f'Write `hand_in("{file.lesson}")` here, or run this in the other notebook.'
        say(SIGNS["wrong"], f"This notebook is lesson {file.lesson}, not {lesson}. {advice}")
    else:
        notebook = read_notebook(file.path, lesson)
        findings = zip(lesson_keys(lesson), _rehearsed(file.path, lesson), strict=True)
        _report_exercises(notebook, dict(findings))
        _report_questions(notebook)
        _report_file(file, notebook, [each for each in copies if each.path != file.path])


def _rehearsed(path: Path, lesson: str) -> Iterator[Finding]:
    command = [sys.executable, "-P", "-c", REHEARSE, str(LIB.parent), str(path), lesson]
    environment = {**os.environ, **ONE_THREAD, "PYTHONHASHSEED": "0"}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace")
        raise RuntimeError(f"`hand_in` itself failed. You can still upload {path}.\n{cause}")
    return (Finding(**json.loads(line)) for line in done.stdout.splitlines())


def _report_exercises(notebook: Notebook, findings: dict[str, Finding]) -> None:
    failing = {name for name, finding in findings.items() if finding.is_flawed}
    for name, finding in findings.items():
        _say_finding(name, finding)
        if finding.state == "wrong" and (called := sorted(notebook.uses(name) & failing)):
            say(" ", f"It calls `{called[0]}`, which fails too after Run All. Mend that first.")
        if remark := _other_version(notebook, name, finding):
            say(" ", remark)
        for repair in finding.repairs:
            say(" ", f"The grader will make this repair, and report it: {repair}")


def _say_finding(name: str, finding: Finding) -> None:
    detail = f" {finding.message}" if finding.state == "wrong" else ""
    say(SIGNS[finding.state], f"`{name}` {WORDS[finding.state]}.{detail}")
    for warning in finding.warnings:
        say("!", warning)


def _other_version(notebook: Notebook, name: str, finding: Finding) -> str:
    """If the function that the student last ran is not the one that counts: why not."""
    try:
        function = vars(sys.modules["__main__"])[name]
        (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    except (KeyError, OSError, TypeError, SyntaxError, ValueError):
        return ""
    running = _squeezed(ast.unparse(node))
    if not any(running in _squeezed(step.statement.source) for step in notebook.steps):
        return "The saved version is not the one you last ran: save, then run this again."
    is_another = getattr(node, "name", "") == name and running not in _squeezed(finding.definition)
    last = [x for x in notebook.definitions(name) if x.statement.source == finding.definition]
    if not is_another or not last or last[-1].cell < 0 or len(notebook.definitions(name)) < 2:
        return ""
    number = sum(cell.kind == "code" for cell in notebook.cells[: last[-1].cell + 1])
    return (
        f"`{name}` is defined more than once. The one that counts is not the one you last ran, but "
        f"the one in code cell {number} from the top, which ends in "
        f"`{finding.definition.splitlines()[-1].strip()}`. Delete the one that you do not want."
    )


def _squeezed(source: str) -> str:
    return "".join(source.split())


def _report_questions(notebook: Notebook) -> None:
    written = WrittenAnswers(notebook.handout, notebook.cells)
    for number, question in enumerate(notebook.handout.questions, 1):
        if not written.text(question):
            say(SIGNS["not_attempted"], f"Question {number} is blank: no answer is under it.")


def _report_file(file: SavedFile, notebook: Notebook, others: list[SavedFile]) -> None:
    with_work = ", ".join(other.path.name for other in others if other.has_work)
    print()
    if not file.has_work:
        print(f"{file.path} holds no work yet, so there is nothing to upload.")
        print(f"There is work in: {with_work}" if with_work else "Save, then run this cell again.")
        return
    print(f"Upload {file.path}")
    if notebook.files:
        print(f"Its code uses these files, so upload them with it: {', '.join(notebook.files)}")
    print(f"It was saved {_when(file.path)}. After any change, save and run this cell again.")
    if others:
        print(f"Do not upload these other copies: {', '.join(x.path.name for x in others)}")
    _report_limits()


def _when(path: Path) -> str:
    saved = path.stat().st_mtime
    minutes = int(time.time() - saved) // 60
    if not 0 <= minutes < 120:
        return time.strftime("on %d %B %Y at %H:%M", time.localtime(saved))
    return f"{minutes} min ago" if minutes else "within the last minute"


def _report_limits() -> None:
    limits = course_limits()
    print(
        f"The grader allows {limits.notebook_seconds:g} seconds for your cells, "
        f"{limits.seconds:g} for each exercise, and {limits.memory_mb} MB of memory."
    )


def _report_live_answers(lesson: str) -> None:
    """Each is tried in a copy of this process, which can be stopped and whose changes are lost."""
    say("!", "No saved copy of this notebook can be read from here, as happens in Colab.")
    if not hasattr(os, "fork"):
        say(" ", "Save it in the folder that holds `lib`, and run this cell again.")
        return
    say(" ", "So these are the live answers, as you last ran them. Written ones are not checked.")
    for name in lesson_keys(lesson):
        if name not in vars(sys.modules["__main__"]):
            say(SIGNS["not_attempted"], f"`{name}` is not defined here. Run its cell.")
            continue
        with closing(Child("fork", os.getcwd(), course_limits(), with_ipython=False)) as child:
            _say_finding(name, try_examples(child, "check_live", name))
    print(
        "\nThe grader runs the saved notebook from the top. To see what it will find, restart the"
    )
    print("kernel and run all cells. In Colab, upload the file from File > Download > .ipynb.")
    _report_limits()
