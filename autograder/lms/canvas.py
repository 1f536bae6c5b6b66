"""Canvas. Its file names have a late marker and an upload number, but no time."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from autograder.formats.archive import Entry
from autograder.formats.ids import identify
from autograder.formats.sheet import Row, Sheet
from autograder.formats.text import squash
from autograder.lms.base import (
    Column,
    Context,
    Lms,
    ParsedDownload,
    SubmittedFile,
    ids_tell_people_apart,
    matching,
)
from autograder.people import Person

REST = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
NAME = re.compile(
    r"(?P<prefix>(?:(?P<early>LATE_)?(?P<anonymous>anon_[a-z0-9]{5})"
    rf"|(?P<name>[^\s/.]*?)(?P<late>_LATE)?_(?P<id>\d+))){REST}",
    re.IGNORECASE,
)
# The same, for a group whose name ends in a number: `team_1_4821_990311_lab.ipynb`.
NUMBERED_GROUP = re.compile(
    r"(?P<prefix>(?P<early>)(?P<anonymous>)(?P<name>[^\s/.]*?_\d+)(?P<late>)_(?P<id>[1-9]\d*))"
    r"_(?P<attachment>[1-9]\d*)_(?P<file>.+)"
)
MAX_GROUP_NUMBER = 999
PREVIEW_STUDENT = ("Student, Test", "Test Student")


class Canvas(Lms):
    name, title = "canvas", "Canvas"
    no_times_remark = (
        "Canvas marks work as late, but does not say how late. If course.toml has a late penalty, "
        "give the times or days with `linlab late FILE`."
    )
    has_late_policy = True
    sheet_description = "Student, ID and Section (Canvas)"
    main_id_columns, main_id_kind = ("id",), "canvas"
    column_heading = r"(?P<title>.*?)\s*\((?P<id>\d+)\)"

    def read_download(self, entries: Sequence[Entry], context: Context) -> ParsedDownload:
        named = [
            (x, _right_split(found, context.known_ids)) for x, found in matching(NAME, entries)
        ]
        if not ids_tell_people_apart([(x["id"], x["name"]) for _, x in named if x["id"]]):
            named = []
        # The download holds one attempt, so files are in order only if Canvas renamed a repeat.
        named.sort(key=lambda pair: int(pair[1]["attachment"] or 0))
        repeats: Counter[tuple[str, str]] = Counter()
        files = []
        for entry, found in named:
            file = self._file(entry, found)
            key = file.person.id, re.sub(r"-\d+(?=\.\w+$)", "", file.name)
            repeats[key] += 1
            files.append(replace(file, order=repeats[key]))
        remarks = []
        if any(found["anonymous"] for _, found in named):
            remarks.append("This download is anonymous, so its ids are not those of the gradebook.")
        return ParsedDownload("Canvas download", files, remarks, lms=self)

    def feedback_name_for_member(self, name: str, sender: Person, member: Person) -> str:
        """The group's file has one member's id in its name, and reaches only that member."""
        return name if sender.id in member.keys else ""

    def upload_number_in(self, feedback_name: str) -> int | None:
        found = re.search(r"_(\d+)_feedback\.html$", feedback_name)
        return int(found[1]) if found else None

    def wrote_sheet(self, header: Row) -> bool:
        numbered = any(re.search(r"\(\d+\)\s*$", cell) for cell in header.cells)
        exported = header.has("sisuserid", "sisloginid") or numbered
        return (
            header.has("student", "lastname")
            and header.has("id")
            and header.has("section")
            and exported
        )

    def is_student(self, name: str) -> bool:
        return name not in PREVIEW_STUDENT

    def grade_columns(self, sheet: Sheet) -> list[Column]:
        names = sheet.header.places(("student", "lastname", "firstname"))
        rows = [row for row in sheet.body for at in names if squash(row[at]) == "pointspossible"]
        columns = super().grade_columns(sheet)
        return [replace(each, points=rows[0][each.index]) for each in columns] if rows else columns

    def _file(self, entry: Entry, found: re.Match[str]) -> SubmittedFile:
        person = identify(found["id"] or found["anonymous"], found["name"] or "", kind=self.name)
        late = bool(found["late"] or found["early"])
        if not found["file"]:
            return SubmittedFile(person, entry, marked_late=late, typed=True)
        feedback = f"{found['prefix']}_{found['attachment']}_feedback.html"
        number = int(found["attachment"])
        return SubmittedFile(
            person, entry, found["file"], feedback, marked_late=late, upload_number=number
        )


def _right_split(first: re.Match[str], known_ids: Collection[str]) -> re.Match[str]:
    """Of three numbers in a row, the first may end a group's name, or the last start a file's.

    A known id settles it. Otherwise a group's number is small, and there are more uploads than
    users.
    """
    other = NUMBERED_GROUP.fullmatch(first.string)
    if not other or first["late"] or not first["id"] or other["id"] != first["attachment"]:
        return first
    if (first["id"] in known_ids) != (other["id"] in known_ids):
        return first if first["id"] in known_ids else other
    group, user, upload = int(first["id"]), int(other["id"]), int(other["attachment"])
    return other if group <= MAX_GROUP_NUMBER and group < user < upload else first
