"""The optional list of the class: who is missing, and names and emails that a download lacks."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.course.matching import Match, lines_claimed, match
from autograder.errors import LinlabError
from autograder.formats.sheet import Row, Sheet, read_sheet
from autograder.formats.text import squash
from autograder.lms import lms_of_sheet
from autograder.lms.base import NO_LMS, Lms
from autograder.lms.members import ID_COLUMNS, Member, read_members
from autograder.people import Person

WANTED = "a roster: that needs a column headed id, username or email, or an LMS's gradebook export"


@dataclass(frozen=True)
class Roster:
    """The students of roster.csv, or of any other sheet that lists them."""

    members: tuple[Member, ...]
    lms: Lms

    @property
    def people(self) -> list[Person]:
        return [member.person for member in self.members]

    def match(self, people: Iterable[Person]) -> dict[Person, Match]:
        return match(people, self.members, self.lms)

    def missing(self, people: Iterable[Person]) -> list[Person]:
        """The roster's students who are not among `people`. A doubtful match counts as present."""
        seen = lines_claimed(self.match(people).values())
        return [member.person for member in self.members if member.row.line not in seen]

    @cached_property
    def groups(self) -> dict[str, list[Member]]:
        """The members of each group, by its squashed name."""
        groups: dict[str, list[Member]] = {}
        for member in self.members:
            if name := squash(member.group):
                groups.setdefault(name, []).append(member)
        return groups


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, _is_header, WANTED)
    members = read_members(sheet)
    if not members:
        raise LinlabError(f"{path.name} lists no students. Add them, or remove the file.")
    _check_all_have_ids(sheet, members)
    return Roster(_once_each(members, path.name), lms_of_sheet(sheet.header))


def _is_header(row: Row) -> bool:
    return lms_of_sheet(row) is not NO_LMS or row.has(*ID_COLUMNS)


def _check_all_have_ids(sheet: Sheet, members: list[Member]) -> None:
    if lms_of_sheet(sheet.header) is not NO_LMS:
        return
    read = {member.row.line for member in members}
    for row in sheet.body:
        if row.line not in read and not row.is_empty and row.cells != sheet.header.cells:
            raise LinlabError(f"Line {row.line} of {sheet.name} has no id or email. Add one.")


def _once_each(members: list[Member], file: str) -> tuple[Member, ...]:
    """List a student in two sections once. Refuse two different students with one id."""
    by_id: dict[str, Member] = {}
    for member in members:
        first = by_id.setdefault(member.person.id, member)
        if first.person != member.person:
            raise LinlabError(
                f"Lines {first.row.line} and {member.row.line} of {file} give the id "
                f"{member.person.aliases[0].value} to different people. Correct one of them."
            )
    return tuple(by_id.values())
