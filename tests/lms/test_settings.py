import re
from datetime import UTC, datetime, timedelta

import pytest

from autograder.course.policy import Timing, course_total, term_lateness
from autograder.course.settings import TEMPLATE, Settings, load_settings
from autograder.errors import LinlabError
from autograder.formats.ids import identify
from tests.lms.results import LESSON, result

ZONE = 'time_zone = "America/New_York"\n'
POLICY = f"""{ZONE}
[late]
grace_minutes = 15
percent_per_day = 10
max_percent = 30
[lessons.02]
due = "2026-03-02 17:00"
weight = 3
[extensions.moved]
{LESSON} = 2026-03-05
[extensions."Extra@example.edu"]
all = 2
"""
DUE = datetime(2026, 3, 2, 22, tzinfo=UTC)


def test_the_template_and_no_file_both_give_the_defaults(tmp_path):
    assert load_settings(TEMPLATE) == load_settings(tmp_path / "none.toml") == Settings()


def test_the_templates_examples_work_once_uncommented(settings_from):
    settings = settings_from(re.sub(r"(?m)^# (\[|\w+ = )", r"\1", TEMPLATE.read_text()))
    assert settings.limits == Settings().limits
    assert settings.due(identify("jdoe"), LESSON).day == 9


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-03-02", "03-02 23:59"),
        ("2026-03-02T17:00:00", "03-02 17:00"),
        ("2026-03-02T22:00:00Z", "03-02 17:00"),
        ('"2026/3/2"', "03-02 23:59"),
        ('"2 March 2026 5pm"', "03-02 17:00"),
        ('"Monday, March 2nd, 2026 at 5:00 PM EST"', "03-02 17:00"),
        ('"2 Mar 2026 17.30"', "03-02 17:30"),
        ('"2 March 2026 12 noon"', "03-02 12:00"),
        ('"2026-03-02 00:00"', "03-02 00:00"),
        ('"2026-03-02 23:00 UTC+1"', "03-02 17:00"),
        ('"25.03.2026"', "03-25 23:59"),
        ('"3/25/2026 9:00"', "03-25 09:00"),
    ],
)
def test_dates_are_read_as_people_type_them(settings_from, typed, meant):
    settings = settings_from(f"{ZONE}[lessons.2]\ndue = {typed}")
    assert f"{settings.lesson(LESSON).due.astimezone(settings.time_zone):%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('timezone = "UTC"', "`timezone = UTC`.*`time_zone`"),
        ('time_zone = "America/New_Yrok"', "New_Yrok.*America/New_York"),
        ('time_zone = "EST"', "EST.*place"),
        ("[limits]\nmemory = 1", "limits.memory.*`memory_mb`"),
        ("[limits]\nprocesses = 1.5", "limits.processes.*whole"),
        ("[limits]\nseconds = 0", "limits.seconds.*more than 0"),
        ('[late]\npercent_per_day = "10%"', "percent_per_day = 10%.*number"),
        ('[late]\npenalty_by = "canvas"', "penalty_by.*linlab, lms"),
        ("[late]\nslip_days = 1.5", "slip_days.*whole"),
        ("[late]\nmax_percent = 150", "0 to 100"),
        ("[lessons.02]\nweight = true", "weight.*number"),
        ("[lessons]\n02 = 2026-03-02", "lessons.02.*table"),
        ('[lessons.02]\ndue = "03/02/2026"', "lessons.02.due.*2 March or 3 February"),
        ('[lessons.02]\ndue = "March 2"', "year"),
        ('[lessons.02]\ndue = "March 2026"', "a day"),
        ('[lessons.02]\ndue = "2026-02-30"', "2026-02-30.*not a date"),
        ('[lessons.02]\ndue = "2026-13-02"', "not a date"),
        ('[lessons.02]\ndue = "2 March 2026 midnight"', "not a date"),
        ('[lessons.02]\ndue = "Friday 2 March 2026"', "Monday"),
        ('[lessons.02]\ndue = "2026-03-02 17:00 CST"', "CST"),
        ("[lessons.02]\ndue = 2026-03-02 5pm", "due = 2026-03-02 5pm.*quotes"),
        (f"[lessons.02]\n[lessons.{LESSON}]", "same lesson"),
        ("[extensions.j.doe]\n02 = 1", "needs quotes"),
    ],
)
def test_a_mistake_is_named(settings_from, text, message):
    with pytest.raises(LinlabError, match=message):
        settings_from(text)


def test_keys_that_match_no_lesson_or_student_are_named(settings_from):
    settings = settings_from(POLICY)
    settings.check_lessons([LESSON])
    assert settings.unknown_students([identify("Moved")]) == ["extra@example.edu"]
    with pytest.raises(LinlabError, match="lessons.02"):
        settings.check_lessons(["03_gradient_descent"])


@pytest.mark.parametrize(
    ("person", "minutes", "points", "said"),
    [
        (identify("a"), 0.9, 8, "^$"),
        (identify("a"), 15, 8, "grace period"),
        (identify("a"), 16, 7.2, "17:16 EST.*1 day late.*10%"),
        (identify("a"), 24 * 60 + 16, 6.4, "2 days late"),
        (identify("a"), 9 * 24 * 60, 5.6, "30%"),
        (identify("moved"), 3 * 24 * 60, 8, "^$"),
        (identify("7", email="extra@example.edu"), 49 * 60, 7.2, "due on 4 March"),
    ],
)
def test_lateness_goes_by_the_time(settings_from, person, minutes, points, said):
    timing = Timing(DUE + timedelta(minutes=minutes), marked_late=True)
    work = result(person, lateness=lateness(person, timing, settings_from(POLICY)))
    assert (work.earned, work.points) == (8, points)
    assert work.penalty == pytest.approx(8 - points)
    assert re.search(said, work.lateness.sentence)


def lateness(person, timing, settings):
    return term_lateness(person, {LESSON: timing}, settings)[LESSON]


def test_a_marker_counts_as_days_only_if_course_toml_says_so(settings_from):
    marked, settings = Timing(marked_late=True), settings_from(POLICY)
    assert lateness(identify("a"), marked, settings).percent is None
    settings = settings_from(POLICY.replace("[late]", "[late]\ndays_if_unknown = 2"))
    assert lateness(identify("a"), marked, settings).percent == 20
    assert lateness(identify("moved"), marked, settings).percent == 0


def test_an_extension_comes_off_reported_days_but_not_off_those_that_staff_set(settings_from):
    person, settings = identify("extra@example.edu"), settings_from(POLICY)
    assert lateness(person, Timing(days_reported=3), settings).days == 1
    assert lateness(person, Timing(days_reported=3, days_set=3), settings).days == 3


def test_the_night_the_clocks_go_back_adds_no_day(settings_from):
    settings = settings_from(POLICY.replace("2026-03-02", "2026-10-31"))
    timing = Timing(datetime(2026, 11, 1, 16, 50, tzinfo=settings.time_zone))
    assert lateness(identify("a"), timing, settings).days == 1


@pytest.mark.parametrize(
    ("dropped", "other", "total"),
    [(0, result("a", 4), 70), (0, None, 60), (0, result("a", None), None)]
    + [(1, None, 80), (1, result("a", 10), 100), (5, result("a", 4), 80)],
)
def test_the_total_is_weighted_drops_the_lowest_and_waits(settings_from, dropped, other, total):
    settings = settings_from(f"drop_lowest = {dropped}\n{POLICY}")
    assert course_total({LESSON: result("a"), "03_x": other}, settings) == total
