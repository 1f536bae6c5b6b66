"""Late penalties and the course total, worked out afresh from course.toml each time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from autograder.course.settings import Settings
from autograder.formats.dates import spelled, whole_minute
from autograder.formats.text import counted
from autograder.outcome import Lateness, LessonResult
from autograder.people import Person

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Timing:
    """All that is known about when a submission came."""

    submitted_at: datetime | None = None
    marked_late: bool = False
    # An extension that was granted in the LMS.
    extended_to: datetime | None = None
    # Days late as staff set them, which is final; as a sheet gave them, before any extension; and
    # as an earlier Linlab has charged them for a late marker.
    days_set: int | None = None
    days_reported: int | None = None
    days_charged_before: int | None = None


def term_lateness(
    person: Person, timings: Mapping[str, Timing], settings: Settings
) -> dict[str, Lateness]:
    """Return one student's lateness by lesson. Slip days go to the earliest due dates."""
    never = datetime.max.replace(tzinfo=UTC)
    slip_days: int | None = settings.slip_days
    found = {}
    for lesson in sorted(timings, key=lambda name: (settings.lesson(name).due or never, name)):
        timing = timings[lesson]
        days, sentence = _days_late(person, lesson, timing, settings)
        if days == 0 or settings.penalty_by == "lms":
            found[lesson] = Lateness(days, 0, sentence)
        elif days is None or slip_days is None:
            found[lesson] = Lateness(days, None if settings.percent_per_day else 0, sentence)
            slip_days = None if slip_days else slip_days
        else:
            spent = min(days, slip_days)
            slip_days -= spent
            percent = min((days - spent) * settings.percent_per_day, settings.max_percent)
            sentence += (
                f" You used {counted(spent, 'slip day')}, and have {slip_days} left." * bool(spent)
            )
            sentence += f" That costs {percent:g}% of the points earned." * bool(percent)
            is_ours_alone = bool(settings.penalty_by or timing.days_charged_before or not percent)
            found[lesson] = Lateness(days, percent, sentence, is_ours_alone)
    return found


def course_total(results: Mapping[str, LessonResult | None], settings: Settings) -> float | None:
    """Return one student's weighted percentage, or None while a score is pending.

    `results` has every graded lesson. One with None was not handed in, and counts as zero.
    """
    parts = []
    for lesson, result in results.items():
        points, weight = result.points if result else 0, settings.lesson(lesson).weight
        if weight and points is None:
            return None
        if weight and points is not None:
            parts.append(
                (points / result.max_points if result and result.max_points else 0, weight)
            )
    # Of equal scores, the one that weighs most goes first. One score always stays.
    parts.sort(key=lambda part: (part[0], -part[1]))
    kept = parts[min(settings.drop_lowest, max(len(parts) - 1, 0)) :]
    weights = sum(weight for _, weight in kept)
    return round(100 * sum(share * weight for share, weight in kept) / weights, 2) if kept else None


def _days_late(
    person: Person, lesson: str, timing: Timing, settings: Settings
) -> tuple[int | None, str]:
    if (days := timing.days_set) is not None:
        return days, f"Staff counted this as {counted(days, 'day')} late." if days else ""
    usual = settings.lesson(lesson).due
    due = max(filter(None, [settings.due(person, lesson), timing.extended_to]), default=None)
    extension = settings.extension(person, lesson) or timing.extended_to
    if timing.days_reported is None and timing.submitted_at and due:
        return _by_time(timing.submitted_at, due, settings)
    if timing.days_reported == 0 or not (timing.days_reported or timing.marked_late):
        return 0, ""
    granted = due - usual if due and usual else extension or timedelta(0)
    if timing.days_reported and isinstance(granted, timedelta):
        days = max(math.ceil(timing.days_reported - granted / DAY), 0)
        return days, f"This counts as {counted(days, 'day')} late." if days else ""
    if extension:
        return 0, "This was marked late, but you have an extension, so there is no penalty."
    days = (
        settings.days_if_unknown
        if timing.days_charged_before is None
        else timing.days_charged_before
    )
    if days is None:
        return None, "This was marked late."
    return (
        days,
        f"This was marked late. With no time to go by, it counts as {counted(days, 'day')} late.",
    )


def _by_time(submitted: datetime, due: datetime, settings: Settings) -> tuple[int, str]:
    submitted, due = whole_minute(submitted), whole_minute(due)
    if submitted <= due:
        return 0, ""
    came, wanted = (moment.astimezone(settings.time_zone) for moment in (submitted, due))
    facts = f"This was due on {spelled(wanted)} and handed in on {spelled(came)}"
    if submitted <= due + settings.grace:
        return 0, f"{facts}, within the grace period."
    # Local times subtract by the wall clock, so the night the clocks change adds no day.
    days = max(1, math.ceil((came - wanted - settings.grace) / DAY))
    return days, f"{facts}, which counts as {counted(days, 'day')} late."
