"""Blackboard. Its download has a receipt and some files for each attempt."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.errors import LinlabError
from autograder.formats.archive import Entry
from autograder.formats.ids import identify
from autograder.formats.sheet import Row
from autograder.formats.text import decode, listed
from autograder.lms.base import (
    Context,
    Lms,
    ParsedDownload,
    SubmittedFile,
    local_times,
    matching,
    order_of,
)
from autograder.people import CAMPUS_ID, Person

# Assignments and usernames may hold underscores, and "attempt" may be translated.
NAME = re.compile(
    r"(?P<owner>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
RECEIPT_NAME = re.compile(r"[^:\n]*:\s*(?P<name>.*?)\s*\((?P<username>[^()\n]+)\)\s*$", re.M)
RECEIPT_ZONE = re.compile(r"^Date Submitted:.* (?![AP]M)([A-Z]{3,5})\s*$", re.M)
MAX_RECEIPT_BYTES = 2**20


class Blackboard(Lms):
    name, title = "blackboard", "Blackboard"
    sheet_description = "Username and a title that ends in |id (Blackboard)"
    main_id_columns = ("username",)
    column_heading = (
        r"(?P<title>.*?)\s*(\[[^][:]*:\s*(?P<points>[^][]*?)(\s*score)?\])?\s*\|\s*(?P<id>\d+)"
    )

    def read_download(self, entries: Sequence[Entry], context: Context) -> ParsedDownload:
        named = matching(NAME, entries)
        receipts = {
            found["owner"]: (_text(entry), found["stamp"])
            for entry, found in named
            if not found["file"]
        }
        people = _people({found["owner"] for _, found in named}, receipts)
        files = []
        for entry, found in named:
            moment, name = _time(found["stamp"], context.zone), found["file"] or ""
            # A receipt with no files is no later version of the work.
            order = order_of(moment) if name else 0
            person = people[found["owner"]]
            files.append(SubmittedFile(person, entry, name, "", order, moment, typed=not name))
        remarks = _zone_remarks(receipts, context.zone)
        return ParsedDownload("Blackboard download", files, remarks, lms=self)

    def wrote_sheet(self, header: Row) -> bool:
        numbered = any(re.search(r"\|\s*\d+\s*$", cell) for cell in header.cells)
        return header.has("username") and numbered


def _text(receipt: Entry) -> str:
    try:
        return decode(receipt.read())[0] if receipt.size <= MAX_RECEIPT_BYTES else ""
    except LinlabError:
        return ""


def _time(stamp: str, zone: ZoneInfo) -> datetime | None:
    # dateutil would take the seconds for a zone offset.
    try:
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S").replace(tzinfo=zone)
    except ValueError:
        return None


def _people(owners: set[str], receipts: dict[str, tuple[str, str]]) -> dict[str, Person]:
    """The person in each `<assignment>_<username>`, by their receipt or by what all share."""
    people = {}
    for owner, (text, _) in receipts.items():
        found = RECEIPT_NAME.match(text)
        if found and owner.endswith(f"_{found['username']}"):
            people[owner] = identify(found["username"], found["name"], kind=CAMPUS_ID)
    titles = {owner.removesuffix(person.aliases[0].value) for owner, person in people.items()}
    shared = os.path.commonprefix(list(owners))
    titles = titles or {shared[: shared.rfind("_") + 1]}
    for owner in owners - people.keys():
        title = max((title for title in titles if owner.startswith(title)), key=len, default="")
        username = owner.removeprefix(title) if title else owner.partition("_")[2]
        people[owner] = identify(username, kind=CAMPUS_ID)
    return people


def _zone_remarks(receipts: dict[str, tuple[str, str]], zone: ZoneInfo) -> list[str]:
    others = {
        found[1]
        for text, stamp in receipts.values()
        if (found := RECEIPT_ZONE.search(text)) and (moment := _time(stamp, zone))
        if found[1] != moment.tzname()
    }
    if not others:
        return []
    advice = f"The receipts say {listed(sorted(others))}: check `time_zone`."
    return [f"{local_times('Blackboard', zone)} {advice}"]
