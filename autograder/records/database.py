"""Linlab's tables in gradebook.db, and transactions on them."""

import getpass
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

FORMAT = 2
SECONDS_TO_WAIT = 60
# Rows are only ever added, but for a student's name and the last two tables, which are derived.
TABLES = {
    "linlab_alias": "student TEXT, kind TEXT, value TEXT, lesson TEXT",
    "linlab_submission": "id INTEGER PRIMARY KEY, lesson TEXT, details TEXT",
    "linlab_member": "submission INTEGER, student TEXT, feedback_name TEXT",
    "linlab_note": "id INTEGER PRIMARY KEY, kind TEXT, student TEXT, lesson TEXT, "
    "submission INTEGER, value TEXT, author TEXT, time TEXT",
    "linlab_mark": "id INTEGER PRIMARY KEY, student TEXT, lesson TEXT, item TEXT, file TEXT, "
    "answer TEXT, points REAL, extra REAL, comment TEXT, marker TEXT, time TEXT, "
    "key TEXT, ticks TEXT, follows_rubric INTEGER, is_conflict INTEGER",
    "linlab_rubric": "id INTEGER PRIMARY KEY, lesson TEXT, item TEXT, lines TEXT, marker TEXT, "
    "time TEXT",
    "linlab_download": "lesson TEXT, digest TEXT, PRIMARY KEY (lesson, digest)",
    "linlab_student": "id TEXT PRIMARY KEY, name TEXT",
    "linlab_format": "version INTEGER",
    "linlab_result": "lesson TEXT, file TEXT, result TEXT, PRIMARY KEY (lesson, file)",
    "linlab_shown": "lesson TEXT, student TEXT, state TEXT, PRIMARY KEY (lesson, student)",
}


def has_table(database: sqlite3.Connection, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())


def create_tables(database: sqlite3.Connection) -> None:
    for name, columns in TABLES.items():
        database.execute(f"CREATE TABLE {name} ({columns})")
    database.execute("CREATE INDEX linlab_marks_by_lesson ON linlab_mark (lesson)")
    database.execute("INSERT INTO linlab_format VALUES (?)", [FORMAT])


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Store all of the block's changes or none. The formgrader cannot write meanwhile."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def current_user() -> str:
    with suppress(KeyError, OSError):  # In a container, the user may have no name.
        return getpass.getuser()
    return "staff"
