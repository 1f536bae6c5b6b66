"""Dates as people type them. One that could mean two things is refused."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

END_OF_DAY = time(23, 59, 59)
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# A field that the text leaves out shows as a difference between parses from these two defaults.
DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 17, 1))
RESPELLINGS = (
    (r"\bnoon\b", "12:00"),
    (r"\b12(:00)? 12:00", "12:00"),
    # dateutil reads UTC+2 the POSIX way, as two hours behind.
    (r"\b(UTC|GMT) ?(?=[+-]\d)", ""),
    (r"(?<=\s)(\d\d?)\.(\d\d)(?![\d.])", r"\1:\2"),
)


def to_moment(value: object, zone: tzinfo) -> datetime:
    """`value` with a time zone; a bare date is the end of that day. ValueError says why not."""
    if isinstance(value, str):
        value = _parse(value.strip(), zone)
    if isinstance(value, datetime):
        return value if value.tzinfo else value.replace(tzinfo=zone)
    if isinstance(value, date):
        return datetime.combine(value, END_OF_DAY, zone)
    raise ValueError("is not a date")


def try_moment(text: str, zone: tzinfo) -> datetime | None:
    """The time that an LMS wrote, or None if it is in another language or unclear."""
    try:
        return to_moment(text, zone)
    except ValueError:
        return None


def _parse(text: str, zone: tzinfo) -> date:
    for pattern, replacement in RESPELLINGS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    year_first = bool(re.match(r"(\D*\s)?\d{4}", text))
    first = _read(text, DEFAULTS[0], dayfirst=False)
    second = _read(text, DEFAULTS[1], dayfirst=not year_first)
    if str(first.year) not in text or first.year != second.year:
        raise ValueError("needs a year of four digits")
    if first.date() != second.date():
        swapped = (first.day, first.month) == (second.month, second.day)
        both = f"could be {first.day} {first:%B} or {second.day} {second:%B}"
        raise ValueError(both if swapped else "needs a day and a month")
    _check_weekday(text, first)
    return _zoned(first, zone) if first.hour == second.hour else first.date()


def _read(text: str, default: datetime, dayfirst: bool) -> datetime:
    from dateutil import parser

    try:
        return parser.parse(text, default=default, dayfirst=dayfirst, tzinfos=_written_zone)
    except (ValueError, OverflowError) as error:
        raise ValueError("is not a date") from error


def _written_zone(name: str | None, offset: int | None) -> tzinfo | None:
    """Keep an abbreviation as a mere name, since CST or IST means several zones."""
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return timezone(timedelta(0), f"?{name}") if name else None


def _zoned(moment: datetime, zone: tzinfo) -> datetime:
    name = moment.tzname() or ""
    if not name.startswith("?"):
        return moment
    for fold in (0, 1):
        local = moment.replace(tzinfo=zone, fold=fold)
        if local.tzname() == name[1:]:
            return local
    raise ValueError(f"is in {name[1:]}, which is not the course's time zone ({zone}) on that day")


def _check_weekday(text: str, moment: datetime) -> None:
    named = re.search(rf"\b({'|'.join(WEEKDAYS)})", text.lower())
    if named and named[1] != WEEKDAYS[moment.weekday()]:
        raise ValueError(f"names the wrong weekday: that day is a {moment:%A}")


def whole_minute(moment: datetime) -> datetime:
    """`moment` in UTC, without seconds: some LMSs give none, and 23:59:30 meets 23:59."""
    return moment.astimezone(UTC).replace(second=0, microsecond=0)


def spelled(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y at %H:%M %Z}"
