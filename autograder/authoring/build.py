"""`linlab build`: derives a lesson's generated files from its source, once they are proven."""

import json
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from autograder.authoring.catalogue import Known, read_catalogue
from autograder.authoring.execute import executed, settle_outputs
from autograder.authoring.handout import handout_of, handout_record, without_notes
from autograder.authoring.homework import composed, merged_examples, parts_of
from autograder.authoring.key import (
    key_file,
    practice_in,
    record_key,
    record_wrong_values,
    settle_input_rules,
)
from autograder.authoring.material import Material
from autograder.authoring.proof import flaws, seed_flaws
from autograder.authoring.source import read_source
from autograder.errors import LinlabError
from autograder.files import digest_of, write, write_tree
from autograder.grading.spec import GradingSpec, tests_for
from autograder.lesson import Lesson
from autograder.packages import require_packages
from autograder.runner import FUNCTION, Json, serialize
from autograder.sandbox.confinement import Confinement, unavailable_reason

# Parts of `lib` that no figure depends on.
DRAWS_NOTHING = ("runner/", "selfcheck/")
FILE_IN_LIB = re.compile(r"\blib/[\w ./-]+?\.\w+")


def build(material: Material, name: str, seeds: int = 1) -> Lesson:
    """Prove a lesson sound, then write its derived files. If it is not sound, write nothing."""
    digest, derived = source_digest(material, name), {}
    if name in material.homework:
        solved, key, derived[f"examples/{name}.py"] = _homework(material, name)
    else:
        solved, key = _authored(material, name)
    lesson = _lesson(name, solved)
    spec = author_spec(material, lesson)
    code = [
        content
        for file, content in (spec.lib | derived).items()
        if file.endswith((".py", ".csv")) and not file.startswith(DRAWS_NOTHING)
    ]
    origin = {"built_from": digest, "drawn_with": digest_of(*code)}
    derived |= {**handout_record(lesson), f"examples/{name}.json": key_file(origin, lesson, key)}
    spec = replace(spec, lib=spec.lib | derived)
    prove(material, spec, seeds)
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder, "lib"), spec.lib)
        solved = executed(solved, Path(folder), material.origin(name))
        executed(lesson.handout, Path(folder), f"The blank handout of {material.origin(name)}")
    settle_outputs(solved, _solved_from_same(material, name, origin))
    write(material.solved(name), _notebook_file(solved))
    write(material.handout(name), _notebook_file(lesson.handout))
    # The key comes last, since it marks a build as done.
    write_tree(material.root / "lib", derived)
    return lesson


def _authored(material: Material, name: str) -> tuple[Json, Json]:
    """Return the solved notebook, and what `check` needs for each of its exercises."""
    solved = read_source(material.source(name))
    lesson = _lesson(name, solved)
    require_packages(name, *lesson.packages)
    _require_unique_names(material, lesson)
    _require_fit_lib(material, lesson)
    spec, catalogue = author_spec(material, lesson), _catalogue(material, lesson)
    settle_input_rules(solved, spec, catalogue)
    record_wrong_values(solved, spec, catalogue)
    settled = replace(lesson, solved=without_notes(solved))
    return solved, record_key(replace(spec, lesson=settled), catalogue)


def _homework(material: Material, name: str) -> tuple[Json, Json, bytes]:
    """As `_authored`, and the module with its examples."""
    parts, keys = parts_of(material, name), dict[str, Json]()
    lessons = {source: current_lesson(material, source) for source in parts}
    for source in parts:
        keys |= json.loads(material.key(source).read_bytes())["exercises"]
    solved = composed(name, material.homework[name], parts, lessons)
    lesson = _lesson(name, solved)
    require_packages(name, *lesson.packages)
    examples = merged_examples([x for x in parts if material.examples(x).exists()])
    return solved, {each.id: keys[each.id] for each in lesson.exercises}, examples


def _lesson(name: str, solved: Json) -> Lesson:
    return Lesson(name, handout_of(solved), without_notes(solved))


def _catalogue(material: Material, lesson: Lesson) -> list[Known]:
    path = material.catalogue(lesson.id)
    return read_catalogue(path, lesson) if path.exists() else []


def prove(material: Material, spec: GradingSpec, seeds: int) -> None:
    name, catalogue = spec.lesson.id, _catalogue(material, spec.lesson)
    key = json.loads(spec.lib[f"examples/{name}.json"])["exercises"]
    found = list(flaws(spec, catalogue, key)) or list(seed_flaws(spec, catalogue, range(1, seeds)))
    if found:
        listed = "".join(f"\n- {flaw}" for flaw in found)
        raise LinlabError(f"{material.origin(name)} is not sound:{listed}")


def author_spec(material: Material, lesson: Lesson) -> GradingSpec:
    # An author's own answers are trusted, so they also run where nothing can be confined.
    confinement = Confinement.NONE if unavailable_reason() else Confinement.FULL
    tests, lib = tests_for(lesson, material.tests), material.lib([lesson.id], lesson.sources)
    return GradingSpec(lesson, tests, lib, "0", confinement=confinement)


def built_lesson(material: Material, name: str) -> Lesson:
    handout, solved = material.handout(name).read_bytes(), material.solved(name).read_bytes()
    return Lesson(name, json.loads(handout), without_notes(json.loads(solved)))


def current_lesson(material: Material, name: str) -> Lesson:
    """Return the built lesson, after building it if it is new or has changed."""
    if is_stale(material, name):
        build(material, name)
    return built_lesson(material, name)


def is_stale(material: Material, name: str) -> bool:
    generated = [material.key(name), material.solved(name), material.handout(name)]
    if not all(path.exists() for path in generated):
        return True
    return bool(
        json.loads(generated[0].read_bytes())["built_from"] != source_digest(material, name)
    )


def source_digest(material: Material, name: str) -> str:
    if policy := material.homework.get(name):
        own = repr((policy.parts, policy.title, policy.points))
        return digest_of(
            own.encode(), *(source_digest(material, x).encode() for x in material.authored)
        )
    paths = [material.source(name), material.catalogue(name), material.examples(name)]
    text = material.source(name).read_text(encoding="utf-8-sig", errors="replace")
    paths += [material.root / file for file in sorted(set(FILE_IN_LIB.findall(text)))]
    return digest_of(*(x.read_bytes().replace(b"\r\n", b"\n") for x in paths if x.is_file()))


def _require_unique_names(material: Material, lesson: Lesson) -> None:
    """Refuse a name that another lesson has, since `check` goes by the name alone."""
    names = [*(each.id for each in lesson.exercises), *practice_in(lesson)]
    for other in material.authored:
        if other != lesson.id and material.key(other).exists():
            key = json.loads(material.key(other).read_bytes())
            taken = {*key["exercises"], *key.get("practice", {})}
            if clash := next((name for name in names if name in taken), None):
                raise LinlabError(f"{material.source(lesson.id)}: {other} has a `{clash}` too.")


def _require_fit_lib(material: Material, lesson: Lesson) -> None:
    """A course folder keeps the `lib` that it was made with, whose `check` may be an older one."""
    is_plain = all(each.kind == FUNCTION for each in lesson.exercises) and not practice_in(lesson)
    if (
        not (is_plain and material.examples(lesson.id).exists())
        and not (material.root / "lib" / "runner" / "kinds.py").exists()
    ):
        raise LinlabError(
            f"{lesson.id} needs a newer `lib` than this course has. Linlab's changelog says which "
            "files to copy."
        )


def _solved_from_same(material: Material, name: str, origin: dict[str, str]) -> Json | None:
    if is_stale(material, name):
        return None
    same = origin.items() <= json.loads(material.key(name).read_bytes()).items()
    return json.loads(material.solved(name).read_bytes()) if same else None


def _notebook_file(notebook: Json) -> bytes:
    import nbformat

    return serialize(json.loads(nbformat.writes(nbformat.from_dict(notebook))))
