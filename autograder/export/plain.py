"""Linlab's own CSV files, for a course with no LMS sheet to fill in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from autograder.course.policy import course_total
from autograder.course.settings import Settings
from autograder.export.table import Value, to_csv
from autograder.outcome import LessonResult
from autograder.people import Person

# By lesson.
OwnResults = Mapping[str, LessonResult]
NO_TOTAL = (
    "no total: their other lessons may be under another id. Give both ids or an "
    "email in roster.csv, "
    "or use `linlab student ID --join OTHER_ID`"
)


def scores_csv(results: Sequence[LessonResult]) -> bytes:
    """Return a row for each student and exercise, before any late penalty."""
    rows: list[list[Value]] = [["student", "exercise", "points", "max_points", "status", "message"]]
    for result in sorted(results, key=lambda each: (each.person.id, each.lesson)):
        for mark in result.marks:
            outcome: list[Value] = [mark.points, mark.max_points, mark.status.value, mark.message]
            rows.append([result.person.id, mark.id, *outcome])
    return to_csv(rows)


def plain_csv(results: Sequence[LessonResult], settings: Settings) -> bytes:
    """Return a row for each student: each lesson's final points, and the weighted total."""
    lessons = sorted({result.lesson for result in results})
    by_student: dict[Person, dict[str, LessonResult]] = defaultdict(dict)
    for result in sorted(results, key=lambda each: each.person.id):
        by_student[result.person][result.lesson] = result
    profiles = {person: _profile(person, own) for person, own in by_student.items()}
    distinct = set(profiles.values())
    halves = {one for one in distinct for other in distinct if _may_be_one_student(one, other)}
    rows: list[list[Value]] = [["student", "name", "email", *lessons, "total_percent", "notes"]]
    for person, own in by_student.items():
        points = [own[name].points if name in own else None for name in lessons]
        total = course_total({name: own.get(name) for name in lessons}, settings)
        notes = "; ".join(f"{name}: {note}" for name in lessons if (note := _note(own.get(name))))
        ending = [None, NO_TOTAL] if profiles[person] in halves else [total, notes]
        rows.append([person.id, person.name, person.email, *points, *ending])
    return to_csv(rows)


def _profile(person: Person, own: OwnResults) -> tuple[frozenset, frozenset]:
    """Return the lessons that they have, and the kinds of id that they are known by."""
    return frozenset(own), frozenset((each.kind, each.lesson) for each in person.aliases)


def _may_be_one_student(
    one: tuple[frozenset, frozenset], other: tuple[frozenset, frozenset]
) -> bool:
    """Two rows are surely two people if both have some lesson, or ids of the same kind."""
    return all(ours.isdisjoint(theirs) for ours, theirs in zip(one, other, strict=True))


def _note(result: LessonResult | None) -> str:
    if result is None:
        return "nothing handed in"
    if result.pending or result.lateness.days == 0:
        return result.pending
    return f"late, {result.penalty:g} off {result.earned:g}"
