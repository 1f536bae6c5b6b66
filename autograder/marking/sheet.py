"""One lesson's answers and marks, as the marking page needs them."""

import secrets
from collections.abc import Iterable
from functools import cached_property

from autograder.files import digest_of
from autograder.formats.text import words
from autograder.marking.anonymity import Names
from autograder.outcome import LessonResult, Mark
from autograder.records.history import History
from autograder.records.marks import ManualMark, mark_in_force
from autograder.records.submissions import Submission
from autograder.records.term import Term


class Sheet:
    """It lasts until another program changes the gradebook. Pages know students by handles."""

    def __init__(self, term: Term, lesson: str) -> None:
        self.term, self.lesson = term, term.course.lessons[lesson]
        self.histories: dict[str, History] = {}
        self.counted: dict[str, Submission] = {}
        for history in term.histories(lesson):
            if history.counted:
                self.histories[history.person.id] = history
                self.counted[history.person.id] = history.counted
        seed = term.course.seed.encode()
        self.handles = {
            id: digest_of(seed, lesson.encode(), id.encode())[:12]
            for student in self.histories
            for id in term.students.ids_of(student)
        }
        self.by_handle = {x: term.students.main_id(id) for id, x in self.handles.items()}
        self._results: dict[str, LessonResult] = {}
        self._edition = secrets.token_hex(4)
        self._changed: list[str] = []

    def result(self, student: str) -> LessonResult:
        if student not in self._results:
            history, counted = self.histories[student], self.counted[student]
            self._results[student] = self.term.result(history, counted)
        return self._results[student]

    def final(self, student: str, item: str) -> Mark:
        return next(mark for mark in self.result(student).marks if mark.id == item)

    def automatic(self, student: str, item: str) -> Mark:
        """Return the grader's own mark, whatever staff have made of it."""
        stored = self.term.results(self.lesson.id).get(self.counted[student].file)
        marks = stored.marks if stored else ()
        return next((mark for mark in marks if mark.id == item), self.final(student, item))

    def answer(self, student: str, item: str) -> str:
        return self.term.results(self.lesson.id).answer(self.counted[student].file, item)

    def given(self, student: str, item: str) -> list[ManualMark]:
        return self.term.marks_on(student, self.lesson.id, item)

    def in_force(self, student: str, item: str) -> ManualMark | None:
        results = self.term.results(self.lesson.id)
        return mark_in_force(self.given(student, item), self.counted[student].file, results)

    def conflict(self, student: str, item: str) -> ManualMark | None:
        return self.term.conflict(self.histories[student], item)

    def count_awaiting(self, item: str) -> int:
        return len(self._awaiting[item])

    def anonymous(self, html: str, student: str) -> str:
        """Return a part of this student's work with no names in it."""
        students = self.term.students
        ids = {student, *map(students.main_id, self.counted[student].members)}
        return self._names.hide(html, [students.people[id] for id in ids])

    @property
    def cursor(self) -> str:
        """Names the present state, so that a page can ask for what has changed since."""
        return f"{self._edition}-{len(self._changed)}"

    def changed_since(self, cursor: str) -> set[str] | None:
        """Return the students whose marks have changed, or None if anything may have."""
        edition, _, count = cursor.partition("-")
        is_ours = edition == self._edition and count.isdecimal()
        return set(self._changed[int(count) :]) if is_ours else None

    def note_change(self, students: Iterable[str]) -> None:
        for student in students:
            self._results.pop(student, None)
            self._changed.append(student)
            for item, awaiting in self._awaiting.items():
                (awaiting.add if self._is_awaiting(student, item) else awaiting.discard)(student)

    def note_new_rubric(self) -> None:
        self._results.clear()
        self._edition = secrets.token_hex(4)

    def _is_awaiting(self, student: str, item: str) -> bool:
        return self.final(student, item).points is None or bool(self.conflict(student, item))

    @cached_property
    def _awaiting(self) -> dict[str, set[str]]:
        return {
            item.id: {id for id in self.histories if self._is_awaiting(id, item.id)}
            for item in self.lesson.items
        }

    @cached_property
    def _names(self) -> Names:
        texts = [cell.source for cell in self.lesson.cells]
        texts += [question.guide.model_answer for question in self.lesson.questions]
        return Names(self.term.known_people, set(words(" ".join(texts))))
