"""The course's policy, from course.toml."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from autograder.course.fields import Fields, read_fields, suggestion
from autograder.errors import LinlabError
from autograder.lesson import names_lesson
from autograder.people import Person
from autograder.runner import Limits

TEMPLATE = Path(__file__).with_name("course.toml")
EVERY_LESSON = "all"
DAYS_IN_YEAR = 366
MINUTES_IN_YEAR = DAYS_IN_YEAR * 24 * 60

T = TypeVar("T")
# A new due time, or time added to the usual one.
Extension = datetime | timedelta


@dataclass(frozen=True)
class LessonPolicy:
    due: datetime | None = None
    weight: float = 1
    # The title or id of its column in the LMS's gradebook, and what that is out of.
    column: str = ""
    out_of: float = 0
    # For a homework: the lessons and tasks that it is made from, and any other points for them.
    parts: tuple[str, ...] = ()
    points: Mapping[str, float] = field(default_factory=dict)
    title: str = ""


@dataclass(frozen=True)
class Settings:
    title: str = "Linear regression"
    time_zone: ZoneInfo = ZoneInfo("UTC")
    limits: Limits = Limits()
    grace: timedelta = timedelta(0)
    percent_per_day: float = 0
    max_percent: float = 100
    slip_days: int = 0
    # "linlab" or "lms". "" means Linlab, unless the LMS might take off a penalty too.
    penalty_by: str = ""
    # What a late marker with no time counts as. With None, staff are asked.
    days_if_unknown: int | None = None
    drop_lowest: int = 0
    # Lessons are keyed as the file has them: by id or by number.
    lessons: Mapping[str, LessonPolicy] = field(default_factory=dict)
    # By student, in lower case, and then by lesson.
    extensions: Mapping[str, Mapping[str, Extension]] = field(default_factory=dict)

    def lesson(self, lesson: str) -> LessonPolicy:
        return _for_lesson(self.lessons, lesson) or LessonPolicy()

    def extension(self, person: Person, lesson: str) -> Extension | None:
        tables = [self.extensions.get(key, {}) for key in person.keys]
        granted = [_for_lesson(table, lesson) for table in tables]
        granted += [table.get(EVERY_LESSON) for table in tables]
        return next((extension for extension in granted if extension is not None), None)

    def due(self, person: Person, lesson: str) -> datetime | None:
        """When `lesson` is due for `person`, with any extension."""
        usual, extension = self.lesson(lesson).due, self.extension(person, lesson)
        if isinstance(extension, datetime):
            return extension
        return usual + extension if usual and extension else usual

    def check_lessons(self, known_ids: Collection[str]) -> None:
        """Raise LinlabError if a lesson key matches none of `known_ids`."""
        places = {f"lessons.{key}": key for key in self.lessons}
        for student, table in self.extensions.items():
            places |= {f"extensions.{student}.{key}": key for key in table if key != EVERY_LESSON}
        for place, key in places.items():
            if not any(names_lesson(key, lesson) for lesson in known_ids):
                advice = suggestion(key, known_ids)
                raise LinlabError(f"course.toml: `{place}` matches no lesson. {advice}")

    def unknown_students(self, people: Iterable[Person]) -> list[str]:
        """The students with extensions who are none of `people`: perhaps mistyped."""
        known = {key for person in people for key in person.keys}
        return [student for student in self.extensions if student not in known]


def load_settings(path: Path) -> Settings:
    """The settings in `path`, or the defaults if there is no such file."""
    usual = Settings()
    if not path.exists():
        return usual
    top = read_fields(path).only(
        "title", "time_zone", "drop_lowest", "late", "lessons", "extensions", "limits"
    )
    zone = top.zone("time_zone")
    late = top.table("late").only(
        *("grace_minutes", "percent_per_day", "max_percent"),
        *("slip_days", "penalty_by", "days_if_unknown"),
    )
    lessons, students = _once_each(top.table("lessons")), top.table("extensions")
    return Settings(
        title=top.text("title", usual.title),
        time_zone=zone,
        limits=_limits(top.table("limits")),
        grace=timedelta(minutes=late.number("grace_minutes", 0, MINUTES_IN_YEAR)),
        percent_per_day=late.number("percent_per_day", usual.percent_per_day, 100),
        max_percent=late.number("max_percent", usual.max_percent, 100),
        slip_days=late.count("slip_days"),
        penalty_by=late.choice("penalty_by", ("linlab", "lms")),
        days_if_unknown=late.count("days_if_unknown") if "days_if_unknown" in late else None,
        drop_lowest=top.count("drop_lowest"),
        lessons={key: _lesson(key, lessons.table(key), zone) for key in lessons},
        extensions={key.casefold(): _extensions(students.table(key), zone) for key in students},
    )


def _for_lesson(table: Mapping[str, T], lesson: str) -> T | None:
    return next((value for key, value in table.items() if names_lesson(key, lesson)), None)


def _once_each(table: Fields) -> Fields:
    for key in table:
        if twins := [other for other in table if other != key and names_lesson(other, key)]:
            raise table.mistake(key, f"and `{twins[0]}` are the same lesson. Keep one of them.")
    return table


def _limits(table: Fields) -> Limits:
    usual = asdict(Limits())
    table.only(*usual)
    chosen: dict[str, Any] = {key: table.number(key, 0) for key in table}
    for key, value in chosen.items():
        if value == 0 and key != "processes":
            raise table.mistake(key, "should be more than 0.")
        if key != "seconds":
            table.count(key)
    return Limits(**chosen)


def _lesson(name: str, table: Fields, zone: ZoneInfo) -> LessonPolicy:
    table.only("due", "weight", "column", "out_of", "parts", "points", "title")
    due = table.moment("due", zone) if "due" in table else None
    is_id = type(table.values.get("column")) is int
    column = str(table.values["column"]) if is_id else table.text("column", "")
    usual = LessonPolicy(due, table.number("weight", 1), column, table.number("out_of", 0))
    if "parts" in table:
        return _homework(name, table, usual)
    for key in {"points", "title"} & set(table):
        raise table.mistake(key, "is only for a homework, which has `parts`.")
    return usual


def _homework(name: str, table: Fields, usual: LessonPolicy) -> LessonPolicy:
    parts = table.values["parts"]
    if not isinstance(parts, list) or not parts or {type(x) for x in parts} - {str, int}:
        raise table.mistake("parts", 'should be a list, such as ["03", "k_fold_indices"].')
    if not re.fullmatch(r"[A-Za-z][\w-]{0,49}", name, re.ASCII) or name == EVERY_LESSON:
        raise table.mistake(
            "parts", "needs a name such as hw1: a letter, then letters, digits, _ or -."
        )
    points = table.table("points")
    return replace(
        usual,
        parts=tuple(str(part).strip() for part in parts),
        points={task: points.number(task, 0) for task in points},
        title=table.text("title", ""),
    )


def _extensions(table: Fields, zone: ZoneInfo) -> dict[str, Extension]:
    return {key: _extension(table, key, zone) for key in _once_each(table)}


def _extension(table: Fields, key: str, zone: ZoneInfo) -> Extension:
    value = table.values[key]
    if isinstance(value, dict):
        raise table.mistake(key, 'is a table. An id with a dot needs quotes: [extensions."j.doe"].')
    if key == EVERY_LESSON or isinstance(value, int | float):
        return timedelta(days=table.number(key, 0, DAYS_IN_YEAR))
    return table.moment(key, zone)
