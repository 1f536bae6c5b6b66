"""What a student types: `check`, `hint`, `hand_in`, and the `ready` that guards a figure."""

import os
import sys
import textwrap
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from typing import Any

from lib.selfcheck.keys import lesson_keys, lesson_of, practice_questions
from lib.selfcheck.source import banned_call, functions_called, is_unwritten, unused_argument
from lib.selfcheck.verdict import Verdict, diagnose

SIGNS = {"passed": "✓", "unchecked": "•", "not_attempted": "○", "wrong": "✗"}
NOT_AN_EXERCISE = (
    "Give the exercise's function by its name alone, with no brackets after it, and a variable by "
    "its name in quotes. If you have reused that name for something else, run its cell again."
)
WHAT_REMAINS = {
    "passed": "Hidden tests remain: they use other inputs, under the rules in the exercise.",
    "unchecked": "Only the grader can tell whether it is right.",
}

_hints_given: Counter[str] = Counter()


def check(task: Any) -> None:
    """Try an answer, and say the first thing that is wrong. A variable's name goes in quotes."""
    if isinstance(task, str) and task in practice_questions():
        from lib.selfcheck.practice import practice_verdict

        verdict = practice_verdict(task, _notebook().get(task))
        say(SIGNS[verdict.state], verdict.message)
        return
    exercise = _exercise_of(task)
    verdict = verdict_for(task, exercise) if exercise else Verdict("wrong", NOT_AN_EXERCISE)
    say(SIGNS[verdict.state], verdict.message)
    if verdict.misconception:
        say(" ", f"Likely cause: {verdict.misconception}")
    if verdict.finds_no_fault:
        say(" ", WHAT_REMAINS[verdict.state])
    elif exercise and _key(exercise)["hints"]:
        argument = f'"{exercise}"' if isinstance(task, str) else exercise
        say(" ", f"For a nudge, run `hint({argument})`.")
    if verdict.drawable:
        _draw(*verdict.drawable)
    # `nbgrader validate` counts a cell as failed only if it raises.
    if not verdict.finds_no_fault and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(verdict.message)


def hint(task: Any) -> None:
    """Show the next hint for an exercise. Run it again for another."""
    exercise = _exercise_of(task)
    if not exercise:
        say(SIGNS["wrong"], NOT_AN_EXERCISE)
        return
    if not (hints := _key(exercise)["hints"]):
        say(SIGNS["not_attempted"], f"`{exercise}` has no hints.")
        return
    number = _hints_given[exercise] % len(hints) + 1
    _hints_given[exercise] += 1
    say(f"Hint {number} of {len(hints)}:", hints[number - 1])
    if number < len(hints):
        print("Run this again for the next hint.")


def fresh(name: str) -> None:
    """Ask a practice question again, with other numbers. `check` then goes by those."""
    from IPython.display import Markdown, display

    from lib.selfcheck.practice import with_fresh_numbers

    if isinstance(name, str) and name in practice_questions():
        display(Markdown(with_fresh_numbers(name).markdown))
    else:
        say(SIGNS["wrong"], "Give the name of a practice question, in quotes.")


def ready(*tasks: Any) -> bool:
    """Whether these answers all pass their checks. If not, says which one is awaited."""
    for task in tasks:
        exercise = _exercise_of(task)
        if not exercise or not verdict_for(task, exercise).finds_no_fault:
            awaited = f"`{exercise}`" if exercise else "its function"
            say(SIGNS["not_attempted"], f"Run this cell again once {awaited} passes its check.")
            return False
    return True


def hand_in(lesson: str) -> None:
    """Say what the grader will find in this notebook's saved file, and which file to upload."""
    from lib.selfcheck.saved import report  # Late, so that `import lib` stays quick.

    report(lesson)


def verdict_for(task: Any, exercise: str) -> Verdict:
    """`task` is the answer, or its name."""
    lesson, key = str(lesson_of(exercise)), _key(exercise)
    answer = _notebook().get(task) if isinstance(task, str) else task
    function = _as_function(answer, key.get("kind"))
    if not function or (not key["expected"] and is_unwritten(answer)):
        return Verdict(
            "not_attempted", f"`{exercise}` is not attempted yet, or its cell has not run."
        )
    if banned := banned_call(answer, key["off_limits"]):
        return Verdict("wrong", f"`{exercise}` uses `{banned}`, which is off limits here.")
    verdict = diagnose(function, lesson, exercise)
    if verdict.state == "wrong" and (other := _failing_helper(answer, exercise, lesson)):
        return Verdict("wrong", f"`{exercise}` calls `{other}`, which fails its check. Mend that.")
    unexplained = verdict.state == "wrong" and not verdict.misconception
    if unexplained and (unused := unused_argument(answer)):
        return replace(verdict, misconception=f"It never uses its argument `{unused}`.")
    return verdict


def say(sign: str, sentence: str) -> None:
    indent = " " * (len(sign) + 1)
    print(textwrap.fill(sentence, 88, initial_indent=f"{sign} ", subsequent_indent=indent))


def _as_function(answer: Any, kind: str | None) -> Any:
    """Return what the examples call, or None if there is no answer of that kind."""
    if kind is None:
        return answer if callable(answer) else None
    from lib.runner import KINDS  # Only now, since it takes longer to load than most checks take.

    return KINDS[kind].as_function(answer) if KINDS[kind].accepts(answer) else None


def _failing_helper(function: Any, exercise: str, lesson: str) -> str:
    """An earlier exercise that `function` calls and that is wrong, or ""."""
    called = functions_called(function)
    for other in takewhile(exercise.__ne__, lesson_keys(lesson)):
        helper = _as_function(called.get(other), _key(other).get("kind"))
        if helper and diagnose(helper, lesson, other).state == "wrong":
            return other
    return ""


def _exercise_of(task: Any) -> str:
    """The exercise that is so named, or that a function answers by any of its names."""
    names = [task] if isinstance(task, str) else []
    if callable(task):
        names = [getattr(task, "__name__", "")]
        names += [name for name, value in _notebook().items() if value is task]
    return next((name for name in names if lesson_of(name)), "")


def _key(exercise: str) -> dict[str, Any]:
    return lesson_keys(str(lesson_of(exercise)))[exercise]


def _notebook() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def _draw(example: Any, got: Any, expected: Any) -> None:
    from lib import plots  # Late, so that `import lib` does not wait for matplotlib.

    figure, ax = plots.figure(width=6, height=3.2)
    figure.set_layout_engine(None)  # Fixed margins take half the time.
    figure.subplots_adjust(left=0.14, right=0.97, bottom=0.18, top=0.92)
    example.picture(ax, example.arguments, got, expected)
    plots.show(figure, "Your result beside the expected one.")
