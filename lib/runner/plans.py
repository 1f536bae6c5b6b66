"""Which of a notebook's code to run for one answer: the shortcut, the real run, and the repairs."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from .effects import EVERYTHING, INTERPRETER, UNKNOWN_NAMES
from .notebook import BUILT_IN, Notebook, Origin, Step
from .statements import Statement, split_cell

# Deleted code is put back at the top, and a misnamed answer gets its name at the bottom.
ORDER = {Origin.DELETED: 0, Origin.CODE_CELL: 1, Origin.TEXT_CELL: 1, Origin.MISNAMED: 2}


@dataclass(frozen=True)
class Plan:
    exercise: str
    steps: tuple[Step, ...]
    # Plain definitions need no IPython, and start much sooner without.
    in_ipython: bool = True
    # Whether to go on within a cell after an error, and to undo accidents at the end.
    forgiving: bool = False
    # Cells that IPython could not run in one piece, and that are taken statement by statement.
    split_cells: frozenset[int] = frozenset()
    # Packages that the grader lacks, whose imports are to succeed all the same.
    absent: tuple[str, ...] = ()
    # The repair that this choice of steps is, in words, if it is one.
    repair: str = ""
    # Pairs of a name in the notebook, and the exercise whose solution is to take its place.
    stand_ins: tuple[tuple[str, str], ...] = ()


def shortcut(notebook: Notebook, exercise: str) -> Plan | None:
    """Only the answer's definitions, if the rest of the notebook provably cannot change it."""
    names = notebook.reach([exercise])
    if not notebook.data.isdisjoint([*names, INTERPRETER]):
        return None
    steps: set[Step] = set()
    for name in names:
        binders = notebook.binders[name]
        if name in notebook.handout.exercises and binders and _is_finished_function(binders[-1]):
            binders = binders[-1:]
        if len({step.statement.source for step in binders}) > 1:
            return None
        sure = next(filter(None, (_sure_to_run(notebook, step) for step in binders)), [])
        if binders and not sure:
            return None
        steps.update(sure)
    return Plan(exercise, _in_order(steps), in_ipython=False)


def as_written(notebook: Notebook, exercise: str, thorough: bool = False) -> Plan:
    """Restart and Run All, without the provided cells that the student's code has no use for.

    `thorough` adds the provided cells that only show an answer at work, in case it keeps state.
    """
    cells = _cells([step for step in notebook.steps if step.origin == Origin.CODE_CELL])
    wanted = notebook.reach([exercise], _is_own_or_definition)
    return Plan(exercise, _needed(notebook, cells, wanted, thorough, split=()))


def forgiving(notebook: Notebook, exercise: str, failed_cells: Collection[int]) -> Plan:
    """The run with every statement that can run, also from text cells and deleted ones."""
    steps = [step for step in notebook.steps if step.origin in ORDER]
    steps.sort(key=lambda step: (ORDER[step.origin], max(step.cell, -1), step.position))
    needed = _needed(notebook, _cells(steps), notebook.reach([exercise]), False, failed_cells)
    return Plan(exercise, needed, forgiving=True, split_cells=frozenset(failed_cells))


def up_to_checks(notebook: Notebook, whole: Plan, definition: Step) -> Iterator[Plan]:
    """`whole` without the changes that come after the answer's first `check`, or its last."""
    exercise, reached = whole.exercise, notebook.reach([whole.exercise])
    call, cells = re.compile(rf"check\(.?{exercise}.?\)"), list(enumerate(notebook.cells))
    checks = [
        i for i, x in cells[max(definition.cell, 0) :] if x.kind == "code" and call.search(x.source)
    ]
    for last_cell in dict.fromkeys(checks[:1] + checks[-1:] or [definition.cell]):
        kept = _as_it_stood(notebook, whole, last_cell)
        changes = (x for x in whole.steps if x not in kept and _may_change(notebook, x, reached))
        if change := next(changes, None):
            repair = (
                f"It was graded as it stood at its `check`, before `{change.statement.first_line}` "
                "and the cells after that changed what it uses."
            )
            yield replace(whole, steps=tuple(x for x in whole.steps if x in kept), repair=repair)


def _as_it_stood(notebook: Notebook, whole: Plan, last_cell: int) -> set[Step]:
    """The steps up to that cell, and later ones that only supply a name which was still missing."""

    def is_early(step: Step) -> bool:
        return step.cell <= last_cell or step.origin == Origin.MISNAMED

    early = (step.statement.binds for step in whole.steps if is_early(step))
    taken = BUILT_IN.union([UNKNOWN_NAMES], *early)

    def counts(step: Step) -> bool:
        return is_early(step) or taken.isdisjoint(step.statement.binds)

    needed = notebook.reach([whole.exercise], counts)
    return {x for x in whole.steps if is_early(x) or (counts(x) and x.statement.binds & needed)}


def alone(notebook: Notebook, exercise: str, definition: Step | None) -> Plan | None:
    """Only the answer's definitions, although other code may have changed Python's settings."""
    names = notebook.reach([exercise])
    steps = {step for name in names for step in notebook.binders[name]}
    last = notebook.binders[exercise][-1:]
    if names & notebook.data or not last or not _is_finished_function(last[0]):
        return None
    if definition not in (None, last[0]):
        return None
    if any(step.origin != Origin.CODE_CELL for step in steps):
        return None
    repair = "It was run apart from the notebook's other code, which got in its way."
    return Plan(exercise, _in_order(steps), in_ipython=False, repair=repair)


def _sure_to_run(notebook: Notebook, step: Step) -> list[Step]:
    """The step with the own steps above it in its cell, if all of those are definitions."""
    if (
        step.origin != Origin.CODE_CELL
        or not split_cell(notebook.cells[step.cell].source).is_python
    ):
        return []
    steps, position = [step], step.position - 1
    while position >= 0 and (above := notebook.steps[position]).cell == step.cell:
        if (above.own or step.own) and not above.statement.is_definition:
            return []
        steps += [above] if above.own else []
        position -= 1
    return steps


def _needed(
    notebook: Notebook,
    cells: list[list[Step]],
    wanted: set[str],
    thorough: bool,
    split: Collection[int],
) -> tuple[Step, ...]:
    """All the cells with own code, and the provided ones that these or `wanted` may depend on."""
    wanted, kept = {*wanted, INTERPRETER}, []
    for steps in reversed(cells):
        is_cheap = all(step.statement.is_definition for step in steps)
        if is_cheap or any(x.own or _provides(notebook, x, wanted, thorough) for x in steps):
            kept.append(steps if steps[0].cell in split else _for_ipython(notebook, steps))
            active = (step.statement for step in steps if not step.statement.is_definition)
            new = {name for each in active for name in each.reads} - wanted
            wanted |= notebook.reach(new, _is_own_or_definition)
    return tuple(step for steps in reversed(kept) for step in steps)


def _provides(notebook: Notebook, step: Step, wanted: set[str], thorough: bool) -> bool:
    each = step.statement
    if EVERYTHING in wanted or each.binds & wanted or each.changes & wanted & notebook.data:
        return True
    used = each.reads & notebook.volatile
    if thorough or "check" in each.calls:
        return bool(used & wanted or notebook.reach(used) & wanted & notebook.data)
    return bool(used & wanted & notebook.data - notebook.handout.exercises.keys())


def _may_change(notebook: Notebook, step: Step, reached: set[str]) -> bool:
    each = step.statement
    used = notebook.reach(each.reads) if step.own and not each.is_definition else each.changes
    return bool(each.binds & reached or used & notebook.data & {*reached, INTERPRETER})


def _for_ipython(notebook: Notebook, steps: list[Step]) -> list[Step]:
    """A cell that is not plain Python goes to IPython in one piece."""
    last = steps[-1]
    if last.origin != Origin.CODE_CELL:
        return steps
    source = notebook.cells[last.cell].source
    if split_cell(source).is_python:
        return steps
    parts = [step.statement for step in steps]
    whole = Statement(
        source,
        binds=frozenset().union(*(each.binds for each in parts)),
        reads=frozenset().union(*(each.reads for each in parts)),
        modules=frozenset().union(*(each.modules for each in parts)),
        is_python=False,
    )
    return [replace(last, statement=whole, own=any(step.own for step in steps))]


def _is_finished_function(step: Step) -> bool:
    return step.statement.parameters is not None and not step.statement.blank


def _is_own_or_definition(step: Step) -> bool:
    return step.own or step.statement.is_definition


def _cells(steps: Sequence[Step]) -> list[list[Step]]:
    return [list(group) for _, group in groupby(steps, lambda step: (step.cell, step.origin))]


def _in_order(steps: Collection[Step]) -> tuple[Step, ...]:
    return tuple(sorted(steps, key=lambda step: step.position))
