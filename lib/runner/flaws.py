"""Why a run left no working function, in words that follow the exercise's name."""

import re

from .run import Run

INDENTATION = (
    "is not indented properly. Its `def` must start at the margin, and its body must be indented "
    "under it."
)


def flaw_in_form(run: Run) -> str:
    """What kept an answer that the student did write from being defined as meant, or ""."""
    notebook, name = run.notebook, run.plan.exercise
    binders = [step for step in notebook.binders[name] if step.cell >= 0]
    place = run.definition or (binders[-1] if binders else None)
    source = notebook.cells[place.cell].source if place and place.cell >= 0 else ""
    if re.search(r"^return\b", source, re.M) and not re.search(r"^[ \t]+return\b", source, re.M):
        return INDENTATION
    if run.definition:
        return ""
    for step, error in reversed(run.errors.items()):
        if name in step.statement.binds and name not in step.statement.calls:
            if not step.statement.is_python:
                return f"has a syntax error: {error.partition(': ')[2] or error}."
            return f"was not defined, since `{step.statement.first_line}` failed: {error}."
    inner = re.compile(rf"\Adef (?s:.*)^[ \t]+def {name}\(", re.MULTILINE)
    if any(inner.match(step.statement.source) for step in notebook.steps if step.own):
        return INDENTATION
    if notebook.definitions(name):
        first_line = notebook.definitions(name)[-1].statement.first_line
        noun = notebook.handout.kinds[name].noun
        return f"is no finished {noun} of your own after Run All, in spite of `{first_line}`."
    return ""


def failed_need(run: Run) -> str:
    """For an answer that meets an undefined name: the step that failed to define one, or ""."""
    for step, error in run.errors.items():
        if step.statement.binds and run.is_related(step):
            return f"needs `{step.statement.first_line}`, which failed: {error}."
    return ""
