"""Records what `check` needs in order to diagnose. No solution's code is in it."""

import json
from dataclasses import asdict
from typing import Any

from autograder.authoring.catalogue import Known, filled_in
from autograder.authoring.tasks import PRACTICE
from autograder.errors import LinlabError
from autograder.grading.spec import GradingSpec
from autograder.grading.worker_pool import WORKERS, WorkerError
from autograder.lesson import Exercise, Lesson
from autograder.runner import ANSWER_SUFFIX, FUNCTION, VARIABLE, Json, cells_of

DIGITS_STORED = 11


def settle_input_rules(solved: Json, spec: GradingSpec, catalogue: list[Known]) -> None:
    """Note in `solved` the exercises whose answers may change their inputs.

    The author forbids that with `keep_inputs`, or by listing a wrong answer that does it.
    """
    cells = _answer_metadata(solved)
    for name in (each.id for each in spec.lesson.exercises):
        metadata = cells[name]
        stated = metadata.get("keep_inputs", spec.lesson.options.get("keep_inputs"))
        wrong = (x for x in catalogue if x.exercise == name and not x.right)
        shown = (
            _ask(spec, "changes_inputs", x.notebook(spec.lesson), name, x.where) for x in wrong
        )
        if not (any(shown) if stated is None else stated):
            metadata["keep_inputs"] = False


def record_wrong_values(solved: Json, spec: GradingSpec, catalogue: list[Known]) -> None:
    """Note in `solved` what the known wrong answers make of each variable."""
    cells = _answer_metadata(solved)
    for known in catalogue:
        if not known.right and spec.lesson.given.kinds[known.exercise] == VARIABLE:
            asked = known.notebook(spec.lesson), known.exercise, known.where
            _, value = _ask(spec, "observe_value", *asked)
            listed = cells[known.exercise].setdefault("wrong_values", [])
            listed.append({"sentence": known.sentence, "value": _rounded(value)})


def record_key(spec: GradingSpec, catalogue: list[Known]) -> Json:
    """By exercise: hints, and the outcomes of its solution and its mistakes on the examples."""
    cells = _answer_metadata(spec.lesson.solved)
    key = {}
    for exercise in spec.lesson.exercises:
        name, kind = exercise.id, exercise.kind
        expected = [] if kind.is_value else _expected(spec, exercise)
        wrong = [x for x in catalogue if expected and x.exercise == name and not x.right]
        entry = key[name] = {
            "hints": cells[name].get("hints", []),
            "off_limits": exercise.off_limits,
            "expected": expected,
            "mistakes": [{"sentence": x.sentence, "outcomes": _outcomes(spec, x)} for x in wrong],
        }
        entry |= {} if kind == FUNCTION else {"kind": kind.name}
        entry |= {} if exercise.keep_inputs else {"keep_inputs": False}
        if exercise.concept:
            entry["concept"] = asdict(exercise.concept.without_key())
        elif kind == VARIABLE:
            solution, where = filled_in(spec.lesson.solved, {}), f"solutions/{spec.lesson.id}.md"
            entry["form"] = _ask(spec, "observe_value", solution, name, f"{where}, `{name}`")[0]
    return key


def practice_in(lesson: Lesson) -> Json:
    cells = (cell for cell in cells_of(lesson.solved) if cell.task_kind == PRACTICE)
    return {each["name"]: each for each in (cell.saved["metadata"]["concept"] for cell in cells)}


def key_file(origin: dict[str, str], lesson: Lesson, key: Json) -> bytes:
    """One line for each exercise, which keeps differences readable."""
    head: Json = dict(origin)
    head |= {} if lesson.sources == [lesson.id] else {"sources": lesson.sources}
    head |= {"practice": practice} if (practice := practice_in(lesson)) else {}
    exercises = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in key.items())
    return f'{json.dumps(head)[:-1]}, "exercises": {{\n{exercises}\n}}}}\n'.encode()


def _answer_metadata(solved: Json) -> dict[str, Json]:
    """By exercise, the metadata of its solution's cell. Changing it changes `solved`."""
    answers = (cell for cell in cells_of(solved) if cell.grade_id.endswith(ANSWER_SUFFIX))
    return {x.grade_id.removesuffix(ANSWER_SUFFIX): x.saved["metadata"] for x in answers}


def _expected(spec: GradingSpec, exercise: Exercise) -> list[Json]:
    where = f"lib/examples/{spec.lesson.id}.py, `{exercise.id}`"
    outcomes = _observe(spec, filled_in(spec.lesson.solved, {}), exercise.id, where)
    for number, outcome in enumerate(outcomes, 1):
        if outcome.get("error") == "NameError":
            raise LinlabError(
                f"solutions/{spec.lesson.id}.md, `{exercise.id}`: {outcome['message']}. If you "
                "dropped an exercise that this one calls, keep it and give it `points: 0`."
            )
        if "value" not in outcome or ("changed" in outcome and exercise.keep_inputs):
            raise LinlabError(f"{where}: the solution fails example {number}: {outcome}")
    return outcomes


def _outcomes(spec: GradingSpec, known: Known) -> list[Json]:
    return _observe(spec, known.notebook(spec.lesson), known.exercise, known.where)


def _observe(spec: GradingSpec, content: bytes, exercise: str, where: str) -> list[Json]:
    return list(_rounded(_ask(spec, "observe", content, exercise, where)))


def _ask(spec: GradingSpec, request: str, content: bytes, exercise: str, where: str) -> Any:
    try:
        return WORKERS.ask(spec, request, content, exercise)
    except WorkerError as error:
        raise LinlabError(f"{where}: it could not be run ({error})") from None


def _rounded(value: Any) -> Any:
    """`value` without the last digits of its floats, which differ between machines."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items() if key != "line"}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        return 0.0 if abs(value) < 1e-13 else float(f"{value:.{DIGITS_STORED}g}")
    return value
