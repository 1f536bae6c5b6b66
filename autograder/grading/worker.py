"""The trusted process. It holds one lesson's tests, and answers requests until its input ends."""

import gc
import os
import pickle
import queue
import sys
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from autograder.files import digest_of, write_tree
from autograder.grading.open_sandbox import open_sandbox
from autograder.grading.result import GradingResult, render
from autograder.grading.spec import GradingSpec
from autograder.outcome import Mark
from autograder.repair.notebook import read_notebook
from autograder.repair.work import Work
from autograder.runner import StudentCodeAborted
from autograder.sandbox.launcher import Sandbox

if TYPE_CHECKING:
    from autograder.grading.grader import Grader


class Worker:
    """Its methods are the requests that `WorkerClient.ask` can make."""

    def __init__(self, spec: GradingSpec, grader: "Grader") -> None:
        self.spec, self.grader = spec, grader

    def grade(self, content: bytes) -> GradingResult:
        from autograder.grading.redraw import redrawn

        work = self._work(content)
        marks, run_repairs = self.grader.marks(work)
        repairs = (*run_repairs, *work.repairs())
        rows = work.rebuilt()
        if self.spec.redraw:
            rows = redrawn(rows, work.files, self.grader.sandbox.launcher(with_ipython=True))
        answers = {name: digest_of(text.encode()) for name, text in work.substance().items()}
        return GradingResult(
            tuple(marks), repairs, answers, render(self.spec.lesson, rows, marks, repairs)
        )

    def mark(self, content: bytes, exercise: str) -> Mark:
        return self.grader.mark(self._work(content), exercise)

    def passes(self, content: bytes, exercise: str, seeds: range) -> list[bool]:
        """Whether the answer earns full marks under each of these other seeds."""
        work, suite, verdicts = self._work(content), self.grader.suite, []
        for seed in seeds:
            suite.seed = str(seed)
            verdicts.append(self.grader.share(work, exercise) == 1)
        suite.seed = self.spec.seed
        return verdicts

    def observe(self, content: bytes, exercise: str) -> Any:
        """The outcomes of the public examples, which the build stores for `check`."""
        return self._on_examples("observe", content, exercise)

    def observe_value(self, content: bytes, exercise: str) -> Any:
        return self._on_examples("observe_value", content, exercise)

    def changes_inputs(self, content: bytes, exercise: str) -> bool:
        return self.grader.changes_inputs(self._work(content), exercise)

    def check(self, content: bytes, exercise: str) -> str:
        """What `check` would object to."""
        verdict = self._on_examples("diagnose", content, exercise)
        return "" if verdict.state in ("passed", "unchecked") else str(verdict.message)

    def _on_examples(self, action: str, content: bytes, exercise: str) -> Any:
        runner = self.grader.runners.of(self._work(content).notebook)
        return self.grader.on_examples(action, runner, runner.first_plan(exercise))

    def _work(self, content: bytes) -> Work:
        return Work.in_file(self.spec.lesson, read_notebook(content))


def main() -> None:
    # Replies get the real stdout to themselves, whatever a test prints.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with ExitStack() as ending:
        ending.callback(os._exit, 1)
        try:
            # Pickle is safe here: both ends are the grader's own.
            spec: GradingSpec = pickle.load(sys.stdin.buffer)
            sandbox = ending.enter_context(closing(open_sandbox(spec)))
            _work(spec, sandbox, replies)
        except Exception as error:
            _reply(replies, False, f"it could not start ({error})")


def _work(spec: GradingSpec, sandbox: Sandbox, replies: IO[bytes]) -> None:
    folder = Path(sandbox.setup.home, "tests")
    folder.mkdir(mode=0o700)
    tests = [folder / f"test_{source}.py" for source in spec.lesson.sources]
    empty = {path.name: b"" for path in tests}
    write_tree(folder, {**empty, **spec.tests, "pytest.ini": b"[pytest]\n"})
    os.chdir(sandbox.setup.lib_home)  # A test finds `lib/data/...` just as the notebook does.
    # From here on the folder may be removed at any moment, and a late write would bring it back.
    sys.dont_write_bytecode = True
    requests: queue.SimpleQueue[tuple[str, tuple]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, sandbox), daemon=True).start()

    # Only now, so that these load while the warm parent does.
    from autograder.grading.grader import Grader
    from autograder.grading.suite import Suite

    sys.path.insert(0, str(sandbox.setup.lib_home))
    suite = Suite(tests, spec.seed, spec.limits.seconds)
    worker = Worker(spec, Grader(spec.lesson, suite, sandbox))
    suite.open_while(lambda: _serve(worker, requests, replies))


def _listen(requests: queue.SimpleQueue, sandbox: Sandbox) -> None:
    """Read requests until the command ends, then end this process.

    It runs in a thread, so that it can do so even in the middle of a test.
    """
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        try:
            os.dup2(1, 2)  # pytest may yet complain that its files have gone.
            sandbox.close()
        finally:
            os._exit(0)


def _serve(worker: Worker, requests: queue.SimpleQueue, replies: IO[bytes]) -> None:
    from autograder.sandbox.watchdog import GraderError

    gc.freeze()  # pytest and NumPy need not be searched for garbage again and again.
    while True:
        name, arguments = requests.get()
        try:
            _reply(replies, True, getattr(worker, name)(*arguments))
        except (Exception, GraderError, StudentCodeAborted) as error:
            _reply(replies, False, f"{type(error).__name__}: {error}")


def _reply(replies: IO[bytes], succeeded: bool, content: Any) -> None:
    with suppress(BrokenPipeError):  # The command has ended, as `_listen` is about to find.
        replies.write(pickle.dumps((succeeded, content)))
        replies.flush()


if __name__ == "__main__":
    main()
