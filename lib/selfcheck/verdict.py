"""From outcomes to a verdict: passed, not attempted, or the first thing wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lib.selfcheck import values
from lib.selfcheck.examples import Example, Experiment, Function, Outcome, alike, attempt
from lib.selfcheck.keys import examples_of, lesson_keys, lesson_of

# A student may have typed a value in, with a few of its digits.
ROUNDING = 1e-3


@dataclass(frozen=True)
class Verdict:
    # "passed", "not_attempted", "wrong", or "unchecked" if only the grader can tell.
    state: str
    message: str = ""
    misconception: str = ""
    # The example, result and expected result, where a picture of them would help.
    drawable: tuple[Example, Any, Any] | None = None

    @property
    def finds_no_fault(self) -> bool:
        return self.state in ("passed", "unchecked")


def observe(function: Function, lesson: str, exercise: str) -> list[Outcome]:
    return [attempt(example, function) for example in examples_of(lesson, exercise)]


def observe_value(function: Function, lesson: str, exercise: str) -> tuple[str, Any]:
    """Return a variable's form, which `check` may know, and its value, which it may not."""
    value = values.plain(function())
    return values.form(value), value


def diagnose(
    function: Function, lesson: str, exercise: str, wrong_values: Sequence[Outcome] = ()
) -> Verdict:
    """`function` is what the answer's kind makes of it. Only the grader knows `wrong_values`."""
    key = lesson_keys(lesson)[exercise]
    for known in wrong_values:
        if values.close(values.plain(function()), known["value"], ROUNDING):
            return Verdict("wrong", f"`{exercise}` has the wrong value.", known["sentence"])
    if "concept" in key or "form" in key:
        return _by_form(function, lesson, exercise)
    examples = examples_of(lesson, exercise)
    if not examples:
        return Verdict("unchecked", f"`{exercise}` is there, but has no examples to try it on.")
    outcomes = observe(function, lesson, exercise)
    if outcomes[0].get("error") == "NotImplementedError":
        return Verdict("not_attempted", _unwritten(exercise, outcomes[0].get("inside", "")))
    for example, got, expected in zip(examples, outcomes, key["expected"], strict=True):
        if fault := _fault(got, expected, example.tolerance, key.get("keep_inputs", True)):
            return Verdict(
                "wrong",
                f"{example.describe(exercise)} {fault}",
                _known_mistake(examples, outcomes, key["mistakes"]),
                _drawable(example, got, expected),
            )
    tried = f"all {len(examples)} examples" if examples[1:] else "its example"
    return Verdict("passed", f"`{exercise}` passed {tried}.")


def _by_form(function: Function, lesson: str, exercise: str) -> Verdict:
    from lib.runner import Concept, UnclearAnswer

    key = lesson_keys(lesson)[exercise]
    if "concept" in key:
        try:
            Concept.from_plain(key["concept"]).read(function())
        except UnclearAnswer as form:
            return Verdict("wrong", f"`{exercise}` {form}.")
    elif (found := observe_value(function, lesson, exercise)[0]) != key["form"]:
        return Verdict("wrong", f"`{exercise}` holds {found}; expected {key['form']}.")
    return Verdict("unchecked", f"`{exercise}` has the right form.")


def _unwritten(exercise: str, inside: str) -> str:
    if inside != exercise and lesson_of(inside):
        return f"`{exercise}` calls `{inside}`, which is not written yet."
    advice = "Your code goes in place of that line."
    return f"`{exercise}` is not attempted yet: it reaches `raise NotImplementedError`. {advice}"


def _fault(got: Outcome, expected: Outcome, tolerance: float, keep_inputs: bool) -> str:
    if "problem" in got:
        return str(got["problem"])
    if "error" in got:
        place = f" at `{got['line']}`" if "line" in got else ""
        return f"raised {got['error']}{place}: {got['message'].strip()}".rstrip(":. ") + "."
    parts = expected.get("parts", 0)
    if fault := values.difference(got["value"], expected["value"], parts, tolerance):
        return fault
    if "changed" in got and keep_inputs:
        return f"changed its input `{got['changed']}`. The caller still needs it as it was."
    return ""


def _known_mistake(
    examples: list[Example | Experiment], outcomes: list[Outcome], mistakes: list[dict[str, Any]]
) -> str:
    """The sentence of the known mistake that acts the same on every example, or ""."""
    for mistake in mistakes:
        rows = zip(examples, outcomes, mistake["outcomes"], strict=True)
        if all(alike(got, known, example.tolerance) for example, got, known in rows):
            return str(mistake["sentence"])
    return ""


def _drawable(
    example: Example | Experiment, got: Outcome, expected: Outcome
) -> tuple[Example, Any, Any] | None:
    if not isinstance(example, Example) or not example.picture or "value" not in got:
        return None
    yours, right = got["value"], expected["value"]
    # With no limit on the values, only the forms are compared.
    same_form = not values.difference(yours, right, expected.get("parts", 0), float("inf"))
    differs = not values.close(yours, right, example.tolerance)
    return (example, yours, right) if same_form and differs else None
