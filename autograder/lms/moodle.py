"""Moodle. Its download has no times, and numbers the students anew for each assignment.

The assignment's grading worksheet has those numbers, with times, extensions and emails. The
course's grade export has none of them but the emails.
"""

import re
from collections.abc import Sequence

from autograder.formats.archive import Entry
from autograder.formats.ids import identify
from autograder.formats.sheet import Row, Sheet
from autograder.formats.text import squash
from autograder.lms.base import (
    Column,
    Context,
    Lms,
    Matches,
    ParsedDownload,
    RowStatus,
    SubmittedFile,
    ids_tell_people_apart,
    matching,
)
from autograder.people import Person

NAME = re.compile(
    r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_?/|_)(?P<file>.*)"
)
SHORT_NAME = re.compile(r"(?P<name>[^/_]+)_(?P<id>\d+)(?P<plugin>)/(?P<file>.*)")
# The worksheet's headings and words, in English and German.
GRADE = ("grade", "bewertung")
MAXIMUM = ("maximumgrade", "bestwertung")
GRADED_AT = ("lastmodifiedgrade", "zuletztgeandertbewertung")
SUBMITTED_AT = ("lastmodifiedsubmission", "zuletztgeandertabgabe")
UNLOCKED = ("gradecanbechanged", "bewertungkanngeandertwerden")
# A status is several phrases with " - " between them. The extension comes last.
EXTENSION = re.compile(
    r"(?:Extension granted until|Verlängerung[^:]*):? *(.*?)[\s-]*$", re.IGNORECASE
)
DRAFT = re.compile(r"(Draft|Entwurf)\b", re.IGNORECASE)


class Moodle(Lms):
    name, title = "moodle", "Moodle"
    no_times_remark = (
        "Moodle's download has no hand-in times. They come from the assignment's "
        "grading worksheet, "
        "when you export it or save it as roster.csv."
    )
    numbers_per_assignment = True
    sheet_description = "Identifier, Grade and Last modified (grade) (Moodle's grading worksheet)"
    main_id_columns, main_id_kind = ("identifier", "id"), "moodle"
    advice_if_nobody_matches = "Use the worksheet of the assignment that the download came from"
    advice_on_doubt = (
        "Moodle numbers participants anew for each assignment, and groups apart from "
        "them. Use this "
        "assignment's worksheet; for group work, also save it as roster.csv and grade again."
    )

    def read_download(self, entries: Sequence[Entry], context: Context) -> ParsedDownload:
        files = []
        for entry, found in matching(NAME, entries) or _short_names(entries):
            full_name = "" if found["name"] == "Participant" else found["name"]
            person = identify(found["id"], full_name, kind=self.name)
            typed = found["plugin"] == "onlinetext" and found["file"].endswith("onlinetext.html")
            name = "" if typed else found["file"]
            files.append(SubmittedFile(person, entry, name, _feedback_name(person), typed=typed))
        return ParsedDownload("Moodle download", files, lms=self)

    def feedback_name_for_member(self, name: str, sender: Person, member: Person) -> str:
        """The group's own number may be some participant's, so it must not be used."""
        numbers = [each.value for each in member.aliases if each.kind == self.name]
        return _feedback_name(Person(numbers[0], member.name)) if numbers else ""

    def wrote_sheet(self, header: Row) -> bool:
        return header.has(*self.main_id_columns) and header.has(*GRADE) and header.has(*GRADED_AT)

    def bare_id(self, cell: str) -> str:
        number = re.search(r"\d+$", cell)
        return number[0] if number else cell

    def row_status(self, header: Row, row: Row) -> RowStatus:
        def cell(*names: str) -> str:
            return "".join(row[at] for at in header.places(names)[:1])

        status = cell("status")
        extension = EXTENSION.search(status)
        return RowStatus(
            submitted_at=cell(*SUBMITTED_AT).strip("-"),
            extended_to=extension[1] if extension else "",
            is_draft=bool(DRAFT.match(status)),
            is_locked=squash(cell(*UNLOCKED)) in ("no", "nein"),
        )

    def grade_columns(self, sheet: Sheet) -> list[Column]:
        at = sheet.header.places(GRADE)[0]
        maxima = (row[place] for place in sheet.header.places(MAXIMUM) for row in sheet.body)
        return [
            Column(at, sheet.header[at], sheet.header[at], points=next(filter(None, maxima), ""))
        ]


class MoodleGradeExport(Lms):
    """The file from Grades > Export. It does not say what a column is out of."""

    name, title = "moodle", "Moodle"
    sheet_description = "Email address and a title that ends in (Real) (Moodle's grade export)"
    main_id_columns = ("emailaddress", "idnumber", "username")
    column_heading = r"(?!(?:Course|.*) total \()(?:Assignment: )?(?P<title>.*?) \(Real\)"
    matches_by_name = True
    advice_if_nobody_matches = "Export it with first and last names"

    def wrote_sheet(self, header: Row) -> bool:
        has_grades = any(cell.strip().lower().endswith("(real)") for cell in header.cells)
        return header.has(*self.main_id_columns) and has_grades


def _feedback_name(person: Person) -> str:
    name = re.sub(r"[_/\\]", " ", person.name).lstrip(".~ ") or "Participant"
    return f"{name}_{person.id}_assignsubmission_file/feedback.html"


def _short_names(entries: Sequence[Entry]) -> Matches:
    """Full names tell `Jane Doe_731/` from a plain folder such as `student_01/`."""
    files = matching(SHORT_NAME, entries)
    people = [(found["id"], found["name"]) for _, found in files]
    full_names = sum(" " in name for _, name in people)
    return files if 2 * full_names > len(files) and ids_tell_people_apart(people) else []
