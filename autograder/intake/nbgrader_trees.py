"""nbgrader's `submitted/` tree and the inbound folder of its exchange."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from autograder.errors import LinlabError
from autograder.formats.archive import Entry
from autograder.formats.dates import try_moment
from autograder.formats.ids import identify
from autograder.formats.text import decode
from autograder.lms.base import Context, ParsedDownload, SubmittedFile, matching, order_of

TIMESTAMP = "timestamp.txt"
RECORDS = (TIMESTAMP, "submission_secret.txt")
MAX_TIMESTAMP_BYTES = 200
SUBMITTED = re.compile(r"(?P<student>[^/]+)/(?:(?P<assignment>[^/]+)/)?(?P<file>.*)")
# <student>+<assignment>+<time>, and by default +<twelve random characters>.
INBOUND = re.compile(
    r"(?P<student>[^/]+)\+(?P<assignment>[^/+]+)\+(?P<stamp>\d{4}-\d\d-\d\d[^/]*?)"
    r"(?:\+[\w-]{12})?/(?P<file>.*)"
)


def read_submitted(
    entries: Sequence[Entry], context: Context, certain: bool = False
) -> ParsedDownload:
    """Read nbgrader's `submitted` tree.

    `certain` says that the folder's name shows it to be one. Otherwise it counts as one only if it
    has nbgrader's timestamp files.
    """
    files = matching(SUBMITTED, [entry for entry in entries if not INBOUND.fullmatch(entry.rest)])
    times = {
        (found["student"], found["assignment"]): _recorded_time(entry, context.zone)
        for entry, found in files
        if found["file"] == TIMESTAMP and found["assignment"]
    }
    submitted = [
        _file(entry, found, times.get((found["student"], found["assignment"])))
        for entry, found in (files if times or certain else ())
        if found["assignment"] or found["file"].endswith(".ipynb")
    ]
    return ParsedDownload("nbgrader submitted folder", submitted)


def read_inbound(entries: Sequence[Entry], context: Context) -> ParsedDownload:
    files = matching(INBOUND, entries)
    times = {stamp: _time(stamp, context.zone) for stamp in {found["stamp"] for _, found in files}}
    submitted = [_file(entry, found, times[found["stamp"]]) for entry, found in files]
    return ParsedDownload("nbgrader exchange", submitted)


def _file(entry: Entry, found: re.Match[str], moment: datetime | None) -> SubmittedFile:
    name = "" if found["file"] in RECORDS else found["file"]
    person, assignment = identify(found["student"]), found["assignment"] or ""
    return SubmittedFile(person, entry, name, "", order_of(moment), moment, assignment=assignment)


def _recorded_time(entry: Entry, zone: ZoneInfo) -> datetime | None:
    try:
        return _time(decode(entry.read())[0], zone) if entry.size <= MAX_TIMESTAMP_BYTES else None
    except LinlabError:
        return None


def _time(stamp: str, zone: ZoneInfo) -> datetime | None:
    # nbgrader takes a time with no zone as UTC. An abbreviation can only be the course's.
    return try_moment(stamp, UTC) or try_moment(stamp, zone)
