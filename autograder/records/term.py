"""A course's records, and each student's result as it follows from them."""

import sqlite3
from functools import cache, partial

from autograder.course.folder import Course
from autograder.course.policy import term_lateness
from autograder.lesson import Question
from autograder.outcome import Lateness, LessonResult, Mark, Status
from autograder.people import Person
from autograder.records.history import History
from autograder.records.marks import ManualMark, ManualMarks, mark_in_force, with_manual_marks
from autograder.records.notes import Kind, Notes
from autograder.records.results import Results
from autograder.records.rubrics import Rubrics
from autograder.records.students import Students
from autograder.records.submissions import Submission, Submissions

NOT_GRADED = "It is on record, but its grading was cut short. Run `linlab grade` again."


class Term:
    """Results and marks are read one lesson at a time, when needed. The rest is read at once."""

    def __init__(self, course: Course, database: sqlite3.Connection) -> None:
        self.course, self.database = course, database
        self.notes = Notes(database)
        self.students = Students(database, self.notes)
        self.submissions = Submissions(database)
        self.results = cache(lambda lesson: Results(database, lesson))
        self.rubrics = cache(lambda lesson: Rubrics(database, course.lessons[lesson]))
        self.marks = cache(
            lambda lesson: ManualMarks(database, lesson, partial(self.rubrics, lesson))
        )

    @property
    def lessons(self) -> list[str]:
        """The released lessons for which something was handed in."""
        return sorted(self.submissions.lessons.intersection(self.course.lessons))

    @property
    def columns(self) -> dict[str, str]:
        """By lesson, the gradebook column that staff last named with `--column`."""
        return {note.lesson: note.value for note in self.notes.all if note.kind == Kind.COLUMN}

    @property
    def known_people(self) -> list[Person]:
        """Those on record and those on the roster. Someone who is both comes twice."""
        roster = self.course.roster
        return [*self.students.people.values(), *(roster.people if roster else ())]

    def history(self, student: str, lesson: str) -> History:
        ids = self.students.ids_of(student)
        mine = {
            x.id: x for id in ids for x in self.submissions.of_student(id) if x.lesson == lesson
        }
        notes = sorted((x for id in ids for x in self.notes.about(id, lesson)), key=lambda x: x.id)
        submissions = [mine[id] for id in sorted(mine)]
        return History(self.students.people[student], lesson, submissions, notes)

    def histories(self, lesson: str) -> list[History]:
        """Return those of the students who have handed in this lesson, by id."""
        everyone = (self.history(student, lesson) for student in sorted(self.students.people))
        return [history for history in everyone if history.submissions]

    def lesson_results(self, lesson: str) -> list[LessonResult]:
        return [self.result(each, each.counted) for each in self.histories(lesson) if each.counted]

    def result(self, history: History, submission: Submission) -> LessonResult:
        """Return the student's result, if that submission is the one that counts."""
        person, lesson, file = history.person, history.lesson, submission.file
        results, ids = self.results(lesson), self.students.ids_of(person.id)
        stored, given = results.get(file), self.marks(lesson).of(ids)
        marks = tuple(
            with_manual_marks(
                mark,
                [x for x in given if x.item == mark.id],
                file,
                results,
                self.rubrics(lesson).lines(mark.id),
            )
            for mark in (stored.marks if stored else self._not_graded(lesson))
        )
        names = history.original(submission).members
        return LessonResult(
            person,
            lesson,
            marks,
            tuple(dict.fromkeys([*submission.repairs, *(stored.repairs if stored else ())])),
            self._lateness(history, submission),
            next((names[id] for id in ids if id in names), ""),
            is_draft=history.value(Kind.DRAFT, submission, False) and not history.chosen,
            file_digest=submission.file_digest,
        )

    def marks_on(
        self, student: str, lesson: str, item: str, with_conflicts: bool = False
    ) -> list[ManualMark]:
        """Return the manual marks on one of a student's items, the earliest first."""
        marks = self.marks(lesson).of(self.students.ids_of(student), with_conflicts)
        return [mark for mark in marks if mark.item == item]

    def conflict(self, history: History, item: str) -> ManualMark | None:
        """Return a packet's mark that clashed with another, until the answer is marked again."""
        results = self.results(history.lesson)
        given = self.marks_on(history.person.id, history.lesson, item, with_conflicts=True)
        last = mark_in_force(given, history.counted.file, results) if history.counted else None
        return last if last and last.is_conflict else None

    def count_conflicts(self, lesson: str) -> int:
        clashed = {(self.students.main_id(id), x) for id, x in self.marks(lesson).clashed}
        return sum(bool(self.conflict(self.history(id, lesson), item)) for id, item in clashed)

    def _lateness(self, history: History, submission: Submission) -> Lateness:
        student, settings = history.person.id, self.course.settings
        # Only slip days tie one lesson's penalty to the others.
        others = (self.history(student, x) for x in self.course.lessons if settings.slip_days)
        timings = {each.lesson: each.timing(each.counted) for each in others if each.counted}
        timings[history.lesson] = history.timing(submission)
        return term_lateness(history.person, timings, settings)[history.lesson]

    def _not_graded(self, lesson: str) -> list[Mark]:
        return [
            Mark(
                x.id,
                Status.NEEDS_ATTENTION,
                None,
                x.points,
                NOT_GRADED,
                written=isinstance(x, Question),
            )
            for x in self.course.lessons[lesson].items
        ]
