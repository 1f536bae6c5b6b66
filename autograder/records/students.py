"""The students on record. Each has one id, under which all their other ids are kept as aliases."""

import itertools
import sqlite3
from dataclasses import replace

from autograder.course.matching import Directory, conflict
from autograder.errors import LinlabError
from autograder.formats.ids import label
from autograder.formats.text import listed
from autograder.people import ANY_ID, Alias, Person
from autograder.records.notes import Kind, Notes


class Students:
    """Joining two ids moves no row, so it can be undone: the one is only read as the other."""

    def __init__(self, database: sqlite3.Connection, notes: Notes) -> None:
        self.database, self.notes = database, notes
        rows = database.execute("SELECT id, name FROM linlab_student ORDER BY rowid")
        self._stored = {id: Person(id, name) for id, name in rows}
        for id, *alias in database.execute("SELECT * FROM linlab_alias ORDER BY rowid"):
            self._stored[id] = self._stored[id].known_as(Alias(*alias))
        self._seniority = {id: place for place, id in enumerate(self._stored)}
        self._taken = {id.casefold() for id in self._stored}
        self._joined_to: dict[str, str] = {}
        self._kept_apart: set[frozenset[str]] = set()
        for note in notes.all:
            if note.kind == Kind.JOIN:
                self._joined_to[note.value] = note.student
            elif note.kind == Kind.SEPARATE:
                self._joined_to.pop(note.value, None)
                self._kept_apart.add(frozenset([note.student, note.value]))
        # By main id: the student with all aliases, and the ids that they have been stored under.
        self.people: dict[str, Person] = {}
        self._ids: dict[str, list[str]] = {}
        self._directory = Directory(exact=True)
        for id in self._stored:
            self._ids.setdefault(self.main_id(id), []).append(id)
        for id in self._ids:
            self._refresh(id)
        # Sentences for staff on the ids that this run has joined.
        self.remarks: list[str] = []

    def main_id(self, id: str) -> str:
        while id in self._joined_to:
            id = self._joined_to[id]
        return id

    def ids_of(self, id: str) -> list[str]:
        """Return the student's own id, and those that were joined to it."""
        return self._ids[id]

    def find(self, person: Person) -> list[Person]:
        """Return the students on record who surely are `person`, the earliest id first."""
        found = [self.main_id(each.id) for each in self._directory.find(person)[0]]
        if person.id in self._stored and person.aliases[0].kind == ANY_ID and not person.name:
            found.append(self.main_id(person.id))  # Staff have used the id that we gave out.
        people = (self.people[id] for id in sorted(set(found), key=self._seniority.__getitem__))
        return [each for each in people if not conflict(person, each)]

    def named(self, text: str) -> Person | None:
        """Return the student whom staff mean by an id, username or email."""
        if text in self._stored:
            return self.people[self.main_id(text)]
        found = [each for each in self.people.values() if text.casefold() in each.keys]
        if len(found) > 1:
            raise LinlabError(
                f"`{text}` could be {listed(map(label, found))}. Give one of those ids."
            )
        return found[0] if found else None

    def enroll(self, person: Person, row: Person | None = None) -> Person:
        """Return the student that `person` is, who is added if new. `row` is their roster entry."""
        if row:
            person = replace(person, name=row.name or person.name).known_as(*row.aliases)
        first, *others = self.find(person) or [self.add(person)]
        for other in others:
            if not conflict(first, other) and {first.id, other.id} not in self._kept_apart:
                self.join(first.id, other.id, author="a file that has both ids")
                self.remarks.append(
                    f"{label(other)} is the same student as {first.id}, and goes by that id."
                )
        self.describe(first.id, person, rename=row is not None)
        return self.people[first.id]

    def add(self, person: Person) -> Person:
        """Add a student with no aliases yet. An id that is taken gets a number after it."""
        ids = itertools.chain([person.id], (f"{person.id}-{n}" for n in itertools.count(2)))
        id = next(each for each in ids if each.casefold() not in self._taken)
        self.database.execute("INSERT INTO linlab_student VALUES (?, '')", [id])
        self._stored[id], self._ids[id] = Person(id), [id]
        self._seniority[id] = len(self._seniority)
        self._taken.add(id.casefold())
        return self._refresh(id)

    def describe(self, id: str, person: Person, rename: bool = False) -> None:
        """Store the aliases of `person` that are new, and their name if there is none yet."""
        stored, known = self._stored[id], self.people[id]
        new = [each for each in person.aliases if each not in known.aliases]
        name = person.name if person.name and (rename or not known.name) else stored.name
        if new or name != stored.name:
            rows = [(id, *each) for each in new]
            self.database.executemany("INSERT INTO linlab_alias VALUES (?, ?, ?, ?)", rows)
            self.database.execute("UPDATE linlab_student SET name = ? WHERE id = ?", [name, id])
            self._stored[id] = replace(stored, name=name).known_as(*new)
            self._refresh(id)

    def join(self, id: str, other: str, author: str = "") -> None:
        self.notes.add(Kind.JOIN, id, value=other, author=author)
        self._joined_to[other] = id
        self._ids[id] += self._ids.pop(other)
        del self.people[other]
        self._refresh(id)

    def _refresh(self, id: str) -> Person:
        parts = [self._stored[id], *(self._stored[each] for each in self._ids[id] if each != id)]
        name = next(filter(None, (part.name for part in parts)), "")
        aliases = (alias for part in parts for alias in part.aliases)
        self.people[id] = Person(id, name).known_as(*aliases)
        self._directory.put(self.people[id])
        return self.people[id]
