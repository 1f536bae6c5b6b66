"""`linlab export`: the grades and the feedback, ready to upload."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.export.columns import ColumnChooser
from autograder.export.feedback import feedback_zip
from autograder.export.fill import Filled, FilledColumn, fill_sheet, nobody_matches
from autograder.export.grade_sheet import GradeSheet, read_grade_sheet
from autograder.export.plain import plain_csv
from autograder.files import write
from autograder.formats.ids import label
from autograder.formats.text import listed
from autograder.outcome import LessonResult
from autograder.records.notes import Kind
from autograder.records.opening import open_term
from autograder.records.term import Term
from autograder.workflow.learn import learn_from, lessons_of_worksheet
from autograder.workflow.publish import feedback_path, publish_all

# By lesson.
Results = Mapping[str, Sequence[LessonResult]]


@dataclass(frozen=True)
class Exported:
    grades: Path
    feedback: list[Path]
    remarks: list[str]
    columns: Sequence[FilledColumn] = ()
    blank: Sequence[str] = ()


def export(
    course: Course, path: Path | None, output: Path | None, column: str, only: str
) -> Exported:
    if path and output and output.exists() and path.exists() and output.samefile(path):
        raise LinlabError(f"{path} is your original, and stays as it is. Choose another -o.")
    sheet = read_grade_sheet(path) if path else None
    with open_term(course) as term:
        remarks = [
            *learn_from(term, course.roster),
            *learn_from(term, sheet.roster if sheet else None),
        ]
        overviews = publish_all(term)
        results = {each.lesson.id: each.results for each in overviews}
        if not results or only not in ("", *results):
            raise LinlabError("Nothing is graded yet. Run `linlab grade` first.")
        remarks += [
            f"{fault} The earlier scores stand." for each in overviews for fault in each.faults
        ]
        remarks += [f"{x.lesson.id}: {x.conflicts_remark}" for x in overviews if x.conflicts]
        remarks += _unknown_extensions(term, sheet)
        if path and sheet:
            filled, left_out = _fill(term, sheet, results, column, only)
            output = output or course.root / "results" / f"{path.stem}-filled{path.suffix}"
            write(output, filled.content)
            zips = [
                _zip_feedback(course, results[x]) for each in filled.columns for x in each.lessons
            ]
            return Exported(output, zips, [*remarks, *left_out, *filled.remarks], filled.columns)
        wanted = [results[only]] if only else list(results.values())
        everyone = [result for each in wanted for result in each]
        output = output or course.root / "results" / "grades.csv"
        write(output, plain_csv(everyone, course.settings))
        blank = [f"{label(x.person)}, {x.lesson}: {x.pending}" for x in everyone if x.pending]
        return Exported(
            output, [_zip_feedback(course, each) for each in wanted], remarks, blank=blank
        )


def _fill(
    term: Term, sheet: GradeSheet, results: Results, asked: str, only: str
) -> tuple[Filled, list[str]]:
    """Return the filled sheet, and remarks on lessons that it leaves out."""
    settings, lessons = term.course.settings, [only] if only else list(results)
    configured = {
        name: title for name in term.course.lessons if (title := settings.lesson(name).column)
    }
    is_worksheet = sheet.roster.lms.numbers_per_assignment
    fitting = _fitting(term, sheet, list(results)) if is_worksheet else list(results)
    chooser = ColumnChooser(sheet, list(results), fitting, configured, term.columns)
    chosen, named = chooser.choose(lessons, asked)
    if strangers := [name for name in chosen if name not in fitting]:
        raise nobody_matches(sheet, results[strangers[0]][0])
    filled = fill_sheet(sheet, chosen, results, settings)
    # A column that staff have named once is the lesson's from then on.
    if named and not is_worksheet and term.columns.get(named) != chosen[named].title:
        term.notes.add(Kind.COLUMN, lesson=named, value=chosen[named].title)
    left_out = [] if asked or is_worksheet else [name for name in lessons if name not in chosen]
    advice = "Set its `column` in course.toml, or name one with --column LESSON=TITLE."
    return filled, [
        *chooser.remarks,
        *([f"Not filled in: {listed(left_out)}. {advice}"] if left_out else []),
    ]


def _fitting(term: Term, sheet: GradeSheet, lessons: list[str]) -> list[str]:
    """A worksheet takes the lessons that have its participant numbers, or that have none at all."""
    numbered = {x.lesson for person in term.students.people.values() for x in person.aliases}
    own = lessons_of_worksheet(term, sheet.roster)
    return [name for name in lessons if name in own or name not in numbered]


def _unknown_extensions(term: Term, sheet: GradeSheet | None) -> list[str]:
    lists = [each for each in (term.course.roster, sheet and sheet.roster) if each]
    people = [*term.students.people.values(), *(x for each in lists for x in each.people)]
    unknown = term.course.settings.unknown_students(people)
    return [f"course.toml has an extension for `{x}`, which is no known student." for x in unknown]


def _zip_feedback(course: Course, results: Sequence[LessonResult]) -> Path:
    lesson = results[0].lesson
    pages = ((x, feedback_path(course, lesson, x.person.id).read_bytes()) for x in results)
    path = course.results(lesson) / "feedback.zip"
    write(path, feedback_zip(pages))
    return path
