"""Picks the cells that some of a lesson's tasks need: teaching text, set-up and earlier work."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.authoring.source import tags
from autograder.authoring.tasks import PRACTICE
from autograder.runner import ANSWER_SUFFIX, Cell, split_cell

SECTION = re.compile(r"^## ", re.MULTILINE)
HEADING = re.compile(r"^#+ ", re.MULTILINE)
CHANGE = r"\b{0}(\[.*\] *[-+*/]?=[^=]|\.(append|extend|insert|pop|sort|update)\()"


@dataclass(frozen=True)
class Excerpts:
    # Without speaker notes.
    cells: Sequence[Cell]

    @cached_property
    def tasks(self) -> dict[str, range]:
        """By graded task: the places of its prompt, its answer and any check."""
        found = {}
        for place, cell in enumerate(self.cells):
            if cell.grade_id.endswith(ANSWER_SUFFIX):
                found[cell.grade_id.removesuffix(ANSWER_SUFFIX)] = self._with_prompt(place, 2)
            elif "question" in cell.saved["metadata"]:
                found[cell.grade_id] = self._with_prompt(place, 1)
        return found

    def needed_for(self, wanted: Collection[str]) -> tuple[list[int], set[str]]:
        """Return the places of the cells to keep, and the other tasks that are among them."""
        kept = self._closure({place for name in wanted for place in self.tasks[name]})
        present = {name for name, places in self.tasks.items() if places[-1] in kept}
        absent = {x for name, places in self.tasks.items() if name not in present for x in places}
        teaching = {
            x for name in present for x in self._section_up_to(self.tasks[name][0])
        } - absent
        for place in teaching:
            if self.cells[place].kind == "code" and absent.isdisjoint(
                needs := self._closure({place})
            ):
                kept |= needs
        # Code that comes from another section brings the text that introduces it.
        introductions = {place - 1 for place in kept if self.cells[place].kind == "code"}
        texts = (x for x in (teaching | introductions) - absent - {0} if self._is_text(x))
        kept |= {place for place in texts if self._stands_without(place, kept)}
        return sorted(kept), present - set(wanted)

    def _with_prompt(self, answer: int, length: int) -> range:
        has_prompt = answer > 1 and self._is_text(answer - 1)
        return range(answer - has_prompt, answer + length)

    def _is_text(self, place: int) -> bool:
        in_range = 0 <= place < len(self.cells)
        return in_range and self.cells[place].kind != "code" and not self.cells[place].grade_id

    def _stands_without(self, place: int, kept: set[int]) -> bool:
        """Text with no heading of its own speaks of the code next to it, if that is left out."""
        if place + 1 in kept or HEADING.search(self.cells[place].source):
            return True
        return all(self._is_text(x) or x in kept for x in (place - 1, place + 1))

    def _section_up_to(self, place: int) -> range:
        starts = (x for x in range(place, 0, -1) if self._is_text(x))
        return range(next((x for x in starts if SECTION.search(self.cells[x].source)), 1), place)

    def _closure(self, places: set[int]) -> set[int]:
        """These cells, and all that they cannot run without."""
        found, waiting = set(), list(places)
        while waiting:
            if (place := waiting.pop()) not in found:
                found.add(place)
                waiting += [x for own in self.tasks.values() if place in own for x in own]
                waiting += self._needs(place)
        return found

    def _needs(self, place: int) -> Iterator[int]:
        cell = self.cells[place]
        if cell.task_kind == PRACTICE:
            yield from (place - 1, place + 1)
        if cell.kind == "code":
            for name in _free_names(cell.source):
                yield from self._providers(name, place)

    def _providers(self, name: str, user: int) -> Iterator[int]:
        """The earlier cells that make the name what it is there."""
        for place in range(user - 1, -1, -1):
            cell = self.cells[place]
            if cell.kind != "code":
                continue
            if any(name in each.binds for each in split_cell(cell.source).statements):
                yield place
                return
            if re.search(CHANGE.format(re.escape(name)), cell.source):
                yield place


def _free_names(source: str) -> set[str]:
    """The names that a cell uses before it has given them a value itself."""
    free: set[str] = set(re.findall(r'"(\w+)"', " ".join(re.findall(r"ready\(.*?\)", source))))
    bound: set[str] = set()
    for each in split_cell(source).statements:
        # Within a block, a name is mostly set before it is used.
        bound |= each.binds if "\n" in each.source else set()
        free |= each.reads - bound
        bound |= each.binds
    return free


def without_closing(cells: Sequence[Cell]) -> list[Cell]:
    """A lesson ends with the `skip` cells on handing in."""
    kept = list(cells)
    while kept and "skip" in tags(kept[-1].saved) and not kept[-1].grade_id:
        kept.pop()
    return kept
