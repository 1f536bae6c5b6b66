"""`linlab build`: derives a lesson's generated files from its source, once they are proven."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

from autograder.authoring.catalogue import read_catalogue
from autograder.authoring.execute import executed, settle_outputs
from autograder.authoring.handout import handout_of, handout_record, without_notes
from autograder.authoring.material import Material
from autograder.authoring.proof import flaws, record_key, seed_flaws
from autograder.authoring.source import read_source
from autograder.errors import LinlabError
from autograder.files import digest_of, write, write_tree
from autograder.grading.spec import GradingSpec, tests_for
from autograder.lesson import Lesson
from autograder.runner import Json, serialize
from autograder.sandbox.confinement import Confinement, unavailable_reason

# Parts of `lib` that no figure depends on.
DRAWS_NOTHING = ("runner/", "selfcheck/")


def build(material: Material, name: str, seeds: int = 1) -> Lesson:
    """Prove a lesson sound, then write its derived files. If it is not sound, write nothing."""
    digest = source_digest(material, name)
    solved = read_source(material.source(name))
    lesson = Lesson(name, handout_of(solved), without_notes(solved))
    _require_unique_names(material, lesson)
    spec = author_spec(material, lesson)
    key = record_key(spec, read_catalogue(material.catalogue(name), lesson))
    code = [
        content
        for file, content in spec.lib.items()
        if file.endswith((".py", ".csv")) and not file.startswith(DRAWS_NOTHING)
    ]
    origin = {"built_from": digest, "drawn_with": digest_of(*code)}
    key_file = _key_file(origin, key)
    spec = replace(
        spec, lib={**spec.lib, f"examples/{name}.json": key_file, **handout_record(lesson)}
    )
    prove(material, spec, seeds)
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder, "lib"), spec.lib)
        solved = executed(solved, Path(folder), str(material.source(name)))
        executed(lesson.handout, Path(folder), f"The blank handout of {material.source(name)}")
    settle_outputs(solved, _solved_from_same(material, name, origin))
    write(material.solved(name), _notebook_file(solved))
    write(material.handout(name), _notebook_file(lesson.handout))
    write_tree(material.root / "lib", handout_record(lesson))
    write(material.key(name), key_file)
    return lesson


def prove(material: Material, spec: GradingSpec, seeds: int) -> None:
    name = spec.lesson.id
    catalogue = read_catalogue(material.catalogue(name), spec.lesson)
    key = json.loads(spec.lib[f"examples/{name}.json"])["exercises"]
    found = list(flaws(spec, catalogue, key)) or list(seed_flaws(spec, catalogue, range(1, seeds)))
    if found:
        listed = "".join(f"\n- {flaw}" for flaw in found)
        raise LinlabError(f"{material.source(name)} is not sound:{listed}")


def author_spec(material: Material, lesson: Lesson) -> GradingSpec:
    # An author's own answers are trusted, so they also run where nothing can be confined.
    confinement = Confinement.NONE if unavailable_reason() else Confinement.FULL
    tests, lib = tests_for(lesson.id, material.tests), material.lib([lesson.id])
    return GradingSpec(lesson, tests, lib, "0", confinement=confinement)


def built_lesson(material: Material, name: str) -> Lesson:
    handout, solved = material.handout(name).read_bytes(), material.solved(name).read_bytes()
    return Lesson(name, json.loads(handout), without_notes(json.loads(solved)))


def is_stale(material: Material, name: str) -> bool:
    generated = [material.key(name), material.solved(name), material.handout(name)]
    if not all(path.exists() for path in generated):
        return True
    return bool(
        json.loads(generated[0].read_bytes())["built_from"] != source_digest(material, name)
    )


def source_digest(material: Material, name: str) -> str:
    paths = [material.source(name), material.catalogue(name), material.examples(name)]
    for path in [*paths, material.tests / f"test_{name}.py"]:
        if not path.exists():
            raise LinlabError(f"Lesson {name} needs the file {path}.")
    return digest_of(*(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))


def _require_unique_names(material: Material, lesson: Lesson) -> None:
    """Refuse an exercise name that another lesson has, since `check` goes by the name alone."""
    for other in material.lessons:
        if other != lesson.id and material.key(other).exists():
            taken = json.loads(material.key(other).read_bytes())["exercises"]
            if clash := next((each.id for each in lesson.exercises if each.id in taken), None):
                raise LinlabError(f"{material.source(lesson.id)}: {other} has a `{clash}` too.")


def _solved_from_same(material: Material, name: str, origin: dict[str, str]) -> Json | None:
    if is_stale(material, name):
        return None
    same = origin.items() <= json.loads(material.key(name).read_bytes()).items()
    return json.loads(material.solved(name).read_bytes()) if same else None


def _key_file(origin: dict[str, str], key: Json) -> bytes:
    """One line for each exercise, which keeps differences readable."""
    exercises = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in key.items())
    return f'{json.dumps(origin)[:-1]}, "exercises": {{\n{exercises}\n}}}}\n'.encode()


def _notebook_file(notebook: Json) -> bytes:
    import nbformat

    return serialize(json.loads(nbformat.writes(nbformat.from_dict(notebook))))
