"""An LMS's gradebook file: its students, its grade columns and the way it writes numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.roster import Roster
from autograder.errors import LinlabError
from autograder.formats.sheet import Sheet, read_sheet
from autograder.lms import SHEET_WRITERS, lms_of_sheet
from autograder.lms.base import NO_LMS, Column
from autograder.lms.members import read_members

WANTED = "a gradebook file that Linlab knows. It looks for these columns: " + "; or ".join(
    lms.sheet_description for lms in SHEET_WRITERS
)
NUMBER = re.compile(r"(?P<whole>\d*|\d{1,3}([., ']\d{3})+)((?P<mark>[.,])(?P<part>\d+))?")


@dataclass(frozen=True)
class GradeSheet:
    sheet: Sheet
    roster: Roster
    columns: Sequence[Column]

    def points(self, column: Column, configured: float) -> float:
        """Return what the column is out of: as the file says, or else as course.toml does."""
        where = f"The column `{column.title}` of {self.sheet.name}"
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", column.points):
            raise LinlabError(
                f"{where} is out of {column.points}, which can be read two ways. "
                "Write it without a thousands separator, and with at most two decimals."
            )
        if points := to_number(column.points) if column.points else configured:
            return points
        if column.points:
            raise LinlabError(
                f"{where} does not say how many points it is out of (found: {column.points}). "
                "Make it a points column and export the file again."
            )
        raise LinlabError(
            f"{where} does not say how many points it is out of. Give that as `out_of` in the "
            "lesson's table in course.toml."
        )

    def decimal_mark(self) -> str:
        members = self.roster.members
        cells = [member.row[column.index] for column in self.columns for member in members]
        stated = [column.points for column in self.columns]
        # Cells first: points inside a heading keep their spelling when a spreadsheet saves it.
        for texts in (cells, stated):
            marks = Counter(m[1] for text in texts if (m := re.search(r"\d([.,])\d+$", text)))
            if marks:
                return marks.most_common(1)[0][0]
        return "," if self.sheet.separator == ";" else "."


def read_grade_sheet(path: Path) -> GradeSheet:
    sheet = read_sheet(path, lambda row: lms_of_sheet(row) is not NO_LMS, WANTED)
    lms, members = lms_of_sheet(sheet.header), read_members(sheet)
    if not members:
        raise LinlabError(f"{path.name} lists no students. Export it again with the whole class.")
    return GradeSheet(sheet, Roster(tuple(members), lms), lms.grade_columns(sheet))


def to_number(text: str) -> float | None:
    number = NUMBER.fullmatch(text)
    if not text or not number:
        return None
    return float(re.sub(r"\D", "", number["whole"]) + "." + (number["part"] or "0"))
