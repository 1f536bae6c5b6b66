"""What a student types: `check`, `hint`, `hand_in`, and the `ready` that guards a figure."""

import os
import sys
import textwrap
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from typing import Any

from lib.selfcheck.keys import lesson_keys, lesson_of
from lib.selfcheck.source import banned_call, functions_called, unused_argument
from lib.selfcheck.verdict import Verdict, diagnose

SIGNS = {"passed": "✓", "not_attempted": "○", "wrong": "✗"}
NOT_AN_EXERCISE = (
    "Give the exercise's function by its name alone, with no quotes and no brackets after it. "
    "If you have reused that name for something else, run the function's cell again."
)

_hints_given: Counter[str] = Counter()


def check(function: Any) -> None:
    """Try an exercise's function on small examples, and say the first thing that is wrong."""
    exercise = _exercise_of(function)
    verdict = verdict_for(function, exercise) if exercise else Verdict("wrong", NOT_AN_EXERCISE)
    say(SIGNS[verdict.state], verdict.message)
    if verdict.misconception:
        say(" ", f"Likely cause: {verdict.misconception}")
    if verdict.state == "passed":
        say(" ", "Hidden tests remain: they use other inputs, under the rules in the exercise.")
    elif exercise:
        say(" ", f"For a nudge, run `hint({exercise})`.")
    if verdict.drawable:
        _draw(*verdict.drawable)
    # `nbgrader validate` counts a cell as failed only if it raises.
    if verdict.state != "passed" and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(verdict.message)


def hint(function: Any) -> None:
    """Show the next hint for an exercise. Run it again for another."""
    exercise = _exercise_of(function)
    if not exercise:
        say(SIGNS["wrong"], NOT_AN_EXERCISE)
        return
    hints = lesson_keys(str(lesson_of(exercise)))[exercise]["hints"]
    number = _hints_given[exercise] % len(hints) + 1
    _hints_given[exercise] += 1
    say(f"Hint {number} of {len(hints)}:", hints[number - 1])
    if number < len(hints):
        print("Run this again for the next hint.")


def ready(*functions: Any) -> bool:
    """Whether these functions all pass their checks. If not, says which one is awaited."""
    for function in functions:
        exercise = _exercise_of(function)
        if not exercise or verdict_for(function, exercise).state != "passed":
            awaited = f"`{exercise}`" if exercise else "its function"
            say(SIGNS["not_attempted"], f"Run this cell again once {awaited} passes its check.")
            return False
    return True


def hand_in(lesson: str) -> None:
    """Say what the grader will find in this notebook's saved file, and which file to upload."""
    from lib.selfcheck.saved import report  # Late, so that `import lib` stays quick.

    report(lesson)


def verdict_for(function: Any, exercise: str) -> Verdict:
    lesson = str(lesson_of(exercise))
    if banned := banned_call(function, lesson_keys(lesson)[exercise]["off_limits"]):
        return Verdict("wrong", f"`{exercise}` uses `{banned}`, which is off limits here.")
    verdict = diagnose(function, lesson, exercise)
    if verdict.state == "wrong" and (other := _failing_helper(function, exercise, lesson)):
        return Verdict("wrong", f"`{exercise}` calls `{other}`, which fails its check. Mend that.")
    unexplained = verdict.state == "wrong" and not verdict.misconception
    if unexplained and (unused := unused_argument(function)):
        return replace(verdict, misconception=f"It never uses its argument `{unused}`.")
    return verdict


def say(sign: str, sentence: str) -> None:
    indent = " " * (len(sign) + 1)
    print(textwrap.fill(sentence, 88, initial_indent=f"{sign} ", subsequent_indent=indent))


def _failing_helper(function: Any, exercise: str, lesson: str) -> str:
    """An earlier exercise that `function` calls and that is wrong, or ""."""
    called = functions_called(function)
    for other in takewhile(exercise.__ne__, lesson_keys(lesson)):
        if other in called and diagnose(called[other], lesson, other).state == "wrong":
            return other
    return ""


def _exercise_of(function: Any) -> str:
    """The exercise that `function` answers, by the notebook's name for it or its own."""
    if not callable(function):
        return ""
    notebook = vars(sys.modules["__main__"])
    names = [getattr(function, "__name__", "")]
    names += [name for name, value in notebook.items() if value is function]
    return next((name for name in names if lesson_of(name)), "")


def _draw(example: Any, got: Any, expected: Any) -> None:
    from lib import plots  # Late, so that `import lib` does not wait for matplotlib.

    figure, ax = plots.figure(width=6, height=3.2)
    figure.set_layout_engine(None)  # Fixed margins take half the time.
    figure.subplots_adjust(left=0.14, right=0.97, bottom=0.18, top=0.92)
    example.picture(ax, example.arguments, got, expected)
    plots.show(figure, "Your result beside the expected one.")
