"""`linlab late`: hand-in times or days late from a CSV, where the LMS's download has none."""

import math
import re
from pathlib import Path
from typing import Any

from autograder.authoring.material import find_lesson
from autograder.course.matching import one_each
from autograder.course.roster import Roster
from autograder.errors import LinlabError
from autograder.export.grade_sheet import to_number
from autograder.formats.dates import to_moment
from autograder.formats.ids import label
from autograder.formats.sheet import Row, Sheet, read_sheet
from autograder.formats.text import counted, listed
from autograder.lms.base import NO_LMS
from autograder.lms.members import ID_COLUMNS, Member, read_members
from autograder.records.database import transaction
from autograder.records.notes import Kind
from autograder.records.term import Term

# Headings, without case or spaces.
TIME = (
    "submittedat",
    "submitted",
    "submissiontime",
    "submissiondate",
    "handedin",
    "time",
    "timestamp",
)
DAYS = ("dayslate", "latedays", "days")
WANTED = (
    "a list of late work: that needs a column headed id, username or email, and one "
    "headed `submitted at` or `days late`"
)
MAX_DAYS = 366
HAS_A_CLOCK_TIME = re.compile(r"\d[:.]\d\d(?![\d.])|\d\s*[ap]\.?m|noon", re.IGNORECASE)


def import_lateness(term: Term, path: Path, lesson: str) -> tuple[list[str], list[str]]:
    """Store all of the file's rows or none. Returns the lessons that it is about, and remarks."""
    sheet = read_sheet(path, lambda row: row.has(*ID_COLUMNS) and row.has(*TIME, *DAYS), WANTED)
    by_lesson: dict[str, list[Member]] = {}
    for member in read_members(sheet):
        name = _lesson_of(term, sheet, member.row, lesson)
        if lesson in ("", name) and _cell(sheet, member.row, *DAYS, *TIME):
            by_lesson.setdefault(name, []).append(member)
    if not by_lesson:
        raise LinlabError(f"{path.name} gives no time and no days late for anybody.")
    with transaction(term.database):
        remarks = [x for name, rows in by_lesson.items() for x in _store(term, sheet, name, rows)]
    return sorted(by_lesson), remarks


def _store(term: Term, sheet: Sheet, lesson: str, members: list[Member]) -> list[str]:
    facts = {member.row.line: _fact(term, sheet, member.row) for member in members}
    first_lines: dict[str, int] = {}
    for member in members:
        line = first_lines.setdefault(member.person.id, member.row.line)
        if facts[line] != facts[member.row.line]:
            raise LinlabError(
                f"Lines {line} and {member.row.line} of {sheet.name} are both about "
                f"{member.person.id}. Keep one."
            )
    rows = tuple(member for member in members if first_lines[member.person.id] == member.row.line)
    histories = {
        each.person.in_lesson(lesson): each for each in term.histories(lesson) if each.latest
    }
    matches = one_each(Roster(rows, NO_LMS).match(histories))
    taken = set()
    for person, found in matches.items():
        history = histories[person]
        if found.member and history.latest:
            upload, (kind, value) = history.original(history.latest), facts[found.member.row.line]
            taken.add(found.member.row.line)
            # Of a time and a number of days, the one that was given last holds.
            for each, new in {Kind.DAYS_REPORTED: None, kind: value}.items():
                if history.value(each, upload) != new:
                    term.notes.add(each, person.id, lesson, upload.id, new, sheet.name)
    remarks = [f"{lesson}: read {counted(len(taken), 'row')}."]
    remarks += [f"In doubt: {found.doubt}" for found in matches.values() if found.doubt]
    if strangers := [label(each.person) for each in rows if each.row.line not in taken]:
        remarks.append(f"{lesson}: no submission was found for {listed(strangers)}.")
    if not term.course.settings.lesson(lesson).due and any(
        x == Kind.SUBMITTED_AT for x, _ in facts.values()
    ):
        remarks.append(
            f"{lesson} has no `due` in course.toml, so its times do not tell the days late."
        )
    return remarks


def _lesson_of(term: Term, sheet: Sheet, row: Row, named: str) -> str:
    if written := _cell(sheet, row, "lesson"):
        return find_lesson(written, term.lessons, "graded lesson")
    if not named and len(term.lessons) != 1:
        raise LinlabError(
            f"Say which lesson {sheet.name} is about, with --lesson or a column `lesson`."
        )
    return named or term.lessons[0]


def _fact(term: Term, sheet: Sheet, row: Row) -> tuple[Kind, Any]:
    where = f"Line {row.line} of {sheet.name}"
    if days := _cell(sheet, row, *DAYS):
        if (number := to_number(days)) is None or number > MAX_DAYS:
            raise LinlabError(
                f"{where}: `{days}` should be a number of days, from 0 to {MAX_DAYS}."
            )
        return Kind.DAYS_REPORTED, math.ceil(number)
    text = _cell(sheet, row, *TIME)
    try:
        moment = to_moment(text, term.course.settings.time_zone)
        if not HAS_A_CLOCK_TIME.search(text):
            raise ValueError("has no time of day")
    except ValueError as error:
        raise LinlabError(f"{where}: `{text}` {error}. Write it like 2026-03-02 17:00.") from None
    return Kind.SUBMITTED_AT, moment.isoformat()


def _cell(sheet: Sheet, row: Row, *headings: str) -> str:
    return next(filter(None, (row[at] for at in sheet.header.places(headings))), "")
