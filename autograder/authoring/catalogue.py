"""A lesson's known answers: other right ones, and wrong ones with their diagnosis."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.tasks import answer_statement
from autograder.errors import LinlabError
from autograder.lesson import Lesson, without_markers
from autograder.runner import ANSWER_SUFFIX, Json, cells_of, dig, split_cell

ENTRY = re.compile(r"^# %% (\w*):? *(.*\n(?:#(?! %%).*\n)*)((?:(?!# %%).*\n)*)", re.MULTILINE)


@dataclass(frozen=True)
class Known:
    exercise: str
    right: bool
    # For a wrong answer, what the student is told.
    sentence: str
    source: str
    where: str

    def notebook(self, lesson: Lesson) -> bytes:
        """Return the solved notebook, with this answer in place of the solution."""
        return filled_in(lesson.solved, {self.exercise: self.source})


def read_catalogue(path: Path, lesson: Lesson) -> list[Known]:
    """Answers to exercises that the lesson has dropped are passed over."""
    text = path.read_text(encoding="utf-8-sig") + "\n"
    entries = []
    for entry in ENTRY.finditer(text):
        kind, comment, source = entry.groups()
        where = f"{path}, line {text.count(chr(10), 0, entry.start()) + 1}"
        if kind not in ("right", "wrong"):
            raise LinlabError(f"{where}: start each answer with `# %% right:` or `# %% wrong:`")
        try:
            exercise = _exercise_in(source, lesson)
        except (SyntaxError, ValueError):
            raise LinlabError(
                f"{where}: this answer defines no function, class or variable"
            ) from None
        sentence = " ".join(comment.replace("\n#", " ").split())
        entries.append(Known(exercise, kind == "right", sentence, source.strip(), where))
    if not entries and re.search(r"^(def |class |\w+ = )", text, re.MULTILINE):
        raise LinlabError(f"{path}: start each answer with `# %% right:` or `# %% wrong:`")
    names = {exercise.id for exercise in lesson.exercises}
    return [known for known in entries if known.exercise in names]


def _exercise_in(source: str, lesson: Lesson) -> str:
    """The last of the lesson's exercises that the source defines, or else its last name."""
    names = [x for each in split_cell(source).statements for x in sorted(each.binds)]
    last = answer_statement(source)[0]
    return next((name for name in reversed(names) if name in lesson.given.exercises), last)


def solutions_of(lesson: Lesson) -> list[Known]:
    sources = {cell.grade_id: without_markers(cell.source) for cell in cells_of(lesson.solved)}
    return [
        Known(each.id, True, "", sources[each.id + ANSWER_SUFFIX], f"the solution of `{each.id}`")
        for each in lesson.exercises
    ]


def filled_in(notebook: Json, answers: Mapping[str, str]) -> bytes:
    """`notebook` with these texts in the cells of the exercises and questions that they name."""
    cells = []
    for cell in notebook["cells"]:
        label = dig(cell, "metadata", "nbgrader") or {}
        name = label["grade_id"].removesuffix(ANSWER_SUFFIX) if label.get("solution") else ""
        cells.append({**cell, "source": answers[name]} if name in answers else cell)
    return json.dumps({**notebook, "cells": cells}).encode()
