"""Grades a concept question by its key. It needs no hidden test."""

import re
from dataclasses import dataclass
from typing import Any

from autograder.grading.answer import Answer
from autograder.lesson import Exercise
from autograder.outcome import Status
from autograder.runner import Attempt, Concept, StudentCodeAborted, UnclearAnswer, flaw_in_form
from autograder.sandbox.peer import RemoteError
from autograder.sandbox.watchdog import GraderError

JOINED_BY_A_WORD = re.compile(r"' (and|or) '")


@dataclass(frozen=True)
class Judgement:
    why: str = ""
    # If it is not plain what the student meant, the form that was asked for.
    unclear: str = ""


def judged(concept: Concept, answer: Answer) -> tuple[float, Judgement]:
    # To Python, `"a" and "c"` is just "c".
    if answer.run.definition and JOINED_BY_A_WORD.search(answer.run.definition.statement.source):
        return 0, Judgement(unclear="joins its letters with `and` or `or`, outside the quotes")
    try:
        is_right, why = concept.judge(concept.read(answer()))
    except (UnclearAnswer, RemoteError, StudentCodeAborted) as form:
        return 0, Judgement(
            unclear=str(form) if isinstance(form, UnclearAnswer) else "is no answer"
        )
    return float(is_right), Judgement(why)


def concept_conclusion(exercise: Exercise, attempt: Attempt) -> dict[str, Any]:
    """The fields of a mark. An unclear answer, such as `b` with no quotes, goes to staff."""
    name, judgement = exercise.id, attempt.details or Judgement()
    if attempt.share == 1:
        message = f"Right. {judgement.why}".strip()
        return {"status": Status.PASSED, "points": exercise.points, "message": message}
    if flaw := judgement.unclear or flaw_in_form(attempt.run).rstrip("."):
        raise GraderError(f"it {flaw}")
    if attempt.doubt:
        raise GraderError(attempt.doubt)
    if not attempt.was_attempted:
        return {
            "status": Status.NOT_ATTEMPTED,
            "points": 0,
            "message": f"`{name}` was not answered.",
        }
    message = f"That is not the right answer. {judgement.why}".strip()
    return {"status": Status.WRONG, "points": 0, "message": message, "misconception": judgement.why}
