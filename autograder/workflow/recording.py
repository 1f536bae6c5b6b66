"""Adds one submission to the records, unless it is there already."""

from collections.abc import Iterator
from dataclasses import replace

from autograder.formats.ids import label
from autograder.intake.identify import notebook_in
from autograder.records.history import History
from autograder.records.notes import Kind
from autograder.records.submissions import STAFF, Submission
from autograder.records.term import Term
from autograder.workflow.arrivals import Arrival


def record(term: Term, arrival: Arrival) -> list[str]:
    """Returns remarks for staff."""
    if arrival.was_replaced_in_format_1 and arrival.source != STAFF:
        return [
            f"{label(arrival.sender.person)}: this {arrival.lesson} was replaced "
            "before, and is passed over."
        ]
    new, choice = arrival.submission, arrival.choice
    if choice.upload and choice.digest and not term.course.kept(choice.digest).exists():
        new = replace(new, file_digest=term.course.keep(notebook_in(choice.upload, choice.digest)))
    new = replace(new, members=arrival.sender.enroll(arrival.lesson, arrival.feedback_name))
    history = arrival.sender.history(arrival.lesson) if new.group else _histories(term, new)[0]
    if arrival.source == STAFF:
        return _record_mended(term, new, history)
    if earlier := arrival.repeated(history):
        _note_repeat(term, earlier, new.marked_late)
    else:
        _set_aside_group_taken_for_a_student(term, arrival, new)
    return list(_why_it_does_not_count(term, earlier or term.submissions.add(new)))


def _histories(term: Term, submission: Submission) -> list[History]:
    return [term.history(term.students.main_id(id), submission.lesson) for id in submission.members]


def _record_mended(term: Term, new: Submission, history: History) -> list[str]:
    """A file that staff give by name takes the place of the one that counts, with its lateness."""
    counted = history.counted
    if counted and counted.file == new.file:
        return []
    mends = history.original(counted).id if counted else None
    added = term.submissions.add(replace(new, mends=mends, is_stopgap=False))
    if term.history(history.person.id, new.lesson).counted != added:
        term.notes.add(Kind.USE, history.person.id, new.lesson, added.id)
    return []


def _note_repeat(term: Term, earlier: Submission, marked_late: bool) -> None:
    """The LMS takes its late marker back if the due date is moved."""
    for history in _histories(term, earlier):
        about = history.person.id, earlier.lesson, earlier.id
        if history.timing(earlier).marked_late != marked_late:
            term.notes.add(Kind.MARKED_LATE, *about, marked_late, "the download")
        if (aside := history.set_aside_by(earlier)) and aside.kind == Kind.REMOVED:
            term.notes.add(Kind.RESTORED, *about, author="the download")


def _set_aside_group_taken_for_a_student(term: Term, arrival: Arrival, new: Submission) -> None:
    """That happens when a group's work is graded before the roster names its members."""
    if not new.group:
        return
    history = arrival.sender.own_history(arrival.lesson)
    if history.person.id not in new.members:
        for each in [each for each in history.active if each.file == new.file and not each.group]:
            term.notes.add(
                Kind.SET_ASIDE, history.person.id, new.lesson, each.id, author="the roster's groups"
            )


def _why_it_does_not_count(term: Term, submission: Submission) -> Iterator[str]:
    for history in _histories(term, submission):
        counted, person = history.counted, history.person
        if counted and counted.file == submission.file:
            continue
        if history.set_aside_by(submission):
            reason = "This upload is set aside."
        elif counted and (history.chosen or counted.mends == submission.id):
            reason = "Staff chose the one on record."
        elif submission.is_stopgap:
            reason = "This upload has no work on it."
        else:
            reason = "The one on record was handed in later."
        yield (
            f"{label(person)}: submission {submission.id} does not count for {submission.lesson}. "
            f"{reason} See `linlab student {person.id}`."
        )
