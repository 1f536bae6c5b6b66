"""Proves a lesson's tests against its catalogue, and records what `check` needs to diagnose."""

import json
from collections.abc import Iterator
from typing import Any

from autograder.authoring.catalogue import Known, filled_in, solutions_of
from autograder.errors import LinlabError
from autograder.grading.spec import GradingSpec
from autograder.grading.worker_pool import WORKERS, WorkerError, grade_notebook
from autograder.lesson import Exercise
from autograder.outcome import Mark, Status
from autograder.runner import ANSWER_SUFFIX, Json, dig

MIN_RIGHT, MIN_WRONG = 2, 2
DIGITS_STORED = 11


def record_key(spec: GradingSpec, catalogue: list[Known]) -> Json:
    """Outcomes on the public examples, of the solution and of each mistake. No code is in it."""
    cells = spec.lesson.solved["cells"]
    hints = {cell["id"]: dig(cell, "metadata", "hints") for cell in cells}
    return {
        exercise.id: {
            "hints": hints[exercise.id + ANSWER_SUFFIX],
            "off_limits": exercise.off_limits,
            "expected": _expected(spec, exercise),
            "mistakes": [
                {"sentence": known.sentence, "outcomes": _outcomes(spec, known)}
                for known in catalogue
                if known.exercise == exercise.id and not known.right
            ],
        }
        for exercise in spec.lesson.exercises
    }


def flaws(spec: GradingSpec, catalogue: list[Known], key: Json) -> Iterator[str]:
    """Each way in which the lesson's grading is not what its catalogue says."""
    lesson = spec.lesson
    for mark in grade_notebook(spec, filled_in(lesson.solved, {})).marks:
        if mark.status != Status.PASSED and not mark.written:
            yield f"the solution does not earn full marks. {mark.message}"
            return
    for mark in grade_notebook(spec, filled_in(lesson.handout, {})).marks:
        if mark.status != Status.NOT_ATTEMPTED:
            yield f"in the blank handout, `{mark.id}` does not count as blank"
    for exercise in lesson.exercises:
        yield from _exercise_flaws(spec, exercise, catalogue, key[exercise.id]["expected"])
    for known in catalogue:
        if flaw := _answer_flaw(spec, known):
            yield f"{known.where}: {flaw}"


def seed_flaws(spec: GradingSpec, catalogue: list[Known], seeds: range) -> Iterator[str]:
    """Each answer whose verdict depends on the course's seed."""
    for known in solutions_of(spec.lesson) + catalogue:
        passes = WORKERS.ask(spec, "passes", _notebook(spec, known), known.exercise, seeds)
        if odd := [seed for seed, one in zip(seeds, passes, strict=True) if one != known.right]:
            yield f"{known.where}: {'fails' if known.right else 'passes'} under the seeds {odd}"


def _exercise_flaws(
    spec: GradingSpec, exercise: Exercise, catalogue: list[Known], expected: list[Json]
) -> Iterator[str]:
    kinds = [known.right for known in catalogue if known.exercise == exercise.id]
    if kinds.count(True) < MIN_RIGHT or kinds.count(False) < MIN_WRONG:
        yield f"`{exercise.id}` needs {MIN_RIGHT} right and {MIN_WRONG} wrong known answers"
    for constant in {"None", *(json.dumps(outcome["value"]) for outcome in expected[:2])}:
        source = f"def {exercise.id}(*given):\n    return {constant}"
        if _mark(spec, exercise.id, source).points:
            yield f"`{exercise.id}` earns points by returning {constant[:40]} for every input"


def _answer_flaw(spec: GradingSpec, known: Known) -> str:
    mark = _mark(spec, known.exercise, known.source)
    if known.right and mark.status != Status.PASSED:
        lost = " ".join(loss.reason for loss in mark.losses)
        return f"this right answer loses points. {mark.message} {lost}"
    if known.right:
        verdict = WORKERS.ask(spec, "check", _notebook(spec, known), known.exercise)
        return f"this right answer fails `check`. {verdict}" if verdict else ""
    if mark.status != Status.WRONG:
        return f"this wrong answer is not marked wrong. {mark.message}"
    if mark.misconception != known.sentence:
        return f"the examples do not single out this wrong answer. It is told: {mark.message}"
    return ""


def _mark(spec: GradingSpec, exercise: str, source: str) -> Mark:
    mark: Mark = WORKERS.ask(
        spec, "mark", filled_in(spec.lesson.solved, {exercise: source}), exercise
    )
    return mark


def _notebook(spec: GradingSpec, known: Known) -> bytes:
    return filled_in(spec.lesson.solved, {known.exercise: known.source})


def _expected(spec: GradingSpec, exercise: Exercise) -> list[Json]:
    where = f"lib/examples/{spec.lesson.id}.py, `{exercise.id}`"
    outcomes = _observe(spec, filled_in(spec.lesson.solved, {}), exercise.id, where)
    for number, outcome in enumerate(outcomes, 1):
        if outcome.get("error") == "NameError":
            raise LinlabError(
                f"solutions/{spec.lesson.id}.md, `{exercise.id}`: {outcome['message']}. If you "
                "dropped an exercise that this one calls, keep it and give it `points: 0`."
            )
        if "value" not in outcome or "changed" in outcome:
            raise LinlabError(f"{where}: the solution fails example {number}: {outcome}")
    return outcomes


def _outcomes(spec: GradingSpec, known: Known) -> list[Json]:
    return _observe(spec, _notebook(spec, known), known.exercise, known.where)


def _observe(spec: GradingSpec, content: bytes, exercise: str, where: str) -> list[Json]:
    try:
        return list(_rounded(WORKERS.ask(spec, "observe", content, exercise)))
    except WorkerError as error:
        raise LinlabError(f"{where}: the examples could not be run ({error})") from None


def _rounded(value: Any) -> Any:
    """`value` without the last digits of its floats, which differ between machines."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items() if key != "line"}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        return 0.0 if abs(value) < 1e-13 else float(f"{value:.{DIGITS_STORED}g}")
    return value
