"""A lesson as the grader sees it: the handout's cells, and what in them earns points."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from autograder.rubric import MarkingGuide, read_guide
from autograder.runner import ANSWER_SUFFIX, Cell, Handout, Json, cells_of

CODE_STUB = "# Write your code here, in place of the next line.\nraise NotImplementedError"
TITLE = re.compile(r"^(#{1,3}) +(.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Exercise:
    id: str
    points: float
    section: str
    off_limits: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    id: str
    points: float
    section: str
    title: str
    prompt: str
    guide: MarkingGuide


@dataclass(frozen=True)
class Lesson:
    id: str
    handout: Json
    solved: Json

    @cached_property
    def cells(self) -> list[Cell]:
        return cells_of(self.handout)

    @cached_property
    def given(self) -> Handout:
        """The handout, as the code that finds answers wants it."""
        return Handout(self.cells)

    @cached_property
    def solution_cells(self) -> list[Cell]:
        """The handout with the solutions filled in.

        A released solved notebook also has nbgrader's hidden tests, which would count as own code.
        """
        answers = {x.id: x for x in cells_of(self.solved) if x.grade_id.endswith(ANSWER_SUFFIX)}
        return [answers.get(cell.id, cell) for cell in self.cells]

    @cached_property
    def title(self) -> str:
        first = TITLE.search(self.cells[0].source)
        return first[2] if first else self.id

    @cached_property
    def items(self) -> list[Exercise | Question]:
        items: list[Exercise | Question] = []
        headings = {"##": self.title, "###": ""}
        for above, cell in pairwise([Cell("markdown", ""), *cells_of(self.solved)]):
            metadata = cell.saved["metadata"]
            if "question" in metadata:
                place = headings["##"], headings["###"] or cell.grade_id
                texts = above.source, read_guide(cell.source)
                items.append(Question(cell.grade_id, metadata["points"], *place, *texts))
            elif cell.grade_id.endswith(ANSWER_SUFFIX):
                items.append(self._exercise(cell, metadata, headings["##"]))
            elif cell.kind == "markdown":
                headings.update(TITLE.findall(cell.source))
        return items

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [item for item in self.items if isinstance(item, Exercise)]

    @cached_property
    def questions(self) -> list[Question]:
        return [item for item in self.items if isinstance(item, Question)]

    def item(self, id: str) -> Exercise | Question:
        return next(item for item in self.items if item.id == id)

    def _exercise(self, cell: Cell, metadata: dict[str, Any], section: str) -> Exercise:
        function = last_function(cell.source)
        everywhere = self.solved["metadata"].get("linlab", {}).get("off_limits", [])
        off_limits = (*everywhere, *metadata.get("off_limits", []))
        return Exercise(function.name, metadata["points"], section, off_limits)


def last_function(source: str) -> ast.FunctionDef:
    """The function that an answer's source is about. Helpers come before it."""
    return [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)][-1]


def names_lesson(key: str, lesson: str) -> bool:
    """Return whether `key` is the lesson's id or its number."""
    number = lesson.partition("_")[0]
    same_number = key.isdecimal() and number.isdecimal() and int(key) == int(number)
    return same_number or key.casefold() == lesson.casefold()
