"""All that belongs to a written answer: its text, its pictures, and the code under its question."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.repair.media import files_named_in, is_document, outputs_of
from autograder.runner import STRAY, Cell, WrittenAnswers

# "See the end of the notebook" is no answer in itself, and two of them are not the same answer.
MAX_WORDS_OF_A_POINTER = 15
POINTER = re.compile(r"\b(see|same|above|below|previous|next|question|q ?\d)\b", re.IGNORECASE)


@dataclass(frozen=True)
class WholeAnswer:
    text: str
    cells: list[Cell]
    uploads: Mapping[str, str]
    # If it may only point to the student's other text, that text. By question, or `STRAY`.
    elsewhere: dict[str, list[Cell]]

    @cached_property
    def files(self) -> list[tuple[str, str]]:
        """Its pasted pictures and uploaded files, as names and contents. Names may repeat."""
        return [x for cell in self.cells for x in files_named_in(cell, self.uploads).items()]

    @property
    def is_text_only(self) -> bool:
        return not (self.files or self.elsewhere) and all(
            cell.kind != "code" for cell in self.cells
        )

    @property
    def substance(self) -> str:
        """All that its mark depends on, or "" if there is no text under the question."""
        code = [cell for cell in self.cells if cell.kind == "code"]
        parts = [self.text, *(content for _, content in self.files)]
        parts += [cell.source for cell in code if cell.source not in self.text]
        parts += [content for cell in code for _, content in outputs_of(cell)]
        for cell in (cell for cells in self.elsewhere.values() for cell in cells):
            parts += [cell.source, *files_named_in(cell, self.uploads).values()]
        return "\n".join(parts) if self.text else ""

    @property
    def in_one_cell(self) -> Cell:
        """Its text and pictures, for nbgrader, which has one cell for an answer."""
        pictures = [content for name, content in self.files if not is_document(name)]
        pasted = {f"picture-{at}.png": {"image/png": each} for at, each in enumerate(pictures)}
        links = "".join(f"![](attachment:{name})" for name in pasted)
        return Cell("markdown", self.text + links, saved={"attachments": pasted})


def whole_answers(written: WrittenAnswers, uploads: Mapping[str, str]) -> dict[str, WholeAnswer]:
    """An uploaded file that no answer names may belong to any question, so each of them gets it."""
    cells = {name: _own_cells(written, name) for name in written.handout.questions}
    named = {x for own in cells.values() for cell in own for x in files_named_in(cell, uploads)}
    extra = uploads_cell([name for name in uploads if name not in named])
    return {
        name: WholeAnswer(written.text(name), [*own, *extra], uploads, _elsewhere(written, name))
        for name, own in cells.items()
    }


def _elsewhere(written: WrittenAnswers, question: str) -> dict[str, list[Cell]]:
    text = written.text(question)
    if len(text.split()) > MAX_WORDS_OF_A_POINTER:
        return {}
    others = [name for name in written.handout.questions if name != question]
    places = [*others, STRAY] if not text or POINTER.search(text) else [STRAY]
    return {name: cells for name in places if (cells := _own_cells(written, name))}


def uploads_cell(names: Collection[str]) -> list[Cell]:
    """Return a cell that names these uploaded files, and so shows them, if there are any."""
    listed = ", ".join(f"`{name}`" for name in names)
    return [Cell("markdown", f"*Handed in beside the notebook:* {listed}")] if names else []


def _own_cells(written: WrittenAnswers, question: str) -> list[Cell]:
    """Return the student's cells under a question, or for `STRAY` their text that is under none."""
    # An answer may have been typed into a provided cell, so only its own lines are taken.
    texts = written.by_cell.get(question, {})
    indices = texts if question == STRAY else written.all_by_cell.get(question, {})
    cells = ((written.cells[index], texts.get(index)) for index in indices)
    return [replace(x, source=text) if text and x.kind != "code" else x for x, text in cells]
