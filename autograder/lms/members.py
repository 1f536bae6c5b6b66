"""The students in a roster or in an LMS's gradebook file."""

import re
from dataclasses import dataclass

from autograder.errors import LinlabError
from autograder.formats.ids import identify
from autograder.formats.sheet import Row, Sheet
from autograder.lms import lms_of_sheet
from autograder.lms.base import NO_LMS, Lms, RowStatus
from autograder.people import ANY_ID, CAMPUS_ID, Person, alias

# Headings, without case, spaces or accents. Some are also known in German.
OTHER_IDS = (
    *("id", "studentid", "sid", "userid", "idnumber", "studentnumber", "studentno"),
    *("sisuserid", "orgdefinedid", "lmsid", "canvasid", "brightspaceid"),
    *("username", "login", "loginid", "netid", "sisloginid"),
)
EMAIL = ("email", "emailaddress", "emailadresse", "studentemail", "mail")
ID_COLUMNS = (*OTHER_IDS, *EMAIL)
NAME = ("name", "fullname", "studentname", "student", "vollstandigername")
FIRST_NAME = ("firstname", "givenname", "first")
LAST_NAME = ("lastname", "surname", "familyname", "last")
GROUP = ("group", "groupname", "team", "gruppe")


@dataclass(frozen=True)
class Member:
    """One student's row."""

    person: Person
    row: Row
    group: str = ""
    status: RowStatus = RowStatus()


def read_members(sheet: Sheet) -> list[Member]:
    lms, header = lms_of_sheet(sheet.header), sheet.header
    main = header.places(lms.main_id_columns or ID_COLUMNS)
    places = {
        names: header.places(names) for names in (ID_COLUMNS, NAME, FIRST_NAME, LAST_NAME, GROUP)
    }
    members = []
    for row in sheet.body:
        first = {
            names: next(filter(None, (row[at] for at in found)), "")
            for names, found in places.items()
        }
        name = f"{first[FIRST_NAME]} {first[LAST_NAME]}".strip() or first[NAME]
        ids = [at for at in dict.fromkeys([*main, *places[ID_COLUMNS]]) if row[at]]
        if ids and ids[0] in main and row.cells != header.cells and lms.is_student(name):
            _refuse_rewritten_id(row, ids[0], sheet.name)
            person = _person(lms, [row[at] for at in ids], name)
            members.append(Member(person, row, first[GROUP], lms.row_status(header, row)))
    return members


def _person(lms: Lms, ids: list[str], name: str) -> Person:
    main_kind, other_kind = (ANY_ID, ANY_ID) if lms is NO_LMS else (lms.main_id_kind, CAMPUS_ID)
    person = identify(_unwrapped(lms.bare_id(ids[0])), name, kind=main_kind)
    return person.known_as(*(alias(other_kind, _unwrapped(each)) for each in ids[1:]))


def _unwrapped(text: str) -> str:
    """Return the id without the marks that keep a spreadsheet from taking it for a number."""
    wrapped = re.fullmatch(r"""=\"(.*)\"|[#'](.+)|(\d+)[.,]0""", text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def _refuse_rewritten_id(row: Row, at: int, file: str) -> None:
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+|\d{1,3}([,\s]\d{3})+", row[at]):
        raise LinlabError(
            f"Line {row.line} of {file} has the id {row[at]}, which a spreadsheet has rewritten as "
            "a number. Export the file again, or format that column as text."
        )
