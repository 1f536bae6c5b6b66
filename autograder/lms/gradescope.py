"""Gradescope. Its export has a folder per submission, and one file that says whose each is."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from typing import Any

from autograder.errors import LinlabError
from autograder.formats.archive import Entry
from autograder.formats.dates import try_moment
from autograder.formats.ids import identify
from autograder.lms.base import Context, Lms, ParsedDownload, SubmittedFile, order_of
from autograder.people import CAMPUS_ID, Person
from autograder.runner import MEGABYTE

METADATA = "submission_metadata.yml"
MAX_METADATA_MB = 1_000  # It also holds the test output of every attempt.

Records = dict[str, dict[str, Any]]


class Gradescope(Lms):
    name, title = "gradescope", "Gradescope"

    def read_download(self, entries: Sequence[Entry], context: Context) -> ParsedDownload:
        metadata = [entry for entry in entries if entry.path == METADATA]
        records = _records(metadata[0]) if metadata else {}
        files: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries if records else ():
            files[entry.top].append(entry)
        shared = _shared_sids(records)
        submitted = []
        for folder, record in records.items():
            moment = try_moment(str(record.get(":created_at", "")), UTC)
            for submitter in record[":submitters"]:
                person = _person(submitter, folder, shared)
                for entry in files[folder] or [Entry(f"{folder}/")]:
                    name = entry.rest if "/" in entry.path else entry.path
                    submitted.append(
                        SubmittedFile(person, entry, name, "", order_of(moment), moment)
                    )
        return ParsedDownload("Gradescope export", submitted, known=metadata, lms=self)


def _records(metadata: Entry) -> Records:
    import yaml

    if metadata.size > MAX_METADATA_MB * MEGABYTE:
        raise LinlabError(f"{METADATA} is larger than the limit of {MAX_METADATA_MB:,} MB.")
    try:
        # The base loader builds nothing but text, so an id such as 0123 keeps its zero.
        records = yaml.load(metadata.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError:
        records = None
    if not isinstance(records, dict) or not all(map(_is_record, records.values())):
        raise LinlabError(
            f"Gradescope's {METADATA} is damaged: it should list the `:submitters` of each "
            "submission. Export the submissions again."
        )
    return records


def _is_record(record: object) -> bool:
    submitters = record.get(":submitters") if isinstance(record, dict) else None
    return isinstance(submitters, list) and all(isinstance(one, dict) for one in submitters)


def _field(submitter: dict[str, Any], key: str) -> str:
    text = str(submitter.get(key, "")).strip()
    return "" if text in ("~", "null") else text


def _shared_sids(records: Records) -> set[str]:
    """Students may type their own sid, so several can have "0" or "none"."""
    emails = defaultdict(set)
    for record in records.values():
        for submitter in record[":submitters"]:
            emails[_field(submitter, ":sid")].add(_field(submitter, ":email"))
    return {sid for sid, own in emails.items() if len(own) > 1}


def _person(submitter: dict[str, Any], folder: str, shared: set[str]) -> Person:
    sid, name, email = (_field(submitter, key) for key in (":sid", ":name", ":email"))
    id = ("" if sid in shared else sid) or email or f"{folder} {name}".strip()
    return identify(id, name, email, CAMPUS_ID)
