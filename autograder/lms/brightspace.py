"""Brightspace. Its file names have a time, and usually a number that its grade file lacks."""

import re
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.formats.archive import Entry
from autograder.formats.dates import try_moment
from autograder.formats.ids import identify
from autograder.formats.sheet import Row
from autograder.lms.base import (
    Context,
    Lms,
    ParsedDownload,
    SubmittedFile,
    local_times,
    matching,
    order_of,
)
from autograder.people import CAMPUS_ID, alias

WHEN = r"(?P<day>[^/_-]*\d{4}),?\s(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<half>\s?[AaPp][Mm])?"
# Some institutions put their own id before the name, with a dash after it or without.
CAMPUS = r"(?:(?P<campus>[^\s/]*\d[^\s/]*|[a-z][a-z._]*(?= - )) (?:- )?)?"
USUAL_NAME = re.compile(
    rf"(?P<id>\d+)-\d+ - {CAMPUS}(?P<name>[^/]+?) ?- {WHEN}(?:/| - )(?P<file>.*)"
)
CAMPUS_NAME = re.compile(rf"(?P<id>)(?P<campus>[^/_]+)_(?P<name>[^/_]+)_{WHEN}[/_](?P<file>.*)")


class Brightspace(Lms):
    name, title = "brightspace", "Brightspace"
    sheet_description = "Username or OrgDefinedId, and End-of-Line Indicator (Brightspace)"
    main_id_columns = ("username", "orgdefinedid")
    column_heading = r"(?P<title>.*?) Points Grade\s*(<.*?MaxPoints:\s*(?P<points>[\d.,]+).*>)?"
    matches_by_name = True
    advice_if_nobody_matches = (
        "Export it with first and last names, since the download has no usernames"
    )

    def read_download(self, entries: Sequence[Entry], context: Context) -> ParsedDownload:
        files = []
        for entry, found in matching(USUAL_NAME, entries) or matching(CAMPUS_NAME, entries):
            kind = self.name if found["id"] else CAMPUS_ID
            person = identify(found["id"] or found["campus"], found["name"], kind=kind)
            if found["campus"]:
                person = person.known_as(alias(CAMPUS_ID, found["campus"]))
            moment = _time(found, context.zone)
            feedback = entry.path[: found.start("file")] + "feedback.html"
            files.append(
                SubmittedFile(person, entry, found["file"], feedback, order_of(moment), moment)
            )
        index = [entry for entry in entries if entry.path == "index.html"]
        remarks = [local_times(self.title, context.zone)]
        return ParsedDownload("Brightspace download", files, remarks, index, self)

    def wrote_sheet(self, header: Row) -> bool:
        return header.has(*self.main_id_columns) and header.has("endoflineindicator")

    def bare_id(self, cell: str) -> str:
        return cell.removeprefix("#")


def _time(found: re.Match[str], zone: ZoneInfo) -> datetime | None:
    clock = f"{found['hour']}:{found['minute']} {(found['half'] or '').strip()}"
    return try_moment(f"{found['day']} {clock}", zone)
