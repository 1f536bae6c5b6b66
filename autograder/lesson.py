"""A lesson as the grader sees it: the handout's cells, and what in them earns points."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from autograder.rubric import MarkingGuide, read_guide
from autograder.runner import (
    ANSWER_SUFFIX,
    FUNCTION,
    KINDS,
    Cell,
    Concept,
    Handout,
    Json,
    Kind,
    cells_of,
)

SOLUTION_START, SOLUTION_END = "### BEGIN SOLUTION", "### END SOLUTION"
CODE_STUB = "# Write your code here, in place of the next line.\nraise NotImplementedError"
# Of the cell that gives the points and the due date, which the grader passes over.
NOTICE_ID = "points-and-due-date"
TITLE = re.compile(r"^(#{1,3}) +(.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Exercise:
    id: str
    points: float
    section: str
    off_limits: tuple[str, ...]
    prompt: str = ""
    kind: Kind = FUNCTION
    # Whether an answer that changes its inputs loses a test.
    keep_inputs: bool = True
    concept: Concept | None = None
    # For a variable, the known wrong values with their diagnoses. They stay out of the bundle.
    wrong_values: tuple[Json, ...] = ()


@dataclass(frozen=True)
class Question:
    id: str
    points: float
    section: str
    title: str
    prompt: str
    guide: MarkingGuide
    is_code: bool = False


@dataclass(frozen=True)
class Lesson:
    id: str
    handout: Json
    solved: Json

    @cached_property
    def cells(self) -> list[Cell]:
        return [cell for cell in cells_of(self.handout) if cell.id != NOTICE_ID]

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

    @property
    def options(self) -> Json:
        """What stands under `linlab:` in its front matter."""
        return dict(self.solved["metadata"].get("linlab", {}))

    @property
    def packages(self) -> list[str]:
        return list(self.options.get("packages", []))

    @property
    def sources(self) -> list[str]:
        """The lessons whose hidden tests and examples it uses: for a homework, its parts'."""
        return list(self.options.get("sources", [self.id]))

    @cached_property
    def items(self) -> list[Exercise | Question]:
        items: list[Exercise | Question] = []
        headings = {"##": self.title, "###": ""}
        for above, cell in pairwise([Cell("markdown", ""), *cells_of(self.solved)]):
            metadata = cell.saved["metadata"]
            if "question" in metadata:
                place = headings["##"], headings["###"] or cell.grade_id
                about = cell.grade_id, metadata["points"], *place, above.source, _guide(cell)
                items.append(Question(*about, is_code=cell.kind == "code"))
            elif cell.grade_id.endswith(ANSWER_SUFFIX):
                items.append(self._exercise(cell, headings["##"], above.source))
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

    def _exercise(self, cell: Cell, section: str, prompt: str) -> Exercise:
        metadata = cell.saved["metadata"]
        return Exercise(
            cell.grade_id.removesuffix(ANSWER_SUFFIX),
            metadata["points"],
            section,
            (*self.options.get("off_limits", []), *metadata.get("off_limits", [])),
            prompt,
            KINDS[cell.task_kind or FUNCTION.name],
            metadata.get("keep_inputs", True),
            Concept.from_plain(metadata["concept"]["shown"]) if "concept" in metadata else None,
            tuple(metadata.get("wrong_values", [])),
        )


def _guide(cell: Cell) -> MarkingGuide:
    """A code cell has its rubric in its metadata."""
    if cell.kind != "code":
        return read_guide(cell.source)
    lines = "".join(f"\n- {line}" for line in cell.saved["metadata"].get("rubric", []))
    model = f"```python\n{without_markers(cell.source)}\n```"
    return replace(read_guide(f"Rubric\n{lines}"), model_answer=model)


def without_markers(source: str) -> str:
    """A solution as a student would have typed it."""
    markers = (SOLUTION_START, SOLUTION_END)
    return "\n".join(line for line in source.split("\n") if line.strip() not in markers)


def names_lesson(key: str, lesson: str) -> bool:
    """Return whether `key` is the lesson's id or its number."""
    number = lesson.partition("_")[0]
    same_number = key.isdecimal() and number.isdecimal() and int(key) == int(number)
    return same_number or key.casefold() == lesson.casefold()
