"""The trusted process. It holds one lesson's tests, and answers requests until its input ends."""

import compileall
import os
import pickle
import queue
import shutil
import sys
import tempfile
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from autograder.files import digest_of, write_tree
from autograder.grading.kit import Kit
from autograder.grading.result import Result, render
from autograder.repair.notebook import read_notebook
from autograder.repair.work import Work
from autograder.runner import StudentCodeAborted
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.launcher import Sandbox, Setup
from autograder.standing import Mark

if TYPE_CHECKING:
    from autograder.grading.examiner import Examiner


class Workbench:
    """Its methods are the requests that `Judge.ask` can make."""

    def __init__(self, kit: Kit, examiner: "Examiner") -> None:
        self.kit, self.examiner = kit, examiner

    def grade(self, content: bytes, file_repairs: tuple[str, ...]) -> Result:
        from autograder.grading.redraw import redrawn

        work = self._work(content)
        marks, run_repairs = self.examiner.marks(work)
        repairs = (*file_repairs, *run_repairs, *work.repairs())
        rows = work.rebuilt()
        if self.kit.redraw:
            rows = redrawn(rows, work.files, self.examiner.sandbox.launcher(with_ipython=True))
        answers = {name: digest_of(text.encode()) for name, text in work.substance().items()}
        return Result(tuple(marks), repairs, answers, render(self.kit.lesson, rows, marks, repairs))

    def mark(self, content: bytes, exercise: str) -> Mark:
        return self.examiner.mark(self._work(content), exercise)

    def passes(self, content: bytes, exercise: str, seeds: range) -> list[bool]:
        """Whether the answer earns full marks under each of these other seeds."""
        work, suite, verdicts = self._work(content), self.examiner.suite, []
        for seed in seeds:
            suite.seed = str(seed)
            verdicts.append(self.examiner.share(work, exercise) == 1)
        suite.seed = self.kit.seed
        return verdicts

    def observe(self, content: bytes, exercise: str) -> Any:
        """The outcomes of the public examples, which the build stores for `check`."""
        return self._on_examples("observe", content, exercise)

    def check(self, content: bytes, exercise: str) -> str:
        """What `check` would object to."""
        verdict = self._on_examples("diagnose", content, exercise)
        return "" if verdict.state == "passed" else str(verdict.message)

    def _on_examples(self, action: str, content: bytes, exercise: str) -> Any:
        runner = self.examiner.runners.of(self._work(content).notebook)
        return self.examiner.on_examples(action, runner, runner.first_plan(exercise))

    def _work(self, content: bytes) -> Work:
        file = read_notebook(content)
        return Work(self.kit.lesson, file.cells, file.helpers)


def set_up(kit: Kit) -> Sandbox:
    """Lay out `lib` in a new folder, and start the warm parent on it, which will remove it."""
    home = Path(tempfile.mkdtemp(prefix="linlab-"))
    try:
        setup = Setup(str(home), kit.limits, kit.confinement, kit.private)
        write_tree(setup.lib_home / "lib", kit.lib)
        if kit.confinement == Confinement.OTHER_USER:
            home.chmod(0o711)
        sandbox = Sandbox(setup)
        sandbox.launcher(with_ipython=kit.redraw)
    except BaseException:
        shutil.rmtree(home, ignore_errors=True)
        raise
    compileall.compile_dir(setup.lib_home, quiet=2)  # Confined code cannot save bytecode.
    return sandbox


def main() -> None:
    # Replies get the real stdout to themselves, whatever a test prints.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with ExitStack() as ending:
        ending.callback(os._exit, 1)
        try:
            # Pickle is safe here: both ends are the grader's own.
            kit: Kit = pickle.load(sys.stdin.buffer)
            sandbox = ending.enter_context(closing(set_up(kit)))
            _work(kit, sandbox, replies)
        except Exception as error:
            _reply(replies, False, f"it could not start ({error})")


def _work(kit: Kit, sandbox: Sandbox, replies: IO[bytes]) -> None:
    tests = Path(sandbox.setup.home, "tests", f"test_{kit.lesson.id}.py")
    tests.parent.mkdir(mode=0o700)
    write_tree(tests.parent, {tests.name: b"", **kit.tests, "pytest.ini": b"[pytest]\n"})
    # From here on the folder may be removed at any moment, and a late write would bring it back.
    sys.dont_write_bytecode = True
    requests: queue.SimpleQueue[tuple[str, tuple]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, sandbox), daemon=True).start()

    # Only now, so that these load while the warm parent does.
    from autograder.grading.examiner import Examiner
    from autograder.grading.suite import Suite

    sys.path.insert(0, str(sandbox.setup.lib_home))
    suite = Suite(tests, kit.seed, kit.limits.seconds)
    workbench = Workbench(kit, Examiner(kit.lesson, suite, sandbox))
    suite.open_while(lambda: _serve(workbench, requests, replies))


def _listen(requests: queue.SimpleQueue, sandbox: Sandbox) -> None:
    """In a thread, so that the end of the command ends this process even in mid-test."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        try:
            os.dup2(1, 2)  # pytest may yet complain that its files have gone.
            sandbox.close()
        finally:
            os._exit(0)


def _serve(workbench: Workbench, requests: queue.SimpleQueue, replies: IO[bytes]) -> None:
    from autograder.sandbox.watchdog import GraderError

    while True:
        name, arguments = requests.get()
        try:
            _reply(replies, True, getattr(workbench, name)(*arguments))
        except (Exception, GraderError, StudentCodeAborted) as error:
            _reply(replies, False, f"{type(error).__name__}: {error}")


def _reply(replies: IO[bytes], succeeded: bool, content: Any) -> None:
    with suppress(BrokenPipeError):  # The command has ended, as `_listen` is about to find.
        replies.write(pickle.dumps((succeeded, content)))
        replies.flush()


if __name__ == "__main__":
    main()
