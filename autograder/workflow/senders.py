"""Whose work each hand-in of a download is: one student's, or a group's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.course.matching import BY_NAME, Match, one_each
from autograder.formats.ids import label
from autograder.formats.text import listed, squash
from autograder.lms.base import Lms
from autograder.lms.members import Member
from autograder.people import Person
from autograder.records.history import History
from autograder.records.submissions import Submission
from autograder.records.term import Term


@dataclass(frozen=True)
class Sender:
    """The name and id under which files came."""

    term: Term
    lms: Lms
    person: Person
    # The sender's own row of the roster, or those of the group's members.
    row: Member | None = None
    team: Sequence[Member] = ()

    def group(self, lesson: str) -> str:
        """Return the group's name, if the roster has it or it has handed in this lesson before."""
        name = _group_name(self.person)
        return name if self.team or self.term.submissions.of_group(lesson, name) else ""

    def history(self, lesson: str) -> History:
        """Return what this sender has handed in before. It stores nothing."""
        if group := self.group(lesson):
            return History(self.person, lesson, self.term.submissions.of_group(lesson, group), [])
        return self.own_history(lesson)

    def own_history(self, lesson: str) -> History:
        """As `history`, but taking the sender for one student, even if it is a group."""
        person = self.lms.for_lessons(self.person, [lesson])
        row = self._lasting(self.row.person) if self.row else person
        found = self.term.students.find(person.known_as(*row.aliases))
        return self.term.history(found[0].id, lesson) if found else History(person, lesson, [], [])

    def enroll(self, lesson: str, feedback_name: str) -> dict[str, str]:
        """Return the ids of those whose work it is, each with the name of their feedback.

        A group keeps the members that it had when it first handed in the lesson.
        """
        students, person = self.term.students, self.lms.for_lessons(self.person, [lesson])
        if not (group := self.group(lesson)):
            row = self._lasting(self.row.person) if self.row else None
            return {students.enroll(person, row).id: feedback_name}
        if earlier := self.term.submissions.of_group(lesson, group):
            return self._as_before(earlier[0], feedback_name)
        return {
            students.enroll(each, each).id: self.lms.feedback_name_for_member(
                feedback_name, person, each
            )
            for each in (self.lms.for_lessons(member.person, [lesson]) for member in self.team)
        }

    def _as_before(self, first: Submission, feedback_name: str) -> dict[str, str]:
        students = self.term.students
        people = {
            id: students.people[students.main_id(id)].in_lesson(first.lesson)
            for id in first.members
        }
        return {
            id: self.lms.feedback_name_for_member(feedback_name, self.person, person)
            for id, person in people.items()
        }

    def _lasting(self, row: Person) -> Person:
        """The roster may be another assignment's worksheet, whose numbers mean nothing here."""
        roster = self.term.course.roster
        return roster.lms.for_lessons(row, []) if roster else row


def senders_of(
    term: Term, lms: Lms, people: Sequence[Person]
) -> tuple[dict[Person, Sender], list[str]]:
    """Return each person's sender, and remarks on those whom the roster does not settle."""
    if not (roster := term.course.roster):
        return {person: Sender(term, lms, person) for person in people}, []
    teams = {person: team for person in people if (team := roster.groups.get(_group_name(person)))}
    matches = one_each(roster.match(person for person in people if person not in teams))
    senders = {person: Sender(term, lms, person, found.member) for person, found in matches.items()}
    senders |= {person: Sender(term, lms, person, team=team) for person, team in teams.items()}
    strangers = {x: found for x, found in matches.items() if not term.students.find(x)}
    return senders, list(_remarks(strangers, roster.lms))


def _group_name(person: Person) -> str:
    return squash(person.name or person.id)


def _remarks(matches: dict[Person, Match], lms: Lms) -> Iterator[str]:
    yield from (f"In doubt: {found.doubt}" for found in matches.values() if found.doubt)
    if any(found.by_name for found in matches.values()):
        yield BY_NAME.format(lms=lms.title)
    if unknown := [label(person) for person, found in matches.items() if found == Match()]:
        yield f"Not on the roster, but graded all the same: {listed(unknown)}."
