"""Runs a lesson's hidden tests again and again in one pytest session, which collects once."""

import builtins
import inspect
import signal
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from autograder.grading import plugin
from autograder.grading.answer import Answer
from autograder.sandbox.peer import RemoteError
from autograder.sandbox.watchdog import PATIENCE, GraderError
from autograder.testing import Mistake

UNUSED_PLUGINS = "cacheprovider faulthandler logging terminal threadexception unraisableexception"


@dataclass(frozen=True)
class TestResult:
    """One test, run on one answer."""

    weight: float
    description: str  # The test's docstring.
    passed: bool = True
    # What a student may be told. It holds nothing that their code could have chosen.
    observed: str = ""
    # For staff, if the test itself raised.
    error: str = ""
    # The name of the built-in error that the answer raised, if it did.
    raised: str = ""

    @property
    def reason(self) -> str:
        return f"{self.description} {self.observed}".strip()


class Suite:
    def __init__(self, paths: list[Path], seed: str, seconds: float) -> None:
        self.paths, self.seed, self.seconds = paths, seed, seconds
        self.items: dict[str, list[Any]] = defaultdict(list)
        self.error = ""
        self._raised: BaseException | None = None

    def open_while(self, work: Callable[[], None]) -> None:
        """Collect the tests, and call `work`, which may use `run`."""
        self._work = work
        options = [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
        options += ["-pno:warnings", "--capture=no", "--assert=plain", "--noconftest"]
        pytest.main([*map(str, self.paths), *options], plugins=[plugin, self])

    def run(self, exercise: str, answer: Answer) -> list[TestResult]:
        self.config.stash[plugin.ANSWER] = answer
        self.config.stash[plugin.SEED] = self.seed
        results = [self._run_item(item, answer) for item in self.items[exercise]]
        passed = [result for result in results if result.passed]
        # Changing an input is one mistake, so it costs one test: the lightest.
        if answer.change and passed:
            lightest = min(passed, key=lambda result: result.weight)
            results.remove(lightest)
            results.append(
                TestResult(lightest.weight, "Leaves its inputs alone.", False, answer.change)
            )
        return results

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.error = report.longreprtext.strip().splitlines()[-1].removeprefix("E").strip()

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.config = session.config
        for item in session.items:
            if mark := item.get_closest_marker("exercise"):
                self.items[mark.args[0]].append(item)
            else:
                self.error = f"{item.name} has no `exercise` mark"
        self._work()
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> pytest.TestReport:
        """Keeps the exception, and spares pytest the slow work of formatting it."""
        if call.excinfo and not self._raised:
            self._raised = call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, "", call.when)

    def _run_item(self, item: Any, answer: Answer) -> TestResult:
        weight = item.get_closest_marker("exercise").kwargs.get("weight", 1)
        description = " ".join((inspect.getdoc(item.function) or item.name).split())
        self._raised = None
        if not answer.process.aborted:
            with _deadline(self.seconds):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return _test_result(weight, description, self._raised, answer)


def _test_result(
    weight: float, description: str, raised: BaseException | None, answer: Answer
) -> TestResult:
    if isinstance(raised, GraderError):
        raise raised
    if answer.process.aborted:
        return TestResult(weight, description, False, f"It {answer.process.aborted}.")
    if isinstance(raised, RemoteError):
        name = type(raised).__name__
        known = name == "LinAlgError" or (name.endswith("Error") and hasattr(builtins, name))
        observed = f"It raised {name if known else 'an error'}."
        return TestResult(weight, description, False, observed, raised=name if known else "")
    if isinstance(raised, AssertionError | pytest.fail.Exception):
        return TestResult(
            weight, description, False, str(raised) if isinstance(raised, Mistake) else ""
        )
    if raised:
        return TestResult(weight, description, False, error=type(raised).__name__)
    return TestResult(weight, description)


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """Raise GraderError if a hidden test hangs, so that the rest of the class is still graded."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def expire(*_: object) -> None:
        raise GraderError("a hidden test did not finish")

    timers = {signal.ITIMER_PROF: 6 * seconds, signal.ITIMER_REAL: 8 * PATIENCE * seconds}
    for number in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(number, expire)
    for timer, allowance in timers.items():
        signal.setitimer(timer, allowance)
    try:
        yield
    finally:
        for timer in timers:
            signal.setitimer(timer, 0)
