"""A mistake is charged once, also when it lies in code that several answers use."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from autograder.runner import FUNCTION, Attempt, Notebook

# Pairs of a name in the notebook, and the exercise whose solution takes its place.
StandIns = Sequence[tuple[str, str]]
MAX_HELPERS_TRIED = 4


def charge_once(
    notebook: Notebook, attempt: Callable[[str, StandIns], Attempt]
) -> dict[str, Attempt]:
    """Each exercise's best attempt.

    An answer that calls a later one has a second turn, once that one is graded. Of answers that
    only call each other, the first is charged.
    """
    graded: dict[str, Attempt] = {}

    def grade(name: str) -> None:
        others = {other: each for other, each in graded.items() if other != name}
        graded[name] = _best(notebook, name, others, partial(attempt, name))

    names, regraded = list(notebook.handout.exercises), False
    for name in names:
        grade(name)
    for place, name in enumerate(names):
        if (first := graded[name]).share < 1:
            later = notebook.uses(name).intersection(names[place + 1 :])
            if any(graded[other].is_flawed for other in later) or (regraded and first.doubt):
                grade(name)
                regraded = True
    return graded


def _best(
    notebook: Notebook,
    exercise: str,
    graded: Mapping[str, Attempt],
    attempt_with: Callable[[StandIns], Attempt],
) -> Attempt:
    """The exercise's best attempt, given how the `graded` exercises fared.

    Solutions stand in for the answers that it calls and that have lost points. A helper that it
    shares with such an answer has no solution, so staff are asked where the mistake lies.
    """
    uses = notebook.uses(exercise)
    flawed = [name for name, attempt in graded.items() if attempt.is_flawed]
    called = [
        name for name in flawed if name in uses and _may_stand_in(notebook, name, exercise, graded)
    ]
    stand_ins = [(name, name) for name in called]
    best = attempt_with(stand_ins)
    if called and best.share < 1:
        # It may have been written to fit the flawed answer.
        best = max(best, attempt_with([]), key=lambda attempt: attempt.share)
    if best.share == 1 or best.details is None:
        return _with_repair_noted(best)
    shared = list(_shared_helpers(notebook, exercise, called, graded))
    for helper, other in shared[:MAX_HELPERS_TRIED]:
        # The helper may be that other answer in all but name.
        fits = _parameter_count(notebook, helper) >= len(notebook.handout.exercises[other])
        if fits and notebook.handout.kinds[other] == FUNCTION:
            attempt = attempt_with([*stand_ins, (helper, other)])
            if attempt.share == 1:
                return _with_repair_noted(attempt)
    doubts = [best.doubt, *(_doubt_on_helper(*pair) for pair in shared)]
    doubts += [_doubt_on_options(notebook, name) for name in called]
    return _with_repair_noted(replace(best, doubt=next(filter(None, doubts), "")))


def _may_stand_in(
    notebook: Notebook, name: str, caller: str, graded: Mapping[str, Attempt]
) -> bool:
    """Whether the solution of `name` may replace the student's answer when `caller` is graded.

    It may not if `name` is a later exercise left blank: the student then did the work of neither.
    """
    if not notebook.handout.kinds[name].may_stand_in:
        return False
    order, attempt = list(notebook.handout.exercises), graded[name]
    is_blank = not attempt.run.definition and not notebook.definitions(name)
    return not is_blank or order.index(name) < order.index(caller)


def _shared_helpers(
    notebook: Notebook, exercise: str, replaced: list[str], graded: Mapping[str, Attempt]
) -> Iterator[tuple[str, str]]:
    """Each helper that may hold a mistake that is charged already, with the answer that paid."""
    helpers = notebook.uses(exercise, replaced) - notebook.handout.exercises.keys()
    if not helpers:
        return
    paid = [name for name, x in graded.items() if x.share < 1 and x.details and not x.doubt]
    for helper in sorted(helpers):
        for other in paid:
            if helper in notebook.uses(other):
                yield helper, other


def _parameter_count(notebook: Notebook, name: str) -> int:
    return max((len(step.statement.parameters or ()) for step in notebook.binders[name]), default=0)


def _doubt_on_helper(helper: str, other: str) -> str:
    return (
        f"it uses `{helper}`, as does `{other}`, which lost points too. If the mistake is in "
        f"`{helper}`, it has been charged already"
    )


def _doubt_on_options(notebook: Notebook, name: str) -> str:
    if _parameter_count(notebook, name) <= len(notebook.handout.exercises[name]):
        return ""
    return (
        f"it calls `{name}`, which lost points, and may rely on an option of the student's own "
        "that the solution lacks"
    )


def _with_repair_noted(attempt: Attempt) -> Attempt:
    for name, _ in attempt.run.plan.stand_ins:
        attempt.run.repairs.append(
            f"A working `{name}` stood in for the one in the notebook, so as not to charge twice."
        )
    return attempt
