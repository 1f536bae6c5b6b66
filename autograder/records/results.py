"""What the grader found in each file, under the tests as they were when it last looked."""

import json
import sqlite3
from dataclasses import asdict, dataclass
from typing import Any

from autograder.outcome import Loss, Mark, Status


@dataclass(frozen=True)
class StoredResult:
    # Of the tests and the engine. Empty if a fault of the grader calls for another try.
    spec_digest: str
    marks: tuple[Mark, ...]
    repairs: tuple[str, ...]
    # By exercise or question, a digest of the answer. Blank ones are left out.
    answers: dict[str, str]
    # Faults of the grader, in spite of which an earlier mark stands.
    faults: tuple[str, ...] = ()


class Results(dict[str, StoredResult]):
    """One lesson's results, by the key of the file."""

    def __init__(self, database: sqlite3.Connection, lesson: str) -> None:
        self.database, self.lesson = database, lesson
        rows = database.execute("SELECT file, result FROM linlab_result WHERE lesson = ?", [lesson])
        super().__init__((file, result_from(json.loads(text))) for file, text in rows)

    def store(self, file: str, result: StoredResult) -> None:
        row = [self.lesson, file, json.dumps(asdict(result))]
        self.database.execute("INSERT OR REPLACE INTO linlab_result VALUES (?, ?, ?)", row)
        self[file] = result

    def answer(self, file: str, item: str) -> str:
        """Return what identifies an answer. A blank one is known only by its file."""
        return (self[file].answers.get(item) if file in self else "") or file


def result_from(fields: dict[str, Any]) -> StoredResult:
    marks = tuple(map(_mark, fields["marks"]))
    repairs, faults = tuple(fields["repairs"]), tuple(fields["faults"])
    return StoredResult(fields["spec_digest"], marks, repairs, fields["answers"], faults)


def _mark(fields: dict[str, Any]) -> Mark:
    losses = tuple(Loss(**loss) for loss in fields["losses"])
    return Mark(**{**fields, "status": Status(fields["status"]), "losses": losses, "rubric": ()})
