"""Finds written answers: the student's own lines between a question and the next provided text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from .cells import Cell, normalize_line
from .handout import Handout
from .statements import split_cell

# Shorter lines, such as "$$", turn up in students' own text as well.
DISTINCTIVE_LENGTH = 16
MIN_WORDS_ABOVE_THE_LESSON = 8
# In place of a question's name: own text that is under none.
STRAY = ""
SECOND_SENTENCE = re.compile(r"(?:[.?!]\s|\n)\s*\S")


class WrittenAnswers:
    def __init__(self, handout: Handout, cells: Sequence[Cell]) -> None:
        self.handout, self.cells = handout, cells
        lines: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for question, index, line in _own_lines(handout, cells):
            lines[question][index].append(line)
        # By question, the student's text in each cell under it, and in those that make its answer.
        self.all_by_cell = {name: self._own_texts(by_cell) for name, by_cell in lines.items()}
        self.by_cell = {name: self._answer(name, x) for name, x in self.all_by_cell.items()}

    def text(self, question: str) -> str:
        return "\n\n".join(dict.fromkeys(self.by_cell.get(question, {}).values()))

    def may_be_elsewhere(self, question: str) -> bool:
        """Whether a question with nothing under it may be answered in some other place."""
        heads = self._exercise_heads()
        stray = self.by_cell.get(STRAY, {}).values()
        if any(not any(head in text for head in heads) for text in stray):
            return True
        # Only a single sentence under another question surely answers no more than that one.
        if any(SECOND_SENTENCE.search(self.text(other)) for other in self.handout.questions):
            return True
        number = self.handout.questions.index(question) + 1
        label = re.compile(rf"\b(q|question|answer)[ _]?{number}\b", re.IGNORECASE)
        lines = (line for cell in self.cells for line in cell.source.splitlines())
        return any(label.search(x) and normalize_line(x) not in self.handout.lines for x in lines)

    def _own_texts(self, lines: dict[int, list[str]]) -> dict[int, str]:
        """The cells with lines of the student's own, but for code that defines an exercise."""
        texts = {
            index: "\n".join(own).strip()
            for index, own in lines.items()
            if any(normalize_line(line) not in self.handout.lines for line in own)
        }
        heads = self._exercise_heads()
        return {
            index: text
            for index, text in texts.items()
            if not any(head in text for head in heads) or _is_prose(self.cells[index])
        }

    def _answer(self, question: str, texts: dict[int, str]) -> dict[int, str]:
        prose = {index: text for index, text in texts.items() if _is_prose(self.cells[index])}
        # Under a question with no prose, even code may be the answer.
        return prose if prose or question == STRAY else texts

    def _exercise_heads(self) -> list[str]:
        return [f"def {name}(" for name in self.handout.exercises]


def _own_lines(handout: Handout, cells: Sequence[Cell]) -> Iterator[tuple[str, int, str]]:
    """Each line that the student wrote, with the question that it is under and its cell."""
    landmarks = _landmarks(handout)
    stubs = {handout.place_of(question): question for question in handout.questions}
    # The cell above a question's stub is its prompt.
    questions = {place - 1: question for place, question in stubs.items()} | stubs
    labels = {key: name for place, name in stubs.items() for key in (name, handout.cells[place].id)}
    current: str | None = None
    for index, cell in enumerate(cells):
        labeled = labels.get(cell.grade_id) or labels.get(cell.id)
        lines = cell.source.strip().splitlines()
        # Provided lines in a student's own cell are quotations, and stay in the answer.
        quoting = labeled or _is_own_cell(lines, landmarks)
        for line in lines:
            plain = normalize_line(line)
            place = landmarks.get(plain)
            provided = len(plain) >= DISTINCTIVE_LENGTH and plain in handout.lines
            # Above the lesson, short lines are names and export headers.
            heading = current is None and len(line.split()) < MIN_WORDS_ABOVE_THE_LESSON
            if place is not None and (not quoting or place in stubs):
                current = questions.get(place, STRAY)
            elif labeled or ((quoting or not provided) and not heading):
                yield labeled or current or STRAY, index, line


def _is_own_cell(lines: list[str], landmarks: dict[str, int]) -> bool:
    distinctive = (x for x in map(normalize_line, lines) if len(x) >= DISTINCTIVE_LENGTH)
    provided = [line in landmarks for line in distinctive]
    return bool(provided) and not provided[0] and 2 * sum(provided) < len(provided)


def _is_prose(cell: Cell) -> bool:
    """Whether it is text, or a code cell of nothing but comments, strings or plain words."""
    statements = split_cell(cell.source).statements if cell.kind == "code" else ()
    return all(
        each.source[0] in "'\"" if each.is_python else not each.source.startswith(("%", "!"))
        for each in statements
    )


@cache
def _landmarks(handout: Handout) -> dict[str, int]:
    """The handout's lines that occur in just one cell, with that cell's place."""
    lines = [
        (line, place)
        for place, cell in enumerate(handout.cells)
        for line in set(map(normalize_line, cell.source.splitlines()))
        if len(line) >= DISTINCTIVE_LENGTH
    ]
    counts = Counter(line for line, _ in lines)
    return {line: place for line, place in lines if counts[line] == 1}
