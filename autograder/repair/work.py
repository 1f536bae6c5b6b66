"""A student's work, found by content and laid on the released lesson for staff to read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from autograder.lesson import Lesson
from autograder.repair.notebook import NotebookFile
from autograder.repair.whole_answer import WholeAnswer, whole_answers
from autograder.runner import ANSWER_SUFFIX, Cell, Notebook, Origin, Step, WrittenAnswers, dig


@dataclass(frozen=True)
class Work:
    """One student's notebook, read against the lesson."""

    lesson: Lesson
    cells: Sequence[Cell]
    # The helper files that came with it, by name.
    files: Mapping[str, bytes] = field(default_factory=dict)
    # The pictures and documents that came with it, by name, in base64.
    uploads: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def in_file(cls, lesson: Lesson, file: NotebookFile) -> "Work":
        return cls(lesson, file.cells, file.helpers, file.uploads)

    @cached_property
    def notebook(self) -> Notebook:
        return Notebook(self.cells, self.lesson.given, self.files)

    @cached_property
    def written(self) -> WrittenAnswers:
        return WrittenAnswers(self.lesson.given, self.cells)

    @cached_property
    def answers(self) -> dict[str, WholeAnswer]:
        """By question, all that its marker must see."""
        return whole_answers(self.written, self.uploads)

    @cached_property
    def answer_cells(self) -> dict[str, int]:
        """By exercise, the cell that seems to hold its answer, or else its blank."""
        cells: dict[str, int] = {}
        for name in self.lesson.given.exercises:
            steps = [*self.notebook.binders[name], *self.notebook.definitions(name)]
            functions = [step for step in self.notebook.definitions(name) if step.statement.defines]
            if places := [step.cell for step in steps + functions if step.cell >= 0]:
                cells[name] = places[-1]
        return cells

    def source(self, exercise: str, definition: Step | None) -> str:
        """The cell that holds the answer. `definition` is the step that a run has found it in."""
        cell = definition.cell if definition else self.answer_cells.get(exercise, -1)
        return self.cells[cell].source if cell >= 0 else ""

    def text_at(self, exercise: str) -> str:
        """The student's own text in an exercise's cell, or between its prompt and what follows."""
        answer, previous, texts = self.lesson.given.place_of(exercise + ANSWER_SUFFIX), -2, []
        for cell, place in zip(self.cells, self.places, strict=True):
            previous = previous if place is None else place
            is_near = place == answer or (place is None and abs(previous - answer) <= 1)
            is_there = is_near or re.search(rf"^{exercise} *=", cell.source, re.MULTILINE)
            texts += [cell.source] if is_there and self.lesson.given.has_work_in([cell]) else []
        return "\n".join(texts)

    def substance(self) -> dict[str, str]:
        """By exercise or question, all that its mark depends on. Blank ones are left out."""
        texts = {question: answer.substance for question, answer in self.answers.items()}
        for name in self.lesson.given.exercises:
            if self.notebook.definitions(name):
                steps = self.notebook.related(name)
                texts[name] = "\n".join(step.statement.source for step in steps)
            elif self.lesson.given.kinds[name].is_value:
                texts[name] = self.text_at(name)
        return {name: text for name, text in texts.items() if text}

    @cached_property
    def places(self) -> list[int | None]:
        """For each of the student's cells, the place of the released cell that it stands for."""
        released = self.lesson.cells
        by_text = defaultdict(list)
        by_label: dict[str, int] = {}
        for place, cell in enumerate(released):
            by_text[cell.source.strip()].append(place)
            by_label |= {cell.id: place, cell.grade_id: place}
        by_label.pop("", None)
        places: list[int | None] = []
        for cell in self.cells:
            alike = by_text.get(cell.source.strip(), [])
            if alike:
                places.append(alike.pop(0) if len(alike) > 1 else alike[0])
            else:
                places.append(by_label.get(cell.grade_id, by_label.get(cell.id)))
        return places

    def rebuilt(self) -> list[tuple[Cell, bool]]:
        """The released cells with the student's work in them, and the student's own cells between.

        Each comes with whether its text is the student's, which must not act as markup.
        """
        slots, taken = self._slots()
        kept: dict[int, Cell] = {}
        extra: dict[int, list[Cell]] = defaultdict(list)
        previous = 0
        for index, (cell, place) in enumerate(zip(self.cells, self.places, strict=True)):
            previous = previous if place is None else place
            released = None if place is None else self.lesson.cells[place]
            unchanged = released is not None and released.source.strip() == cell.source.strip()
            edited_code = (
                released and released.kind == cell.kind == "code" and not released.grade_id
            )
            if place is not None and (unchanged or edited_code) and place not in kept:
                kept[place] = cell
            elif index not in taken and cell.source.strip() and not unchanged:
                extra[previous].append(replace(cell, id=f"added-{index}", grade_id=""))
        rows = []
        for place, released in enumerate(self.lesson.cells):
            own = slots.get(place) or (kept.get(place) if released.kind == "code" else None)
            cell = replace(released, source=own.source, saved=own.saved) if own else released
            rows += [(cell, own is not None), *((added, True) for added in extra[place])]
        return rows

    def _slots(self) -> tuple[dict[int, Cell], set[int]]:
        """What goes into each answer cell, and which of the student's cells that uses up."""
        slots, taken = {}, set()
        for name, cell in self.answer_cells.items():
            slots[self.lesson.given.place_of(name + ANSWER_SUFFIX)] = self.cells[cell]
            taken.add(cell)
        for question in self.lesson.questions:
            indices = list(self.written.by_cell.get(question.id, {}))
            if question.is_code:
                own = self.written.all_by_cell.get(question.id, {})
                indices = [index for index in own if self.cells[index].kind == "code"][:1]
            if indices:
                whole = self.answers[question.id].in_one_cell
                place = self.lesson.given.place_of(question.id)
                slots[place] = self.cells[indices[0]] if question.is_code else whole
                taken.update(indices)
        return slots, taken

    def repairs(self) -> list[str]:
        """Sentences on where the work was found, and on how the notebook was put in order."""
        return [*self._moved_answers(), *self._disturbed_cells()]

    def _moved_answers(self) -> Iterator[str]:
        for name, cell in self.answer_cells.items():
            steps = self.notebook.definitions(name)
            in_cells = [
                x for x in steps if x.origin == Origin.CODE_CELL and name in x.statement.defines
            ]
            if len(in_cells) > 1:
                yield f"`{name}` has {len(in_cells)} definitions. The last one that runs counts."
            elif in_cells and self.places[cell] != self.lesson.given.place_of(name + ANSWER_SUFFIX):
                yield f"`{name}` was found by its name, not by its cell."
        for question in self.lesson.questions:
            places = {self.places[index] for index in self.written.by_cell.get(question.id, {})}
            if places - {self.lesson.given.place_of(question.id)}:
                yield f"The answer to “{question.title}” was found by its place, not by its cell."

    def _disturbed_cells(self) -> Iterator[str]:
        released, rows = self.lesson.cells, zip(self.cells, self.places, strict=True)
        pairs = [(cell, released[place]) for cell, place in rows if place is not None]
        places = [place for place in self.places if place is not None]
        counts = Counter(places)
        findings = {
            "Missing cells were put back": len(released) - len(counts),
            "Repeated cells were merged": len(places) - len(counts),
            "Moved cells were put in order": sum(map(int.__gt__, places, places[1:])),
            "Cells got their type back": sum(own.kind != given.kind for own, given in pairs),
            "Cells got their grading labels back": sum(
                own.grade_id != given.grade_id for own, given in pairs
            ),
            "Tags were removed from cells": sum(
                bool(dig(cell.saved, "metadata", "tags")) for cell in self.cells
            ),
            "Edits to provided code were kept": sum(
                own.source.strip() != given.source.strip()
                for own, given in pairs
                if given.kind == "code" and not given.grade_id and not given.task_kind
            ),
        }
        yield from (f"{finding} ({count})." for finding, count in findings.items() if count)
