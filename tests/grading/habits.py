"""Seeded notebooks in which ordinary habits decide whether each answer ends up right or wrong."""

import json
import random
import re
import textwrap
from functools import cache

from autograder.authoring.build import built_lesson
from autograder.authoring.catalogue import read_catalogue, solutions_of
from autograder.authoring.material import shipped

LESSONS = [name for name in shipped().lessons if name[:2] in ("00", "02", "03", "04", "06")]

# Each is a list of cells. Q is a fresh name. When all has run, `PICK` is 1, and was 0 before.
SWITCHES = [
    ("Q", ["Q = 0", "for Q in range(2):\n    print(Q)"]),
    ("Q", ["Q = 0", "while Q < 1:\n    Q += 1"]),
    ("Q", ["Q = 0", "if ready(FIRST) or True:\n    Q = 1"]),
    ("Q", ["Q = 0", "try:\n    1 / 0\nexcept ZeroDivisionError:\n    Q = 1"]),
    ("Q", ["Q = 0", "print((Q := 1))"]),
    ("Q", ["Q = 0", "def Qa():\n    global Q\n    Q = 1\ndef Qb():\n    Qa()", "Qb()"]),
    ("Q", ["Q = 0", "globals()['Q'] = 1"]),
    ("Q", ["Q = 0", "exec('Q = 1')"]),
    ("Q", ["Q = 0", "3 - 2", "Q = 1 if _ == 1 else 0"]),
    ("Q", ["Q = 0", "%time Q = 1"]),
    ("Q", ["Q = 0", "%%time\nQ = (3\n     %2)"]),
    ("Q", ["Q = 0", "%%capture\nprint('quiet')\nQ = 1"]),
    ("Q", ["Q = 0", "np.save('Q.npy', 1)", "Q = int(np.load('Q.npy'))"]),
    ("Q", ["Q = 0", "%%writefile Qm.py\nQ = 1", "from Qm import Q"]),
    ("Q", ["Q = 0", "%%writefile Qm.py\nQ = 1", "%run Qm.py"]),
    ("Q", ["Q = 0", "np.random.seed(7)", "Q = int(np.random.randint(100) == 47)"]),
    ("Q", ["Q = 0", "import random\nrandom.seed(1)", "Q = int(random.randrange(100) == 17)"]),
    ("Q", ["Q = 0\nQr = np.random.default_rng(0)", "Qr.random()", "Q = int(Qr.random() < 0.3)"]),
    ("len(Q)", ["Q = []", "for i in range(1):\n    Q.append(i)"]),
    ("len(Q)", ["Q = [1, 2]", "Qlast = Q.pop()"]),
    ("len(Q)", ["Q = {}\ndef Qreg(f):\n    Q[f] = f", "@Qreg\ndef Qf():\n    return 1"]),
    ("len(Q([]))", ["def Q(new, seen=[]):\n    seen += new\n    return seen", "Q([1])"]),
    ("Q['p']", ["Q = {'p': 0}", "Qcfg = Q", "Qcfg['p'] = 1"]),
    ("Q['p']", ["Q = {'p': 0}", "def Qset(d):\n    d['p'] = 1\nprint(Qset(Q))"]),
    ("int(Q[0])", ["Q = np.zeros(3)", "Qv = Q[:2]\nQv += 1"]),
    ("int(Q[0])", ["Q = np.zeros(3)", "np.add(Q, 1, out=Q);"]),
    ("Q.p", ["class Q:\n    p = 0", "setattr(Q, 'p', 1)"]),
    ("Q.p", ["class Qc:\n    p = 0\n    def on(self):\n        self.p = 1\nQ = Qc()", "Q.on()"]),
    ("Q.p", ["def Q():\n    return 0\nQ.p = 0", "Q.p += 1"]),
    ("Q()", ["def Q():\n    return 0", "def Q():\n    return 1"]),
    ("Q()", ["def Q():\n    return 0", "Q = lambda: 1"]),
    ("Q(1)", ["from math import log as Q\nQ = lambda x, f=Q: int(f(x))", "from math import floor as Q"]),
    ("int(open('Q.txt').read())", ["print(0, file=open('Q.txt', 'w'), flush=True)", "with open('Q.txt', 'w') as Qf:\n    Qf.write('1')"]),
    ("int(np.geterr()['under'] == 'warn')", ["Q = 0", "np.seterr(under='warn');"]),
]  # fmt: skip

# Ways to give the exercise's NAME to the function NEW, whose `def` under that name is DEF.
REDEFINITIONS = [
    "DEF",
    "if ready(FIRST):\nINDENTED",
    "if False:\nINDENTED",
    "try:\nINDENTED\nexcept Exception:\n    pass",
    "for attempt in range(2):\nINDENTED",
    "%%time\nDEF",
    "%matplotlib inline\nDEF",
    "print(undefined_name)\nDEF",
    "DEF\nprint(undefined_name)",
    "DEF\nthis works now!",
    "import nowhere\nDEF",
    "'''\nQUOTED\n'''",
    "NAME = NEW",
    "NAME = lambda *given: NEW(*given)",
    "def Qmake(f):\n    return lambda *given: f(*given)\nNAME = Qmake(NEW)",
    "class Q:\n    method = staticmethod(NEW)\nNAME = Q.method",
    "class Q:\n    def __call__(self, *given):\n        return NEW(*given)\nNAME = Q()",
    "from functools import partial\nNAME = partial(NEW)",
    "def Qdeco(f):\n    return NEW\n@Qdeco\ndef NAME(*given):\n    return 0 * len(given)",
    "for NAME in [NEW]:\n    pass",
    "NAME, Q = NEW, 0",
]

NOISE = [
    "print(undefined_name)",
    "what is this?!",
    "def oops(:\n    pass",
    "!echo hello",
    "%matplotlib inline",
    "%timeit -n1 -r1 np.ones(3)",
    "import os, sys",
    "import nowhere",
    "sum = 0\nfor i in range(3):\n    sum += i",
    "len = 3\ndel len",
    "n, p = 10, 0.5\nnp = n * p",
    "FIRST = 2.5",
    "del FIRST",
    "def FIRST(*given):\n    pass",
    "x = np.arange(3.0)\ny = 2 * x\nx @ y",
    "np.random.seed(0)\nprint(np.random.rand(2))",
    "check(FIRST)",
    "raise SystemExit",
    "name = input('name?')",
    "# Notes to self",
]


@cache
def known_answers(name):
    """The lesson, and by exercise its right and wrong answers that leave their inputs alone."""
    lesson = built_lesson(shipped(), name)
    key = json.loads(shipped().key(name).read_bytes())["exercises"]
    mistakes = [each for exercise in key.values() for each in exercise["mistakes"]]
    changing = {x["sentence"] for x in mistakes if any("changed" in o for o in x["outcomes"])}
    answers = {exercise.id: ([], []) for exercise in lesson.exercises}
    for known in solutions_of(lesson) + read_catalogue(shipped().catalogue(name), lesson):
        if known.sentence not in changing and "np.random." not in known.source:
            answers[known.exercise][known.right].append(known.source)
    return lesson, answers


def notebook_for(seed):
    """The lesson, and a notebook on it as a dict."""
    draws = random.Random(seed)
    lesson, answers = known_answers(draws.choice(LESSONS))
    cells = [{**cell, "source": "".join(cell["source"])} for cell in lesson.handout["cells"]]
    first = lesson.exercises[0].id
    for number, (name, kinds) in enumerate(answers.items()):
        old, new = (draws.choice(kinds[draws.random() < 0.65]) for _ in range(2))
        habit = draws.choices([_plain, _switched, _redefined], [4, 2, 2])[0]
        sources = [_named(x, number, first) for x in habit(draws, name, old, new)]
        place = next(i for i, cell in enumerate(cells) if cell["id"] == f"{name}-answer")
        cells[place]["source"] = sources[0]
        for source in sources[1:]:
            place = draws.choice([place, place, draws.randint(place, len(cells) - 3)]) + 1
            cells.insert(place, _cell(source))
    for source in draws.sample(NOISE, draws.choice([0, 0, 1, 1, 2, 3])):
        cells.insert(draws.randint(3, len(cells) - 2), _cell(_named(source, 9, first)))
    return lesson, {**lesson.handout, "cells": [c | {"id": f"c{i}"} for i, c in enumerate(cells)]}


def _plain(draws, name, old, new):
    return [old]


def _switched(draws, name, old, new):
    pick, (start, *later) = draws.choice(SWITCHES)
    chooser = f"def {name}(*given):\n    return [Qold, Qnew][{pick}](*given)"
    versions = [_renamed(old, name, "Qold"), _renamed(new, name, "Qnew")]
    return ["\n".join([*versions, start, chooser]), *later]


def _redefined(draws, name, old, new):
    definition = f"def {name}(*given):\n    return Qnew(*given)"
    source = draws.choice(REDEFINITIONS).replace("NAME", name).replace("NEW", "Qnew")
    source = source.replace("INDENTED", textwrap.indent(definition, "    "))
    source = source.replace("QUOTED", definition).replace("DEF", definition)
    return [old, _renamed(new, name, "Qnew"), source]


def _renamed(source, name, other):
    return re.sub(rf"\b{name}\(", f"{other}(", source)


def _named(source, number, first):
    return re.sub(r"\bQ(?=[a-z]*\b)", f"mine{number}", source).replace("FIRST", first)


def _cell(source):
    empty = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "id": "", "source": source, **empty}
