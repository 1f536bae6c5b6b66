"""Who a student is: one id of ours, and the ids that other systems have for them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

# Kinds of alias, beside the numbers that an LMS gives out, whose kind is the LMS's name.
EMAIL = "email"
# A username or student number, as an LMS's file gives it.
CAMPUS_ID = "campus id"
# Typed by staff, as a folder's name or in a roster. It may be an id of any kind.
ANY_ID = "id"


class Alias(NamedTuple):
    kind: str
    value: str
    # The one lesson that it holds for, as a Moodle participant number does.
    lesson: str = ""

    @property
    def is_lms_number(self) -> bool:
        """Whether the LMS itself gave this id. A student has one such id for a lesson, unshared."""
        return self.kind not in (EMAIL, CAMPUS_ID, ANY_ID)


def alias(kind: str, value: str) -> Alias:
    return Alias(EMAIL, value.casefold()) if "@" in value[1:] else Alias(kind, value)


@dataclass(frozen=True)
class Person:
    # It names folders and gradebook rows, so it holds only letters, digits and `._@+-`.
    id: str
    name: str = ""
    aliases: tuple[Alias, ...] = ()

    @property
    def email(self) -> str:
        return next((each.value for each in self.aliases if each.kind == EMAIL), "")

    @property
    def keys(self) -> list[str]:
        """Return all that staff may call them by, in lower case."""
        return [key.casefold() for key in (self.id, *(each.value for each in self.aliases))]

    def in_lesson(self, lesson: str) -> "Person":
        """Return them without the numbers that hold for other lessons only."""
        return replace(self, aliases=tuple(x for x in self.aliases if x.lesson in ("", lesson)))

    def known_as(self, *more: Alias) -> "Person":
        return replace(self, aliases=tuple(dict.fromkeys([*self.aliases, *more])))
