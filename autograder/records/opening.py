"""Opens a course's records, in whichever format they were stored."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.records.database import (
    FORMAT,
    SECONDS_TO_WAIT,
    create_tables,
    has_table,
    transaction,
)
from autograder.records.migration import migrate
from autograder.records.term import Term


def connect(course: Course) -> sqlite3.Connection:
    # Before the first release there is no gradebook, and only nbgrader can make one.
    path = course.database if course.database.exists() else ":memory:"
    return sqlite3.connect(path, SECONDS_TO_WAIT, isolation_level=None)


@contextmanager
def open_term(course: Course) -> Iterator[Term]:
    """No other Linlab command can use the course meanwhile."""
    with course.locked(), closing(connect(course)) as database:
        if has_table(database, "linlab_format"):
            if database.execute("SELECT version FROM linlab_format").fetchone()[0] > FORMAT:
                raise LinlabError(
                    "This gradebook was written by a newer Linlab. Update Linlab to use it."
                )
        elif has_table(database, "linlab_record"):
            migrate(course, database)
        else:
            with transaction(database):
                create_tables(database)
        yield Term(course, database)
