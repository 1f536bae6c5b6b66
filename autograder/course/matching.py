"""Telling whether two lists of ids are one person's. A doubt is reported, never settled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from autograder.formats.ids import label
from autograder.formats.text import listed, squash, words
from autograder.lms import lms_named
from autograder.lms.base import Lms
from autograder.lms.members import Member
from autograder.people import ANY_ID, EMAIL, Alias, Person

BY_NAME = (
    "{lms}'s download and this file share no id, so students were matched by full "
    "name where nobody "
    "else has the same one."
)
JOIN_ADVICE = "If they are one student, join them: `linlab student ID --join OTHER_ID`."


class Directory:
    """Finds people by their aliases. Unless it is `exact`, zeros before a number do not count."""

    def __init__(self, people: Iterable[Person] = (), exact: bool = False) -> None:
        self._key = str.casefold if exact else _loose
        self._by_value: dict[str, dict[str, Person]] = defaultdict(dict)
        for person in people:
            self.put(person)

    def put(self, person: Person) -> None:
        for each in person.aliases:
            self._by_value[self._key(each.value)][person.id] = person

    def find(self, person: Person) -> tuple[list[Person], list[Person]]:
        """Return those who surely are `person`, and those who only have the same number."""
        found = (self._by_value.get(self._key(each.value), {}) for each in person.aliases)
        sure: list[Person] = []
        doubtful: list[Person] = []
        for other in {id: other for people in found for id, other in people.items()}.values():
            if shared := list(_shared(person, other)):
                (sure if _is_same_person(person, other, shared) else doubtful).append(other)
        # Spreadsheets drop the zeros before a number, but `007` and `7` may both exist.
        values = {each.value for each in person.aliases}
        exact = {x for x in [*sure, *doubtful] if values & {each.value for each in x.aliases}}
        if exact.intersection(sure):
            return [x for x in sure if x in exact], [x for x in doubtful if x in exact]
        return sure, doubtful


def conflict(one: Person, other: Person) -> bool:
    """Return whether an LMS has given them different numbers for the same thing."""
    ours, theirs = _lms_numbers(one), _lms_numbers(other)
    return any(ours[key].isdisjoint(theirs[key]) for key in ours.keys() & theirs.keys())


@dataclass(frozen=True)
class Match:
    """A person's row in a sheet, or why that is in doubt. With neither, the sheet lacks them."""

    member: Member | None = None
    doubt: str = ""
    candidates: Sequence[Member] = ()
    by_name: bool = False


def match(people: Iterable[Person], members: Sequence[Member], lms: Lms) -> dict[Person, Match]:
    """Return each person's row in a sheet of that LMS. Several may have the same row."""
    rows = {member.person.id: member for member in members}
    directory = Directory(member.person for member in members)
    matches = {}
    for person in people:
        sure, doubtful = ([rows[x.id] for x in found] for found in directory.find(person))
        # The LMS's own number outweighs an email that was typed wrongly.
        if own := [each for each in sure if _shares_lms_number(person, each.person)]:
            sure, doubtful = own, []
        if len(sure) == 1 and not doubtful:
            matches[person] = Match(sure[0])
        elif sure or doubtful:
            relation = "has the id or email of" if sure else "has the id but not the name of"
            matches[person] = _doubt(person, [*sure, *doubtful], relation, lms.advice_on_doubt)
        else:
            matches[person] = Match()
    return matches | dict(_by_name(matches, members, lms))


def one_each(matches: dict[Person, Match]) -> dict[Person, Match]:
    """Return the matches, with a doubt wherever several people have the same row."""
    claims = Counter(found.member.row.line for found in matches.values() if found.member)
    return {
        person: _doubt(person, [found.member], "is one of several who could be", JOIN_ADVICE)
        if found.member and claims[found.member.row.line] > 1
        else found
        for person, found in matches.items()
    }


def lines_claimed(matches: Iterable[Match]) -> set[int]:
    """Return the lines of the sheet that are somebody's, or may be."""
    return {
        member.row.line
        for found in matches
        for member in ([found.member] if found.member else found.candidates)
    }


def _shared(one: Person, other: Person) -> Iterator[tuple[Alias, Alias]]:
    for ours in one.aliases:
        for theirs in other.aliases:
            same_kind = ours.kind == theirs.kind or ANY_ID in (ours.kind, theirs.kind)
            if same_kind and _loose(ours.value) == _loose(theirs.value):
                yield ours, theirs


def _is_same_person(one: Person, other: Person, shared: list[tuple[Alias, Alias]]) -> bool:
    """Whether two people who share an id are one.

    An id of unknown kind may equal another system's id by chance. It counts only if their names and
    emails do not differ.
    """
    if any(_is_proof(*pair) for pair in shared):
        return True
    emails = [{x.value for x in each.aliases if x.kind == EMAIL} for each in (one, other)]
    return not _names_differ(one.name, other.name) and not (
        all(emails) and emails[0].isdisjoint(emails[1])
    )


def _is_proof(ours: Alias, theirs: Alias) -> bool:
    from_one_system = ours.kind == theirs.kind != ANY_ID
    return not ours.value.isdecimal() or (
        from_one_system and not lms_named(ours.kind).numbers_per_assignment
    )


def _shares_lms_number(one: Person, other: Person) -> bool:
    return any(
        ours.is_lms_number and ours.kind == theirs.kind for ours, theirs in _shared(one, other)
    )


def _lms_numbers(person: Person) -> dict[tuple[str, str], set[str]]:
    numbers = defaultdict(set)
    for each in person.aliases:
        if each.is_lms_number:
            numbers[each.kind, each.lesson].add(_loose(each.value))
    return numbers


def _loose(value: str) -> str:
    return value.lstrip("0") if value.isdecimal() else value.casefold()


def _rotations(name: str) -> set[str]:
    """Return the name with each of its words first, to cover "Doe, Jane" and "doejane"."""
    parts = words(name)
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}


def _names_differ(one: str, other: str) -> bool:
    if not one or not other or _rotations(one) & _rotations(other):
        return False
    fewer, more = sorted([words(one), words(other)], key=len)
    if len(fewer) == 1:  # Canvas runs the words together.
        return not any(word in fewer[0] for word in more)
    # A middle name or a group's name may be added. One shared word is no evidence.
    return not set(fewer) <= set(more)


def _by_name(
    matches: dict[Person, Match], members: Sequence[Member], lms: Lms
) -> Iterator[tuple[Person, Match]]:
    """Match by name the people whom no id matched.

    A name is enough only where the LMS gives nothing else.
    """
    unmatched = [person for person, found in matches.items() if found == Match()]
    taken = lines_claimed(found for found in matches.values() if found.member)
    by_name = defaultdict(list)
    for member in members if unmatched else ():
        for name in _rotations(member.person.name):
            by_name[name].append(member)
    for person in unmatched:
        namesakes = by_name.get(squash(person.name or person.id), [])
        free = [member for member in namesakes if member.row.line not in taken]
        has_nothing_else = all(each.kind == lms.name for each in person.aliases)
        if lms.matches_by_name and has_nothing_else and len(free) == len(namesakes) == 1:
            yield person, Match(free[0], by_name=True)
        elif free:
            yield (
                person,
                _doubt(person, free, "has the name but not the id of", lms.advice_on_doubt),
            )


def _doubt(person: Person, candidates: Sequence[Member], relation: str, advice: str) -> Match:
    names = listed(f"{label(member.person)} on line {member.row.line}" for member in candidates)
    return Match(None, f"{label(person)} {relation} {names}. {advice}", candidates)
