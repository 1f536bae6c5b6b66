"""Filling in the instructor's own gradebook file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from autograder.course.matching import Match, lines_claimed, one_each
from autograder.course.settings import Settings
from autograder.errors import LinlabError
from autograder.export.grade_sheet import GradeSheet, to_number
from autograder.formats.ids import label
from autograder.formats.text import counted, listed
from autograder.lms.base import Column
from autograder.lms.members import Member
from autograder.outcome import LessonResult
from autograder.people import Person

# Staff's decisions that a score must not undo.
EXCUSED = ("ex", "excused", "exempt", "n/a")
# Rounds 5.625 to 5.63, as a spreadsheet would, and not to the even 5.62.
HALF_UP = 1e-9
WHO_PENALIZES = (
    "is late, and {lms} may take off a penalty of its own too. Under [late] in course.toml, set "
    'penalty_by = "linlab" if its late policy is off, or penalty_by = "lms"'
)

Matched = list[tuple[LessonResult, Match]]


@dataclass(frozen=True)
class Blank:
    person: Person
    reason: str


@dataclass(frozen=True)
class FilledColumn:
    lessons: tuple[str, ...]
    column: Column
    out_of: float
    # The new cells, by line.
    cells: dict[int, str]
    blank: tuple[Blank, ...]  # Graded, but pending, excused, locked or matched in doubt.
    not_graded: tuple[Person, ...]  # In the sheet only.
    not_in_sheet: tuple[Person, ...]


@dataclass(frozen=True)
class Filled:
    content: bytes
    columns: tuple[FilledColumn, ...]
    remarks: tuple[str, ...]


def fill_sheet(
    sheet: GradeSheet,
    chosen: Mapping[str, Column],
    results: Mapping[str, Sequence[LessonResult]],
    settings: Settings,
) -> Filled:
    """Return a copy of the sheet with the final scores in the columns `chosen` for their lessons.

    Lessons that share a column are added up. The sum is scaled to the column's points.
    """
    by_column: dict[Column, dict[str, Matched]] = defaultdict(dict)
    for lesson, column in sorted(chosen.items()):
        by_column[column][lesson] = _matched(sheet, results[lesson])
    filled = [
        _fill_column(sheet, column, matched, settings) for column, matched in by_column.items()
    ]
    changes: dict[int, dict[int, str]] = defaultdict(dict)
    for each in filled:
        for line, text in each.cells.items():
            changes[line][each.column.index] = text
    remarks = [remark for each in filled for remark in _replaced_grades(sheet, each)]
    if any(not row.is_empty for row in sheet.sheet.above):
        remarks.append(
            "The lines above the header were kept. Delete them before you upload the file."
        )
    return Filled(sheet.sheet.edited(changes), tuple(filled), tuple(remarks))


def _matched(sheet: GradeSheet, results: Sequence[LessonResult]) -> Matched:
    people = [result.person.in_lesson(result.lesson) for result in results]
    matches = one_each(sheet.roster.match(people))
    if not any(found.member or found.doubt for found in matches.values()):
        raise nobody_matches(sheet, results[0])
    return [(result, matches[person]) for result, person in zip(results, people, strict=True)]


def _fill_column(
    sheet: GradeSheet, column: Column, by_lesson: Mapping[str, Matched], settings: Settings
) -> FilledColumn:
    out_of = sheet.points(column, max(settings.lesson(each).out_of for each in by_lesson))
    most = sum(matched[0][0].max_points for matched in by_lesson.values())
    everyone = [pair for matched in by_lesson.values() for pair in matched]
    blank = [Blank(result.person, found.doubt) for result, found in everyone if found.doubt]
    by_line: dict[int, list[LessonResult]] = defaultdict(list)
    for result, found in everyone:
        if found.member:
            by_line[found.member.row.line].append(result)
    in_doubt = lines_claimed(found for _, found in everyone if found.doubt)
    cells, decimal_mark = {}, sheet.decimal_mark()
    for member in (each for each in sheet.roster.members if each.row.line in by_line):
        own = by_line[member.row.line]
        reason = _reason_to_leave(sheet, member, column, own)
        if not reason and len(own) < len(by_lesson) and member.row.line in in_doubt:
            reason = "may have more work for this column, under an id that is in doubt"
        if reason:
            blank.append(Blank(own[0].person, reason))
        else:
            share = sum(result.points or 0 for result in own) / most if most else 0
            cells[member.row.line] = f"{share * out_of + HALF_UP:.2f}".replace(".", decimal_mark)
    seen = lines_claimed(found for _, found in everyone)
    not_graded = tuple(each.person for each in sheet.roster.members if each.row.line not in seen)
    not_in_sheet = tuple(
        dict.fromkeys(result.person for result, found in everyone if found == Match())
    )
    return FilledColumn(
        tuple(by_lesson), column, out_of, cells, tuple(blank), not_graded, not_in_sheet
    )


def _reason_to_leave(
    sheet: GradeSheet, member: Member, column: Column, own: list[LessonResult]
) -> str:
    old, lms = member.row[column.index], sheet.roster.lms
    if old.casefold() in EXCUSED:
        return f"is marked {old} in the sheet"
    if member.status.is_locked:
        return "has a grade that is locked in the LMS"
    reason = next(filter(None, (result.pending for result in own)), "")
    if not reason and lms.has_late_policy and not all(x.lateness.is_ours_alone for x in own):
        reason = WHO_PENALIZES.format(lms=lms.title)
    return reason + f"; the sheet's earlier {old} stays" * bool(
        reason and to_number(old) is not None
    )


def nobody_matches(sheet: GradeSheet, graded: LessonResult) -> LinlabError:
    return LinlabError(
        f"Nobody graded for {graded.lesson}, such as {label(graded.person)}, is in "
        f"{sheet.sheet.name}, which has students such as {label(sheet.roster.members[0].person)}. "
        f"{sheet.roster.lms.advice_if_nobody_matches}, or give each student's two ids "
        "in roster.csv."
    )


def _replaced_grades(sheet: GradeSheet, filled: FilledColumn) -> Iterator[str]:
    index, cells = filled.column.index, filled.cells
    replaced = [
        f"{label(member.person)} had {member.row[index]}"
        for member in sheet.roster.members
        if member.row.line in cells
        and to_number(member.row[index]) not in (None, to_number(cells[member.row.line]))
    ]
    if replaced:
        yield (
            f"{filled.column.title}: {counted(len(replaced), 'earlier grade')} replaced: "
            f"{listed(replaced)}."
        )
