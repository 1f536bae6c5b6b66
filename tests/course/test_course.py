"""The course as a whole: current, sound, large enough, and with no answer in the bundle."""

import ast
import json
import re
import zipfile

import pytest

from autograder.authoring.build import author_spec, built_lesson, is_stale, prove
from autograder.authoring.catalogue import read_catalogue, solutions_of
from autograder.authoring.handout import handout_of, without_notes
from autograder.authoring.material import shipped
from autograder.authoring.source import read_source
from autograder.runner import cells_of
from tests.course.solved import lessons
from tests.support import linlab

MATERIAL = shipped()
each_lesson = pytest.mark.parametrize("name", MATERIAL.lessons)


def substance(notebook):
    return [(cell, cell.saved["metadata"]) for cell in cells_of(notebook)], notebook["metadata"]


@each_lesson
def test_generated_files_are_current(name):
    advice = f"Run `linlab build {name}`."
    assert not is_stale(MATERIAL, name), advice
    source, built = read_source(MATERIAL.source(name)), built_lesson(MATERIAL, name)
    assert substance(built.solved) == substance(without_notes(source)), advice
    assert substance(built.handout) == substance(handout_of(source)), advice
    assert not [cell for cell in built.handout["cells"] if cell.get("outputs")]


@each_lesson
def test_every_known_answer_gets_its_marks_and_diagnosis_under_several_seeds(name):
    prove(MATERIAL, author_spec(MATERIAL, built_lesson(MATERIAL, name)), seeds=3)


@each_lesson
def test_each_of_our_exercises_has_hints_examples_and_known_answers(name):
    lesson = built_lesson(MATERIAL, name)
    catalogue = read_catalogue(MATERIAL.catalogue(name), lesson)
    for exercise, key in json.loads(MATERIAL.key(name).read_bytes())["exercises"].items():
        verdicts = [known.right for known in catalogue if known.exercise == exercise]
        assert len(key["hints"]) == 3 and key["expected"], exercise
        assert verdicts.count(True) >= 2 and verdicts.count(False) >= 2, exercise


def test_the_course_is_as_large_as_the_readme_says():
    solved = [json.loads(MATERIAL.solved(name).read_bytes()) for name in MATERIAL.lessons]
    outputs = [out for each in solved for cell in each["cells"] for out in cell.get("outputs", [])]
    known = [k for each in lessons() for k in read_catalogue(MATERIAL.catalogue(each.id), each)]
    code = "\n".join(c.source for each in lessons() for c in each.cells if c.kind == "code")
    counts = {
        "lessons": len(solved),
        "exercises": sum(len(each.exercises) for each in lessons()),
        "written questions": sum(len(each.questions) for each in lessons()),
        "figures": sum("image/png" in output.get("data", {}) for output in outputs),
        "sliders": len(re.findall(r"draw\.\w*slider\w*\(", code)),
        "known mistakes": sum(not each.right for each in known),
    }
    readme = " ".join((MATERIAL.root / "README.md").read_text(encoding="utf-8").split())
    assert [
        f"{count} {what}" for what, count in counts.items() if f"{count} {what}" not in readme
    ] == []
    for question in (question for each in lessons() for question in each.questions):
        assert sum(line.points for line in question.guide.lines) == question.points
        assert question.guide.model_answer and not question.guide.notes


@pytest.fixture(scope="module")
def bundle(new_course):
    course = new_course()
    linlab(course, "release")
    with zipfile.ZipFile(course / "release" / "linlab.zip") as archive:
        return {name.removeprefix("linlab/"): archive.read(name) for name in archive.namelist()}


def test_the_bundle_holds_only_handouts_lib_and_help(bundle):
    outside_lib = {name for name in bundle if not name.startswith("lib/")}
    help_files = {"README.md", "formulas.md", "requirements.txt", "troubleshooting.md"}
    assert outside_lib == {f"{name}.ipynb" for name in MATERIAL.lessons} | help_files
    assert not [name for name in bundle if "held_out" in name or "test_" in name]


@each_lesson
def test_the_bundle_holds_nothing_of_solutions_tests_or_catalogue(bundle, name):
    texts = [content.decode() for file, content in bundle.items() if not file.endswith(".csv")]
    for file in filter(lambda file: file.endswith(".ipynb"), bundle):
        texts += [cell.source for cell in cells_of(json.loads(bundle[file]))]
    everything = re.sub(r"\s", "", "".join(texts))
    lesson = built_lesson(MATERIAL, name)
    secrets = [
        "BEGINSOLUTION",
        "HIDDENTESTS",
        "Rubric",
        *(q.guide.model_answer[:80] for q in lesson.questions),
    ]
    secrets += re.findall(r"def (test_\w+)", (MATERIAL.tests / f"test_{name}.py").read_text())
    for known in solutions_of(lesson) + read_catalogue(MATERIAL.catalogue(name), lesson):
        function = ast.parse(known.source).body[-1]
        body = function.body[1:] if ast.get_docstring(function) else function.body
        # A wrong one-liner, such as a plain `lstsq`, is right elsewhere and gives nothing away.
        if known.right or len(body) > 1:
            secrets.append("".join(ast.get_source_segment(known.source, line) for line in body))
    notes = read_source(MATERIAL.source(name))["cells"]
    secrets += [cell["source"] for cell in notes if "notes" in cell["metadata"].get("tags", [])]
    assert [each for each in secrets if re.sub(r"\s", "", each) in everything] == []
