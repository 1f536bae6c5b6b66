"""What every LMS's module provides, and the values that it returns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.formats.archive import Entry
from autograder.formats.sheet import Row, Sheet
from autograder.people import CAMPUS_ID, Person

Matches = list[tuple[Entry, re.Match[str]]]


@dataclass(frozen=True)
class Context:
    """What the course knows that helps to read a download."""

    zone: ZoneInfo
    # The ids of the students on the roster and on record.
    known_ids: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class SubmittedFile:
    """One entry of a download, and whose it is."""

    person: Person
    entry: Entry
    name: str = ""  # The student's name for the file; "" for the LMS's own records.
    feedback_name: str = ""
    # Greater for a later attempt within this download.
    order: int = 0
    submitted_at: datetime | None = None
    marked_late: bool = False
    # The lesson's folder, in nbgrader's own trees.
    assignment: str = ""
    typed: bool = False  # Text or a link, given in place of a file.
    # The LMS's own count of uploads, which also gives their order between downloads.
    upload_number: int | None = None


@dataclass(frozen=True)
class Column:
    """A grade column of a gradebook file."""

    index: int
    heading: str
    title: str
    id: str = ""
    points: str = ""  # As written, since only a column that gets filled needs to make sense.


@dataclass(frozen=True)
class RowStatus:
    """What a sheet's row says about one student's hand-in. Times are as written."""

    submitted_at: str = ""
    extended_to: str = ""
    is_draft: bool = False
    is_locked: bool = False


class Lms:
    """By default an LMS has no download and no gradebook file."""

    # As stored with each submission, and as people read it.
    name, title = "", ""
    # What to tell staff if the download has no hand-in times.
    no_times_remark = ""
    # Whether it can take its own late penalty off the scores that are uploaded to it.
    has_late_policy = False
    # Whether students get new numbers for each assignment, which then has a sheet of its own.
    numbers_per_assignment = False

    sheet_description = ""
    # The columns with the id that its download uses, or else its best one, and that id's kind.
    main_id_columns: tuple[str, ...] = ()
    main_id_kind = CAMPUS_ID
    column_heading = ""
    # Whether its download and its sheet share no id, so that only names can join them.
    matches_by_name = False
    advice_if_nobody_matches = "Check that it is for this class"
    advice_on_doubt = "A row in roster.csv that has both ids settles it."

    def read_download(self, entries: Sequence[Entry], context: Context) -> "ParsedDownload":
        """Return the entries that have this LMS's names. There may be none."""
        return ParsedDownload("", [])

    def feedback_name_for_member(self, name: str, sender: Person, member: Person) -> str:
        """Return where feedback goes for one member of a group whose file has this `name`."""
        return ""

    def for_lessons(self, person: Person, lessons: Collection[str]) -> Person:
        """Return the person with any number for one assignment tied to that one's lessons."""
        if not self.numbers_per_assignment:
            return person
        lasting = [each for each in person.aliases if each.kind != self.name]
        numbers = [each for each in person.aliases if each.kind == self.name]
        scoped = [each._replace(lesson=lesson) for each in numbers for lesson in lessons]
        return replace(person, aliases=(*scoped, *lasting))

    def upload_number_in(self, feedback_name: str) -> int | None:
        return None

    def wrote_sheet(self, header: Row) -> bool:
        return False

    def bare_id(self, cell: str) -> str:
        """Return the id without what the LMS writes around it."""
        return cell

    def is_student(self, name: str) -> bool:
        return True

    def row_status(self, header: Row, row: Row) -> RowStatus:
        return RowStatus()

    def grade_columns(self, sheet: Sheet) -> list[Column]:
        columns = []
        for index, cell in enumerate(sheet.header.cells):
            if heading := re.fullmatch(self.column_heading, sheet.header[index], re.IGNORECASE):
                parts = heading.groupdict("")
                details = parts["title"], parts.get("id", ""), parts.get("points", "")
                columns.append(Column(index, cell.strip(), *details))
        return columns


NO_LMS = Lms()


@dataclass(frozen=True)
class ParsedDownload:
    """A download's entries, sorted by student according to one layout."""

    kind: str  # For people to read.
    files: Sequence[SubmittedFile]
    remarks: Sequence[str] = ()
    known: Sequence[Entry] = ()  # The LMS's files that are no student's.
    lms: Lms = NO_LMS
    # Whether each file at its top is one student's, and whether it is all one student's.
    is_flat: bool = False
    is_one_student: bool = False


def matching(pattern: re.Pattern[str], entries: Sequence[Entry]) -> Matches:
    return [(entry, found) for entry in entries if (found := pattern.fullmatch(entry.path))]


def order_of(moment: datetime | None) -> int:
    return round(moment.timestamp() * 1000) if moment else 0


def local_times(lms: str, zone: ZoneInfo) -> str:
    return f"{lms}'s file names give no time zone. They were read as {zone}, from course.toml."


def ids_tell_people_apart(people: Collection[tuple[str, str]]) -> bool:
    """Takes pairs of an id and a name. In `jdoe_2026_03_lab.ipynb` the number is no id."""
    return len({id for id, _ in people}) >= 0.9 * len(set(people))
