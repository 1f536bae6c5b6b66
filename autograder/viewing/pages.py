"""Turns a lesson into the HTML of its page, with nothing in it that a student should not read."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from autograder.authoring.excerpt import without_closing
from autograder.authoring.material import Material
from autograder.authoring.tasks import PRACTICE, text_cell
from autograder.lesson import NOTICE_ID
from autograder.runner import CONCEPT, Cell, Json, cells_of
from autograder.viewing.solved import Role, only_draws, read_solved, role_of

# What these print is about the author's answers and files, or is a hint.
ABOUT_ANSWERS = re.compile(r"\b(check|hint|hand_in)\(")


@dataclass(frozen=True)
class Page:
    file: str
    title: str
    lead: str  # The bold words that open the text, which in a lesson are its question.
    sections: dict[str, str]  # Headings, by anchor.
    body: str


def lesson_page(material: Material, lesson: str) -> Page:
    """All the text comes from the handout. The solved notebook adds only outputs."""
    solved = {cell.id: cell for cell in cells_of(read_solved(material, lesson))}
    handout = json.loads(material.handout(lesson).read_bytes())
    # A reader has nothing to hand in.
    closing = solved.keys() - {cell.id for cell in without_closing(list(solved.values()))}
    cells = (x for x in cells_of(handout) if x.id not in closing and x.id != NOTICE_ID)
    shown = [each for cell in cells for each in _for_reading(cell, solved.get(cell.id, cell))]
    return _page(lesson, {**handout, "cells": shown})


def markdown_page(path: Path) -> Page:
    cell = nbformat.v4.new_markdown_cell(path.read_text(encoding="utf-8-sig"), id=path.stem)
    return _page(path.stem, nbformat.v4.new_notebook(cells=[cell]))


def _for_reading(cell: Cell, solved: Cell) -> list[Json]:
    if cell.task_kind == PRACTICE:
        explanation = solved.saved["metadata"]["explanation"]
        fold = f"<details><summary>Show the answer</summary>\n\n{explanation}\n\n</details>"
        return [text_cell(fold) | {"id": cell.id}]
    if cell.task_kind == CONCEPT.name:
        return []
    role = role_of(cell)
    # nbconvert makes a CSS class of each tag.
    labels = [role.name.lower(), *(["drawing"] if only_draws(solved) else [])]
    shown = {**cell.saved, "metadata": {"tags": labels}}
    if role is Role.CODE and not ABOUT_ANSWERS.search(cell.source):
        shown["outputs"] = solved.saved["outputs"]
    return [shown]


def _page(name: str, notebook: Json) -> Page:
    html, _ = _exporter().from_notebook_node(nbformat.reads(json.dumps(notebook), as_version=4))
    soup = BeautifulSoup(html, "html.parser")
    for clutter in soup.select(".anchor-link, .celltag_check, .celltag_drawing .input"):
        clutter.decompose()
    title, lead = soup.select_one("h1"), soup.select_one("h1 + p > strong")
    return Page(
        f"{name}.html",
        title.get_text() if title else name,
        lead.get_text() if lead else "",
        {str(heading["id"]): heading.get_text() for heading in soup.select("h2[id]")},
        str(soup),
    )


@cache
def _exporter() -> HTMLExporter:
    return HTMLExporter(
        template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True
    )
