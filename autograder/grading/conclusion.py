"""From a run of the hidden tests to points, and to the sentence that explains them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.grading.suite import TestResult
from autograder.lesson import Exercise
from autograder.outcome import Loss, Status
from autograder.runner import Attempt, StudentCodeAborted, failed_need, flaw_in_form
from autograder.sandbox.watchdog import GraderError


@dataclass(frozen=True)
class TestedAnswer:
    """The hidden tests, run once on one answer."""

    results: list[TestResult]
    calls_returned: int
    all_or_nothing: bool = False
    # Why the tests may have misjudged it.
    doubt: str = ""

    @property
    def share(self) -> float:
        earned = sum(result.weight for result in self.results if result.passed)
        share = earned / sum(result.weight for result in self.results)
        return 0 if self.all_or_nothing and share < 1 else share


def conclusion(exercise: Exercise, attempt: Attempt, diagnose: Callable[[], Any]) -> dict[str, Any]:
    """The fields of a mark. `diagnose` tries the public examples, and is called only if needed."""
    name, tested = exercise.id, attempt.details
    working = " and ".join(f"`{each}`" for each, _ in attempt.run.plan.stand_ins)
    aside = (
        f" It was tested with a working {working}, so as not to charge twice." if working else ""
    )
    if attempt.share == 1:
        message = f"`{name}` passed every test.{aside}"
        return {"status": Status.PASSED, "points": exercise.points, "message": message}
    points = round(exercise.points * attempt.share, 2)
    if doubt := attempt.doubt or (tested and tested.doubt):
        so_far = f". As it ran here, it earns {points:g} of {exercise.points:g}" if tested else ""
        raise GraderError(doubt + so_far)
    if not attempt.share and (flaw := flaw_in_form(attempt.run)):
        return {"status": Status.WRONG, "points": 0, "message": f"`{name}` {flaw}"}
    if not attempt.was_attempted:
        message = f"`{name}` was not attempted."
        return {"status": Status.NOT_ATTEMPTED, "points": 0, "message": message}
    message, misconception = _explain(name, attempt, diagnose)
    at_stake = (x for x in tested.results if not (x.passed and tested.all_or_nothing))
    unit = exercise.points / sum(result.weight for result in at_stake)
    losses = tuple(
        Loss(round(unit * result.weight, 2), result.reason)
        for result in tested.results
        if not result.passed
    )
    return {
        "status": Status.WRONG,
        "points": points,
        "message": " ".join(filter(None, [message, misconception])) + aside,
        "misconception": misconception,
        "losses": losses,
    }


def _explain(name: str, attempt: Attempt, diagnose: Callable[[], Any]) -> tuple[str, str]:
    """What went wrong, and the known misconception behind it, if there is one."""
    results, aborted = attempt.details.results, attempt.aborted
    if any(result.raised == "NameError" for result in results) and (
        step := failed_need(attempt.run)
    ):
        return f"`{name}` {step}", ""
    if aborted and not attempt.details.calls_returned:
        return f"`{name}` {aborted}.", ""
    state = "unchecked"
    if not attempt.run.knows_an_answer:
        try:
            verdict = diagnose()
        except StudentCodeAborted as also_aborted:
            return f"`{name}` {aborted or also_aborted}.", ""
        if (state := verdict.state) not in ("passed", "unchecked"):
            return verdict.message, verdict.misconception
    if aborted:
        return f"`{name}` {aborted}.", ""
    failed = next(result for result in results if not result.passed)
    if error := next((result.error for result in results if result.error), ""):
        raise GraderError(f"it passes `check`, yet a hidden test raised {error} on its result")
    if state == "unchecked":
        return f"`{name}` does not pass this hidden test: {failed.reason}", ""
    return f"`{name}` gets the examples right, but not this hidden test: {failed.reason}", ""
