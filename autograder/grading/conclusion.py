"""From a run of the hidden tests to points, and to the sentence that explains them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.grading.suite import Trial
from autograder.lesson import Exercise
from autograder.runner import Attempt, StudentCodeAborted, failed_need, flaw_in_form
from autograder.sandbox.watchdog import GraderError
from autograder.standing import Loss, Status

# In what `check` says of an answer: things that the student's computer has, and ours may lack.
MISSING = re.compile(
    r"ModuleNotFoundError: No module named '(?P<module>[\w.]{1,60})'"
    r"|FileNotFoundError: (?:\[Errno 2\] [^:]*: )?'?(?P<file>[^']{1,100}?)(?:'| not found)"
)


@dataclass(frozen=True)
class TestedAnswer:
    """The hidden tests, run once on one answer."""

    trials: list[Trial]
    calls_returned: int

    @property
    def share(self) -> float:
        earned = sum(trial.weight for trial in self.trials if trial.passed)
        return earned / sum(trial.weight for trial in self.trials)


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
    if attempt.doubt:
        so_far = f". As it ran here, it earns {points:g} of {exercise.points:g}" if tested else ""
        raise GraderError(attempt.doubt + so_far)
    if not attempt.share and (flaw := flaw_in_form(attempt.run)):
        return {"status": Status.WRONG, "points": 0, "message": f"`{name}` {flaw}"}
    if not attempt.was_attempted:
        message = f"`{name}` was not attempted."
        return {"status": Status.NOT_ATTEMPTED, "points": 0, "message": message}
    message, misconception = _explain(name, attempt, diagnose)
    unit = exercise.points / sum(trial.weight for trial in tested.trials)
    losses = tuple(
        Loss(round(unit * trial.weight, 2), trial.reason)
        for trial in tested.trials
        if not trial.passed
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
    trials, aborted = attempt.details.trials, attempt.aborted
    if any(trial.raised == "NameError" for trial in trials) and (step := failed_need(attempt.run)):
        return f"`{name}` {step}", ""
    if aborted and not attempt.details.calls_returned:
        return f"`{name}` {aborted}.", ""
    try:
        verdict = diagnose()
    except StudentCodeAborted as also_aborted:
        return f"`{name}` {aborted or also_aborted}.", ""
    if verdict.state != "passed":
        if missing := MISSING.search(verdict.message):
            kind = missing.lastgroup or ""
            raise GraderError(
                f"it needs the {kind} `{missing[kind]}`, which the grader does not have"
            )
        return verdict.message, verdict.misconception
    if aborted:
        return f"`{name}` {aborted}.", ""
    failed = next(trial for trial in trials if not trial.passed)
    if accident := next((trial.accident for trial in trials if trial.accident), ""):
        raise GraderError(f"it passes `check`, yet a hidden test raised {accident} on its result")
    return f"`{name}` gets the examples right, but not this hidden test: {failed.reason}", ""
