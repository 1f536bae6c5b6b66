"""Stores what a roster or a gradebook file says about the students on record."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from autograder.course.matching import BY_NAME, Match, one_each
from autograder.course.roster import Roster
from autograder.formats.dates import try_moment
from autograder.formats.ids import label
from autograder.formats.text import listed
from autograder.lms.base import RowStatus
from autograder.people import Person
from autograder.records.database import transaction
from autograder.records.history import History
from autograder.records.notes import Kind
from autograder.records.term import Term


def learn_from(term: Term, sheet: Roster | None) -> list[str]:
    """Store its names, ids, times and extensions. Returns remarks for staff."""
    remarks: list[str] = []
    with transaction(term.database):
        if sheet and sheet.lms.numbers_per_assignment:
            for lesson in lessons_of_worksheet(term, sheet):
                remarks += _learn_worksheet(term, sheet, lesson)
        elif sheet:
            remarks += _learn_ids(term, sheet, sheet.match(term.students.people.values()))
    remarks += term.students.remarks
    term.students.remarks.clear()
    return list(dict.fromkeys(remarks))


def lessons_of_worksheet(term: Term, sheet: Roster) -> list[str]:
    """Return the lessons whose download had the participant numbers of this worksheet."""
    return [lesson for lesson in term.lessons if _by_number(term, sheet, lesson)]


def _by_number(term: Term, sheet: Roster, lesson: str) -> dict[Person, Match]:
    """Return the rows of the students whose number for this lesson is in the worksheet."""
    people = (person.in_lesson(lesson) for person in term.students.people.values())
    numbers = {person: {x.value for x in person.aliases if x.lesson} for person in people}
    return {
        person: found
        for person, found in sheet.match(person for person in numbers if numbers[person]).items()
        if found.member and found.member.person.id in numbers[person]
    }


def _learn_ids(term: Term, sheet: Roster, matches: dict[Person, Match]) -> Iterator[str]:
    # Two namesakes who both fit one row by name alone are not the same student.
    unique = one_each(matches)
    is_beside_roster = term.course.roster is not None and sheet is not term.course.roster
    for person, found in matches.items():
        if found.member and (not found.by_name or unique[person].member):
            student = term.students.people[term.students.main_id(person.id)]
            row = sheet.lms.for_lessons(found.member.person, [])
            keeps_name = student.name and is_beside_roster
            term.students.enroll(student, replace(row, name="") if keeps_name else row)
            if found.by_name:
                yield BY_NAME.format(lms=sheet.lms.title)


def _learn_worksheet(term: Term, sheet: Roster, lesson: str) -> Iterator[str]:
    matches = _by_number(term, sheet, lesson)
    yield from _learn_ids(term, sheet, matches)
    unread, newer = [], []
    for person, found in matches.items():
        history = term.history(term.students.main_id(person.id), lesson)
        if found.member and history.active:
            status, zone = found.member.status, term.course.settings.time_zone
            times = [
                try_moment(x, zone) if x else None
                for x in (status.submitted_at, status.extended_to)
            ]
            if _learn_status(term, history, status, *times):
                newer.append(label(person))
            if (status.submitted_at and not times[0]) or (status.extended_to and not times[1]):
                unread.append(label(person))
    if newer:
        advice = "Make sure that you graded the latest download."
        yield f"{lesson}: the worksheet has a later hand-in time for {listed(newer)}. {advice}"
    if unread:
        yield (
            f"{lesson}: a date in the worksheet cannot be read, so no penalty, for "
            f"{listed(unread)}."
        )


def _learn_status(
    term: Term,
    history: History,
    status: RowStatus,
    moment: datetime | None,
    extension: datetime | None,
) -> bool:
    """An older copy of the worksheet undoes nothing. Returns whether a known time was moved."""
    # The time is that of the student's newest upload: one that has none yet, or else the latest.
    newest = history.active[-1]
    upload = history.original(
        newest if not history.submitted_at(newest) else history.latest or newest
    )
    timing, about = history.timing(upload), (history.person.id, history.lesson, upload.id)
    if extension and (not timing.extended_to or extension > timing.extended_to):
        term.notes.add(Kind.EXTENDED_TO, *about, extension.isoformat(), "the worksheet")
    if status.extended_to and not extension:  # Charging by the usual date would be a guess.
        return False
    is_later = bool(moment and (not timing.submitted_at or moment > timing.submitted_at))
    if moment and is_later:
        term.notes.add(Kind.SUBMITTED_AT, *about, moment.isoformat(), "the worksheet")
    was_draft = history.value(Kind.DRAFT, upload, False)
    is_current = (
        is_later or not timing.submitted_at or (moment == timing.submitted_at and was_draft)
    )
    if is_current and status.is_draft != was_draft:
        term.notes.add(Kind.DRAFT, *about, status.is_draft, "the worksheet")
    return is_later and timing.submitted_at is not None
