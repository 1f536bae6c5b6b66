"""Keeps nbgrader's tables and folders in step with our records, for one lesson.

nbgrader holds one submission for each student, and the formgrader writes marks straight into it. So
we remember what we last put there. Whatever differs from that was entered by staff, on the answers
that were shown then, and becomes a mark of ours before anything is overwritten.
"""

import json
import shutil
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC
from pathlib import Path

from autograder.files import digest_of, write
from autograder.records.database import now, transaction
from autograder.records.history import History
from autograder.records.marks import ManualMark, mark_in_force
from autograder.records.nbgrader_tables import NOTHING_ENTERED, Entered, NbgraderTables
from autograder.records.notes import Kind
from autograder.records.submissions import IN_PLACE, Submission
from autograder.records.term import Term

TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class Shown:
    """What nbgrader was last given for one student."""

    # The notebook under `autograded`: its file's key, the tests' digest, and whether it was
    # redrawn.
    file: str
    spec_digest: str = ""
    redrawn: bool = False
    # By item: the automatic score with whether it awaits a marker, and the fields for staff.
    scores: dict[str, list] = field(default_factory=dict)
    entered: dict[str, Entered] = field(default_factory=dict)
    timestamp: str | None = None
    penalty: float = 0
    marked_late: bool = False
    name: str = ""


class Mirror:
    def __init__(self, term: Term, lesson: str) -> None:
        self.term, self.course, self.lesson = term, term.course, lesson
        self.tables = NbgraderTables(term.database, lesson)
        query = "SELECT student, state FROM linlab_shown WHERE lesson = ?"
        rows = term.database.execute(query, [lesson])
        self.shown = {student: Shown(**json.loads(state)) for student, state in rows}

    def take_in(self) -> None:
        """Record what staff have done with nbgrader's own tools since we last looked."""
        with transaction(self.term.database):
            self.take_in_marks()
            for id in self.shown.keys() - self.tables.students():
                history = self.term.history(self.term.students.main_id(id), self.lesson)
                for each in history.active:
                    self.term.notes.add(Kind.REMOVED, id, self.lesson, each.id, author="nbgrader")
                self._withdraw(id)

    def bring_up_to_date(self) -> None:
        """Make every change that needs no grading: marks, penalties, joined and withdrawn work."""
        with transaction(self.term.database):
            self.take_in()
            histories = {x.person.id: x for x in self.term.histories(self.lesson) if x.counted}
            for id in self.shown.keys() - histories.keys():
                if heir := histories.get(self.term.students.main_id(id)):
                    self._hand_over(id, heir)
                self._withdraw(id)
            self.pass_on_marks(histories.values())

    def take_in_marks(self) -> list[str]:
        """Record the formgrader's new marks, within a transaction. Returns whose they are."""
        return self._take_in_marks(self.shown)

    def pass_on_marks(self, histories: Iterable[History]) -> None:
        """Give nbgrader these students' marks, once its own are taken in."""
        for history in histories:
            if history.counted and not self.is_behind(history):
                self._write(history, history.counted, self.shown[history.person.id])

    def show(self, notebooks: Collection[tuple[History, bytes, Shown]]) -> None:
        """Give nbgrader these freshly graded notebooks. Call it within a transaction."""
        self._take_in_marks(
            {x.person.id: self.shown.get(x.person.id, new) for x, _, new in notebooks}
        )
        for history, notebook, new in notebooks:
            write(self.course.autograded(history.person.id, self.lesson), notebook)
            if history.counted:
                self._write(history, history.counted, new, is_new=True)

    def is_behind(self, history: History) -> bool:
        """Return whether nbgrader lacks the submission that counts, which then needs grading."""
        shown = self.shown.get(history.person.id)
        return bool(history.counted and (not shown or shown.file != history.counted.file))

    def remember(self, id: str, shown: Shown) -> None:
        row = [self.lesson, id, json.dumps(asdict(shown))]
        self.term.database.execute("INSERT OR REPLACE INTO linlab_shown VALUES (?, ?, ?)", row)
        self.shown[id] = shown

    def _take_in_marks(self, shown: dict[str, Shown]) -> list[str]:
        present, entered = self.tables.students(), self.tables.entered(shown)
        changed = {id: x for id, x in shown.items() if id in present and entered[id] != x.entered}
        for id, before in changed.items():
            for item in sorted(entered[id].keys() | before.entered.keys()):
                old, new = (x.get(item, NOTHING_ENTERED) for x in (before.entered, entered[id]))
                if new != old:
                    self._take_in_mark(id, item, before.file, old, new)
            self.remember(id, replace(before, entered=entered[id]))
        return list(changed)

    def _take_in_mark(self, id: str, item: str, file: str, old: Entered, new: Entered) -> None:
        """Store the fields that changed in the formgrader, on top of the mark in force.

        An old formgrader page empties fields by merely being left. So an emptied field does not
        take back what was entered on our own page.
        """
        marks, results = self.term.marks(self.lesson), self.term.results(self.lesson)
        given = self.term.marks_on(self.term.students.main_id(id), self.lesson, item)
        current = mark_in_force(given, file, results)
        seen = file, results.answer(file, item)
        score, extra, comment = new
        mark = ManualMark(None, id, self.lesson, item, *seen, score, extra, comment, "", "")
        if current and (current.key or current.ticks is not None):
            mark = replace(current, extra=extra)
            if score not in (old[0], None):
                mark = replace(mark, points=score, ticks=None, follows_rubric=False)
            if comment not in (old[2], ""):
                mark = replace(mark, comment=comment)
        if mark != current:
            marks.add(replace(mark, key="", marker="formgrader", time=now()))

    def _write(
        self, history: History, counted: Submission, shown: Shown, is_new: bool = False
    ) -> None:
        person, results = history.person, self.term.results(self.lesson)
        result, timing = self.term.result(history, counted), history.timing(counted)
        given = self.term.marks(self.lesson).of(self.term.students.ids_of(person.id))
        scores, entered = {}, {}
        for automatic, final in zip(results[counted.file].marks, result.marks, strict=True):
            mark = mark_in_force([x for x in given if x.item == final.id], counted.file, results)
            fields: Entered = [mark and mark.points, mark and mark.extra, final.comment]
            scores[final.id] = [automatic.points, final.points is None]
            if fields != NOTHING_ENTERED:
                entered[final.id] = fields
        moment = None
        if timing.submitted_at:
            moment = f"{timing.submitted_at.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"
        shown = replace(
            shown, scores=scores, entered=entered, timestamp=moment, penalty=result.penalty
        )
        shown = replace(shown, marked_late=timing.marked_late, name=f"{person.name} {person.email}")
        if is_new or shown != self.shown.get(person.id):
            self.tables.write_student(person)
            self.tables.write_submission(person.id, moment, result.penalty, scores, entered)
            if is_new or moment != self.shown[person.id].timestamp:
                _write_timestamp(self.course.autograded(person.id, self.lesson), moment)
                self._write_submitted(history, counted, moment)
            self.remember(person.id, shown)

    def _write_submitted(
        self, history: History, counted: Submission, timestamp: str | None
    ) -> None:
        """What staff or nbgrader put into `submitted` themselves is left as it is."""
        target = self.course.submitted(history.person.id, self.lesson)
        if counted.source == IN_PLACE and not self._is_our_copy(target, history):
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            self.course.keep(target.read_bytes())
            target.unlink()
        if counted.file_digest and self.course.kept(counted.file_digest).exists():
            write(target, self.course.kept(counted.file_digest).read_bytes())
        _write_timestamp(target, timestamp)

    def _is_our_copy(self, path: Path, history: History) -> bool:
        return path.exists() and is_our_copy(path.read_bytes(), history)

    def _hand_over(self, id: str, heir: History) -> None:
        """Give the notebook that was shown under a joined id to the student's main id."""
        notebook = self.course.autograded(id, self.lesson)
        is_wanted = heir.counted and heir.counted.file == self.shown[id].file
        if is_wanted and self.is_behind(heir) and notebook.exists():
            self.show([(heir, notebook.read_bytes(), replace(self.shown[id], entered={}))])

    def _withdraw(self, id: str) -> None:
        """Take a student's notebook out of nbgrader. Its marks are among ours already."""
        self.tables.delete_submission(id)
        query = "DELETE FROM linlab_shown WHERE lesson = ? AND student = ?"
        self.term.database.execute(query, [self.lesson, id])
        del self.shown[id]
        shutil.rmtree(self.course.autograded(id, self.lesson).parent, ignore_errors=True)
        copy = self.course.submitted(id, self.lesson)
        if self._is_our_copy(copy, self.term.history(self.term.students.main_id(id), self.lesson)):
            copy.unlink()
            _write_timestamp(copy, None)


def shown_to_nbgrader(term: Term, lesson: str, student: str) -> Shown | None:
    query = "SELECT state FROM linlab_shown WHERE lesson = ? AND student = ?"
    row = term.database.execute(query, [lesson, student]).fetchone()
    return Shown(**json.loads(row[0])) if row else None


def is_our_copy(content: bytes, history: History) -> bool:
    """Return whether a notebook in `submitted` is one that we copied there from a download."""
    digest = digest_of(content)
    return any(x.file_digest == digest and x.source != IN_PLACE for x in history.submissions)


def _write_timestamp(notebook: Path, timestamp: str | None) -> None:
    if timestamp:
        write(notebook.with_name(TIMESTAMP), f"{timestamp} UTC")
    else:
        notebook.with_name(TIMESTAMP).unlink(missing_ok=True)
