"""What the marking page shows of one student's work: an answer, or the whole notebook."""

import json
from dataclasses import replace

from markupsafe import Markup

from autograder.marking.sheet import Sheet
from autograder.outcome import Mark
from autograder.records.mirror import shown_to_nbgrader
from autograder.rendering.answers import answer_html, kept_work
from autograder.rendering.cells import NOTICE, cell_html, cells_html
from autograder.rendering.code import python_html, sentence_html
from autograder.repair.media import is_document
from autograder.repair.whole_answer import uploads_cell
from autograder.repair.work import Work
from autograder.runner import Cell, Json, cells_of

VERDICT = Markup('<p class="verdict">{}</p>')
DOCUMENT = Markup(
    '<p><a download="{0}" href="data:application/octet-stream;base64,{1}">{0}</a></p>'
)


def answer_of(sheet: Sheet, student: str, item: str, with_names: bool = False) -> Json:
    """Return the answer as the student saw it, and as they typed it."""
    mark = sheet.automatic(student, item)
    html = _written(sheet, student, mark) if mark.written else _code(mark)
    texts = {"html": html, "typed": Markup("<pre>{}</pre>").format(mark.answer)}
    return {key: x if with_names else sheet.anonymous(x, student) for key, x in texts.items()}


def notebook_of(
    sheet: Sheet, student: str, with_names: bool = False, with_documents: bool = False
) -> Json:
    """Return each cell's HTML, and the places of the answers among the cells."""
    work = kept_work(sheet.term.course, sheet.result(student))
    if not work:
        return {"cells": [NOTICE.format("There is no notebook that can be read.")], "places": {}}
    cells = [*_with_fresh_outputs(sheet, student, work), *uploads_cell(work.uploads)]
    documents = [x for x in work.uploads.items() if with_documents and is_document(x[0])]
    blocks = [cell_html(cell, work.uploads) for cell in cells]
    blocks += [DOCUMENT.format(*each) for each in documents]
    places = {name: min(own) for name, own in work.written.by_cell.items() if own}
    return {
        "cells": [x if with_names else sheet.anonymous(x, student) for x in blocks],
        "places": places | work.answer_cells,
    }


def _written(sheet: Sheet, student: str, mark: Mark) -> Markup:
    course, result = sheet.term.course, sheet.result(student)
    html = Markup() if mark.answer else VERDICT.format(sentence_html(mark.message))
    work = None if mark.is_text_only else kept_work(course, result)
    if not work:
        return html + answer_html(course, result, mark)
    answer = work.answers[mark.id]
    titles = {each.id: f"Their text under “{each.title}”" for each in sheet.lesson.questions}
    html += cells_html(answer.cells, work.uploads)
    for place, cells in answer.elsewhere.items():
        html += Markup("<h3>{}</h3>").format(titles.get(place, "Their text elsewhere"))
        html += cells_html(cells, work.uploads)
    return html


def _code(mark: Mark) -> Markup:
    html = VERDICT.format(sentence_html(mark.message))
    if mark.losses:
        failed = Markup("<li><b>−{:g}</b> {}</li>")
        rows = Markup().join(failed.format(x.points, sentence_html(x.reason)) for x in mark.losses)
        html += Markup("<h3>Failed tests</h3><ul>{}</ul>").format(rows)
    return html + python_html(mark.answer) if mark.answer else html


def _with_fresh_outputs(sheet: Sheet, student: str, work: Work) -> list[Cell]:
    """After `grade --redraw`, the outputs are the grader's and not those that the student saved."""
    shown = shown_to_nbgrader(sheet.term, sheet.lesson.id, student)
    path = sheet.term.course.autograded(student, sheet.lesson.id)
    if not (
        shown and shown.redrawn and shown.file == sheet.counted[student].file and path.exists()
    ):
        return list(work.cells)
    fresh = {cell.source: cell.saved for cell in cells_of(json.loads(path.read_bytes()))}
    return [
        replace(cell, saved=fresh.get(cell.source, {})) if cell.kind == "code" else cell
        for cell in work.cells
    ]
