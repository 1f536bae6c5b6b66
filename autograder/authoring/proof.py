"""Proves a lesson's tests against its catalogue."""

import json
from collections.abc import Iterator

from autograder.authoring.catalogue import Known, filled_in, solutions_of
from autograder.grading.spec import GradingSpec
from autograder.grading.worker_pool import WORKERS, grade_notebook
from autograder.lesson import Exercise
from autograder.outcome import Mark, Status
from autograder.runner import Json


def flaws(spec: GradingSpec, catalogue: list[Known], key: Json) -> Iterator[str]:
    """Each way in which the lesson's grading is not what its catalogue says."""
    lesson = spec.lesson
    for mark in grade_notebook(spec, filled_in(lesson.solved, {})).marks:
        if mark.status != Status.PASSED and not mark.written:
            yield f"the solution does not earn full marks. {mark.message}"
            return
    for mark in grade_notebook(spec, filled_in(lesson.handout, {})).marks:
        if mark.status != Status.NOT_ATTEMPTED:
            yield f"in the blank handout, `{mark.id}` does not count as blank. {mark.message}"
    for exercise in lesson.exercises:
        yield from _constant_flaws(spec, exercise, key[exercise.id]["expected"])
    for known in catalogue:
        if flaw := _answer_flaw(spec, known, bool(key[known.exercise]["expected"])):
            yield f"{known.where}: {flaw}"


def seed_flaws(spec: GradingSpec, catalogue: list[Known], seeds: range) -> Iterator[str]:
    """Each answer whose verdict depends on the course's seed."""
    for known in solutions_of(spec.lesson) + catalogue:
        passes = WORKERS.ask(spec, "passes", known.notebook(spec.lesson), known.exercise, seeds)
        if odd := [seed for seed, one in zip(seeds, passes, strict=True) if one != known.right]:
            yield f"{known.where}: {'fails' if known.right else 'passes'} under the seeds {odd}"


def _constant_flaws(spec: GradingSpec, exercise: Exercise, expected: list[Json]) -> Iterator[str]:
    if exercise.kind.is_value or not exercise.points:
        return
    for constant in {"None", *(json.dumps(outcome["value"]) for outcome in expected[:2])}:
        source = f"def {exercise.id}(*given):\n    return {constant}"
        if _mark(spec, exercise.id, source).points:
            yield f"`{exercise.id}` earns points by returning {constant[:40]} for every input"


def _answer_flaw(spec: GradingSpec, known: Known, has_examples: bool) -> str:
    mark = _mark(spec, known.exercise, known.source)
    if known.right and mark.status != Status.PASSED:
        lost = " ".join(loss.reason for loss in mark.losses)
        return f"this right answer loses points. {mark.message} {lost}"
    if known.right:
        verdict = WORKERS.ask(spec, "check", known.notebook(spec.lesson), known.exercise)
        return f"this right answer fails `check`. {verdict}" if verdict else ""
    if mark.status != Status.WRONG:
        return f"this wrong answer is not marked wrong. {mark.message}"
    if has_examples and mark.misconception != known.sentence:
        return f"the examples do not single out this wrong answer. It is told: {mark.message}"
    return ""


def _mark(spec: GradingSpec, exercise: str, source: str) -> Mark:
    mark: Mark = WORKERS.ask(
        spec, "mark", filled_in(spec.lesson.solved, {exercise: source}), exercise
    )
    return mark
