"""Ways in which real submissions go wrong, each with its right result."""

import io
import json
import textwrap
import zipfile

from autograder.authoring.catalogue import filled_in
from tests.support import LESSON, RIGHT_SLOPE, WRITTEN, WRONG_SLOPE, Homework, lesson

ANSWER, CHECK, SETUP = "def fit_slope(", "check(fit_slope)", "import numpy as np"
QUESTION = WRITTEN["one_bad_point"]
CLEAN, BLANK = Homework().save(), filled_in(lesson().handout, {})
FACTORY = "def make(k):\n    return lambda x, y: k * x @ y / (x @ x)\n"
MARKUP = "<script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\">"


def slope(*lines, before=""):
    """`fit_slope`, which does these things and then returns the right answer."""
    body = textwrap.indent("\n".join(lines), "    ")
    return Homework(fit_slope=f"{before}\ndef fit_slope(x, y):\n{body}\n    return x @ y / (x @ x)")


def noise(source):
    """The cell stands before, between and after the answers."""
    return Homework().add(source, SETUP).add(source, ANSWER).add(source)


def under(header, source):
    return f"{header}\n{textwrap.indent(source, '    ')}"


def archive(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return buffer.getvalue()


def nested(depth):
    return archive({"inner.zip": nested(depth - 1)} if depth else {"hw.ipynb": CLEAN})


def exported(style, homework=None):
    import jupytext
    import nbformat
    from nbconvert import PythonExporter

    notebook = nbformat.reads(
        (homework or Homework()).add("%matplotlib inline", SETUP).save().decode(), 4
    )
    if style == "jupyter":
        return PythonExporter().from_notebook_node(notebook)[0].encode()
    if style == "percent":
        return jupytext.writes(notebook, "py:percent").encode()
    parts = [c.source if c.cell_type == "code" else f'"""{c.source}"""' for c in notebook.cells]
    return "\n\n".join(["# -*- coding: utf-8 -*-", *parts]).encode()


def as_colab(cell):
    cell["metadata"] = {"id": "x" + cell.pop("id")[::-1], "colab": {"base_uri": "x"}}
    cell["source"] = cell["source"].splitlines(keepends=True)


def stripped(cell):
    cell["metadata"] = {}
    del cell["id"]


def tagged(cell):
    cell["metadata"]["tags"] = ["skip-execution"]


# Full marks, and a repair is reported.
REPAIRED = {
    "answer duplicated": Homework().duplicate(ANSWER),
    "check duplicated": Homework().duplicate(CHECK),
    "check deleted": Homework().delete(CHECK),
    "setup deleted": Homework().delete(SETUP),
    "answer moved to the top": Homework().move(ANSWER, 0),
    "answer moved to the end": Homework().move(ANSWER, 999),
    "written answer moved": Homework().move(QUESTION, 1),
    "answer as markdown": Homework().change(ANSWER, cell_type="markdown"),
    "answer as raw": Homework().change(ANSWER, cell_type="raw"),
    "answer in a fence": Homework(fit_slope=None).add(
        f"```python\n{RIGHT_SLOPE}\n```", CHECK, "markdown"
    ),
    "check as markdown": Homework().change(CHECK, cell_type="markdown"),
    "setup as markdown": Homework().change(SETUP, cell_type="markdown"),
    "written answer as code": Homework().change(QUESTION, cell_type="code"),
    "answer in a new cell": Homework(fit_slope=None).add(RIGHT_SLOPE, CHECK),
    "answer above its blank": Homework(fit_slope=None).add(RIGHT_SLOPE, SETUP),
    "answer mended later": Homework(fit_slope=WRONG_SLOPE).add(RIGHT_SLOPE),
    "written in a new cell": Homework(one_bad_point=None).add(
        QUESTION, "question 1 here", "markdown"
    ),
    "written in the prompt": Homework(one_bad_point=None).edit(
        "among 5,175?", f"among 5,175?\n\n{QUESTION}"
    ),
    "name misspelled": Homework(fit_slope=RIGHT_SLOPE.replace("fit_slope", "fit_Slop")),
    "name misspelled beside its blank": Homework(fit_slope=None).add(
        RIGHT_SLOPE.replace("fit_slope", "fitslope"), CHECK
    ),
    "function renamed": Homework(fit_slope=RIGHT_SLOPE.replace("fit_slope", "closed_form")),
    "metadata gone": Homework().each(stripped),
    "all reversed": Homework().having(cells=Homework().cells[::-1]),
    "import in a provided cell": slope("math.sqrt(2)").edit(SETUP, f"{SETUP}, math"),
    "skip tag": Homework().each(tagged),
    "renamed": {"hw (1).ipynb": CLEAN},
    "blank copy beside": {f"{LESSON}.ipynb": CLEAN, f"{LESSON}-Copy1.ipynb": BLANK},
    "work in the copy": {f"{LESSON}.ipynb": BLANK, f"{LESSON}-Copy1.ipynb": CLEAN},
    "same work twice": {"a.ipynb": CLEAN, "b.ipynb": Homework().add("1 + 1").save()},
    "with its exports": {"a.ipynb": CLEAN, "a.py": exported("jupyter"), "a.pdf": b"%PDF-1.4"},
    "byte order mark": b"\xef\xbb\xbf" + CLEAN,
    "format 4.2": Homework().each(lambda cell: cell.pop("id")).having(nbformat_minor=2),
    "unknown kernel": Homework().having(metadata={"kernelspec": {"name": "conda-env-ml-py"}}),
    "colab": Homework().each(as_colab).having(nbformat_minor=0),
    "script from jupyter": {"hw.py": exported("jupyter")},
    "script from vs code": {"hw.py": exported("percent")},
    "script from colab": {"hw.py": exported("colab")},
    "in a zip": {"work.zip": archive({"linlab/hw.ipynb": CLEAN, "__MACOSX/._hw.ipynb": b"\0"})},
    "in a subfolder": {"my work/final/Übung 2 é.ipynb": CLEAN},
    "script with a timed answer": {"hw.py": exported("jupyter", slope(before="%%time"))},
    "wrong extension": {"hw.ipynb.txt": CLEAN},
}

# Full marks.
HARMLESS = {
    "clean": Homework(),
    "windows line ends": Homework().each(lambda c: c.update(source=c["source"].replace("\n", "\r\n"))),
    "pip": noise("!pip install numpy\n%pip install scipy"),
    "magic": noise("%matplotlib widget"),
    "magic on the answer": slope(before="%matplotlib widget\n!ls"),
    "timed answer": slope(before="%%time"),
    "indented answer": Homework(fit_slope=textwrap.indent(RIGHT_SLOPE, "  ")),
    "input": noise("name = input('name?')"),
    "breakpoint": noise("breakpoint()"),
    "exit": noise("exit()"),
    "hard exit": noise("import os\nos._exit(1)"),
    "syntax error": noise("def oops(:\n    pass\nwhat is this?"),
    "syntax error after the answer": Homework(fit_slope=RIGHT_SLOPE + "\n\nthis works now!"),
    "endless loop": noise("while True:\n    pass"),
    "endless loop after the answer": Homework(fit_slope=RIGHT_SLOPE + "\nwhile True: pass"),
    "chdir": noise("import os\nos.chdir('/')"),
    "np rebound": noise("n, p = 10, 0.5\nnp = n * p"),
    "open rebound": noise("open = 101.5"),
    "sum rebound": slope("sum([1, 2])").add("sum = 0\nfor i in range(3):\n    sum += i", SETUP),
    "name reused for result": Homework().add("fit_slope = fit_slope(height, weight)", ANSWER),
    "name reused in the cell": Homework(fit_slope=RIGHT_SLOPE + "\nfit_slope = fit_slope(x_small, y_small)"),
    "name imported over": Homework().add("from numpy import mean as fit_slope"),
    "name deleted": Homework().add("del fit_slope, np"),
    "strict settings": noise("np.seterr(all='raise')\nnp.sum = None"),
    "helper after": slope("helper()").add("def helper():\n    return floor(K)\nK = 1").add("from math import floor"),
    "helper named top": slope("top(x)", before="def top(a):\n    b = a\n    return b"),
    "helper redefined later": slope("helper()", before="def helper(): pass").add("def helper(a): 1 / 0"),
    "helper mended later": slope("helper()", before="def helper(): 1 / 0").add("def helper(): pass"),
    "constant mended later": slope("1 / SIZE", before="SIZE = 0").add("SIZE = 2"),
    "deep recursion": slope("down(5000)", before="def down(n):\n    return n and down(n - 1)").add("import sys\nsys.setrecursionlimit(9000)", SETUP),
    "builtin aliased": slope("sum(np.eye(2), axis=0)", before="sum = np.sum"),
    "builtin imported over later": slope("sum(np.eye(2), axis=0)").add("from numpy import sum"),
    "alias imported over later": slope("norm(x)", before="norm = np.linalg.norm").add("from scipy.stats import norm"),
    "alias redefined later": slope("act(x)", before="act = np.tanh").add("def act(z): 1 / 0"),
    "constant set after slow searches": slope("1 / K", before="K = 4").add("for K in range(10**12): pass\n" * 4, SETUP),
    "constant set twice": slope("assert (A, B) == (2, 1)", before="A = 1\nB = A\nA = 2"),
    "indented junk after the answer": Homework(fit_slope=RIGHT_SLOPE + "\n\n  this works now!"),
    "empty stub later": Homework().add("def fit_slope(x, y):\n    # TODO\n    return"),
    "old attempt in a string": Homework(fit_slope=f"{RIGHT_SLOPE}\n'''\n{WRONG_SLOPE}\n'''\nprint(1"),
    "mended with another's parameters": Homework(fit_slope=WRONG_SLOPE).add(RIGHT_SLOPE.replace("(x, y)", "(x, y, x0=0, y0=0)")),
    "mended by a wrapper": Homework(fit_slope=WRONG_SLOPE).add("from functools import partial\ndef v2(x, y, k):\n    return k * x @ y / (x @ x)\nfit_slope = partial(v2, k=1)"),
    "wrapped in the next cell": Homework(fit_slope="def fit_slope(x, y, k):\n    return k * x @ y / (x @ x)").add("import functools\nfit_slope = functools.partial(fit_slope, k=1)", ANSWER),
    "constant mended and then reused": slope("1 / k", before="k = 0").add("k = 1").add(CHECK).add("for k in [0]: pass"),
    "list popped": slope("assert E == [1]", before="E = [0, 1]\nlow = E.pop(0)"),
    "pasted with prompts": Homework(fit_slope="In [3]: def fit_slope(x, y):\n   ...:     return x @ y / (x @ x)"),
    "script with comments at the margin": {"hw.py": exported("jupyter", slope("E[0]", before="E = [\n1,\n# 2,\n]"))},
    "script with a cell that colab commented out": {"hw.py": exported("colab", slope("comb(2, 1)").add("# Commented out IPython magic.\n# %%capture\n# from math import comb", SETUP))},
    "answer in a comment": Homework(one_bad_point=None).add("x = 1  # Q1: it rises."),
    "answer wrapped later": Homework().add("old = fit_slope\ndef fit_slope(x, y):\n    return old(x, y)"),
    "line timed inside": slope("size = %time len(x)", "%time size / 2", "size + 1"),
    "helper name reused": slope("helper()").add("def helper(): pass\nhelper = 3", SETUP),
    "constant rebound later": slope("1 / SIZE", before="SIZE = 2").add("SIZE = 0"),
    "table filled in steps": slope("T['a'], T['b'], T['c']").add(
        "T = {}\nT['a'] = 1\nT.update(b=2)\ndef fill(t):\n    t['c'] = 3\nfill(T)", SETUP
    ),
    "global set by a call": slope("K").add("def start():\n    global K\n    K = 1\nstart()", SETUP),
    "constant beside a hang": slope("1 / K").add("K = 1", SETUP).add("while K: K += 0", "K = 1"),
    "default from a later cell": Homework(fit_slope="def fit_slope(x, y, one=ONE):\n    return one * x @ y / (x @ x)").add("ONE = 1"),
    "provided data used": slope("assert len(height) > 1"),
    "star import": slope("dot(x, y)", before="from numpy import *"),
    "class and decorator": slope(
        "Box(1)", before="from dataclasses import dataclass\n@dataclass\nclass Box:\n    a: int"
    ),
    "lambda": Homework(fit_slope="fit_slope = lambda x, y: x @ y / (x @ x)"),
    "alias": Homework(fit_slope="def mine(x, y):\n    return x @ y / (x @ x)\nfit_slope = mine"),
    "compared with the banned call": Homework(
        fit_slope=f"import scipy, math\n{RIGHT_SLOPE}\nprint(np.polyfit(x_small, y_small, 1))"
    ),
    "prints": slope("import sys", "print(x, y)", "print('oh', file=sys.stderr)", "display(x)"),
    "warnings": slope("np.ones(1) / 0", "import warnings; warnings.warn('careful')"),
    "debuggers": slope("breakpoint()", "import pdb; pdb.set_trace()"),
    "plots": slope("plt.plot(x, y)", "plt.show()", before="import matplotlib.pyplot as plt"),
    "scratch file": slope("np.save('x.npy', x)", "x = np.load('x.npy')"),
    "threads": slope(
        "with ThreadPoolExecutor(2) as pool:\n    list(pool.map(abs, x))",
        before="from concurrent.futures import ThreadPoolExecutor",
    ),
    "global counter": slope("global calls", "calls += 1", before="calls = 0"),
    "function attribute": Homework(fit_slope="def fit_slope(x, y):\n    fit_slope.n += 1\n    return x @ y / (x @ x)\nfit_slope.n = 0"),
    "builtins rebound later": slope("np.zeros(1, dtype=float)", "sum([1])").add("float = 3.5\ndef sum(): pass\nfrom math import *"),
    "mended by a lambda": Homework(fit_slope=WRONG_SLOPE).add("fit_slope = lambda x, y: x @ y / (x @ x)"),
    "mended by an alias": Homework(fit_slope=WRONG_SLOPE).add("def v2(x, y):\n    return x @ y / (x @ x)\nfit_slope = v2"),
    "old attempt switched off": Homework().add("if False:\n" + textwrap.indent(WRONG_SLOPE, "  ")).add(f"%%timeit\n{WRONG_SLOPE}"),
    "margin lines and prose": Homework(fit_slope='def fit_slope(x, y):\n    """\nSlope.\n"""\n    return (x @ y /\n(x @ x))\nit works now'),
    "ipython debugger": slope("set_trace()", before="from IPython.core.debugger import set_trace"),
    "pylab": slope("dot(x, y)").add("%pylab inline", SETUP),
    "right only after a later loop": slope("x = x * k", before="k = 2").add("for k in range(2): print(k)"),
    "list filled by a later loop": slope("x = x * K[1]", before="K = []").add("for k in range(2): K.append(k)"),
    "draft, then a factory": Homework(fit_slope=WRONG_SLOPE).add(FACTORY + "fit_slope = make(1)"),
    "draft, then a method": Homework(fit_slope=WRONG_SLOPE).add("class LS:\n    @staticmethod\n    def slope(x, y):\n        return x @ y / (x @ x)\nfit_slope = LS.slope"),
    "mended under ready": Homework(fit_slope=WRONG_SLOPE).add(under("if ready(objective_curve):", RIGHT_SLOPE)),
    "mended under try": Homework(fit_slope=WRONG_SLOPE).add(under("try:", RIGHT_SLOPE) + "\nexcept Exception: pass"),
    "seeded choice": slope("assert list(KEEP[:3]) == list(np.random.RandomState(7).choice(14, 12, replace=False)[:3])", before="np.random.seed(7)\nKEEP = np.random.choice(14, 12, replace=False)"),
    "provided data reached by a path": slope("assert T > 9", before="T = len(open('lib/data/adults.csv').read())"),
    "changed through an alias": slope("assert defaults['p'] == 2", before="defaults = {'p': 1}\ncfg = defaults\ncfg['p'] = 2"),
    "filled through a view": slope("assert A[0] == 1", before="A = np.zeros(3)").add("part = A[:2]\npart += 1"),
    "registered by a decorator": slope("R['one']()", before="R = {}\ndef register(f):\n    R[f.__name__] = f\n@register\ndef one(): return 1"),
    "setattr": slope("Box.k", before="class Box: pass\nsetattr(Box, 'k', 1)"),
    "global set two calls deep": slope("K").add("def inner():\n    global K\n    K = 1\ndef outer(): inner()\nouter()"),
    "global set by another check": slope("K").edit("    return -2 * x @", "    global K; K = 1\n    return -2 * x @"),
    "builtin freed by del": slope("sum([1])").add("sum = 0\ndel sum", SETUP),
    "saved and loaded": slope("assert W[0] == 1", before="W = np.load('w.npy')").add("np.save('w.npy', np.ones(2))", SETUP),
    "errors made to raise": slope("try: np.ones(1) / 0\nexcept FloatingPointError: pass\nelse: return 0").add("np.seterr(divide='raise')", SETUP),
    "last result": slope("assert P == 42", before="P = _").add("6 * 7", "### Exercise 4"),
    "timed, with a line that starts with a percent sign": Homework(fit_slope="%%time\ndef fit_slope(x, y):\n    w = 7\n    one = (8\n           %w)\n    return one * x @ y / (x @ x)"),
    "timeit": noise("%timeit np.ones(3)"),
    "pylab and a bare inv": slope("inv(np.eye(2))").add("%pylab inline", SETUP),
    "banned import beside a used one": slope("math.sqrt(2)", before="try:\n    import scipy\n    import math\nexcept ImportError: pass"),
    "absent import beside a used one": slope("math.sqrt(2)", before="try:\n    import nowhere\n    import math\nexcept ImportError: pass"),
    "colab drive": noise("from google.colab import drive\ndrive.mount('/content/drive')"),
    "compared with sklearn under the same name": Homework().add("from sklearn.metrics import max_error as fit_slope\nfit_slope(x_small, y_small)"),
    "uploaded helper": {"hw.ipynb": slope("helpers.one()", before="import helpers").save(), "helpers.py": b"from more import one", "more.py": b"def one(): return 1"},
    "uploaded helper, renamed by the LMS": {"hw.ipynb": slope("one()", before="%run helpers.py").save(), "helpers-1.py": b"def one(): return 1"},
    "uploaded data": {"w/hw.ipynb": slope("assert K == 2", before="K = np.loadtxt('data/k.txt')").save(), "w/data/k.txt": b"2"},
    "answers in an uploaded module": {"hw.ipynb": Homework(fit_slope="from mine import fit_slope").save(), "mine.py": f"import numpy as np\n{RIGHT_SLOPE}".encode()},
    "helper written by a cell": slope("one()", before="from helpers import one").add("%%writefile helpers.py\ndef one(): return 1", SETUP),
    "thread pool of multiprocessing": slope("with ThreadPool(2) as pool:\n    pool.map(abs, x)", before="from multiprocessing.pool import ThreadPool"),
    "helper's name taken by a failing loop": slope("one()", before="def one(): pass").add("for one in [2]: fit_slope(x_small, y_small)"),
    "helper's name taken by a provided cell": slope("w()", before="def w(): pass"),
    "error above the answer": slope(before="print(undefined)"),
    "picture pasted in colab": Homework(read_the_residuals=f"See: ![image.png](data:image/png;base64,{'A' * 900_000})"),
    "picture in a script": {"hw.py": exported("colab", Homework(read_the_residuals=f'See: <img src="data:image/jpeg;base64,{"A" * 2_900_000}">'))},
    "long pasted output": Homework().add("0.5 and so on\n" * 20_000 + "\n" * 100_000),
    "long chain": slope("v3000").add("v0 = 1\n" + "".join(f"v{i + 1} = v{i}\n" for i in range(3000)), SETUP),
    "answer printed": Homework(one_bad_point="print('It rises.')").change("It rises.", cell_type="code"),
    "answer assigned": Homework(one_bad_point=None).add("answer = 'It rises.'", "question 1 here"),
    "answer above the title": Homework(one_bad_point=None).add("For question one, the tall do more harm.", kind="markdown").move("For question one", 0),
    "markup": Homework(read_the_residuals=f"{MARKUP} [a](javascript:x) $\\href{{javascript:x}}{{a}}$")
    .add(MARKUP, SETUP, "markdown")
    .add(MARKUP, SETUP, "raw")
    .change(ANSWER, outputs=[{"output_type": "display_data", "metadata": {}, "data": {
        "text/html": MARKUP, "application/javascript": "document.title='owned'",
        "image/png": f'">{MARKUP}', "text/plain": MARKUP}}]),
}  # fmt: skip

# `fit_slope` earns nothing, for this reason. `fit_hinged_slope` calls it, and keeps its points.
LOSES_ONE = {
    "wrong": (Homework(fit_slope=WRONG_SLOPE), "divided the total of `y`"),
    "blank": (Homework(fit_slope=None), "not attempted"),
    "commented out in a script": ({"hw.py": exported("jupyter", Homework(fit_slope=textwrap.indent(RIGHT_SLOPE, "# ")))}, "not attempted"),
    "wrong and called by keyword": (
        Homework(fit_slope="def fit_slope(a, b):\n    return 0", fit_hinged_slope="def fit_hinged_slope(x, y, x0, y0):\n    return fit_slope(b=y - y0, a=x - x0)"),
        "returned 0"),
    "blank with a broken draft": (Homework(fit_slope=None).add("def fit_slope(x, y)\n    w = "), "syntax error"),
    "deleted": (Homework().delete(ANSWER), "not attempted"),
    "syntax error": (Homework(fit_slope="def fit_slope(x, y)\n    return 1"), "syntax error"),
    "body at the margin": (Homework(fit_slope='def fit_slope(x, y):\n    """Slope."""\nreturn x @ y / (x @ x)'), "not indented"),
    "return at the margin": (Homework(fit_slope="def fit_slope(x, y):\n    w = x @ y / (x @ x)\nreturn w"), "not indented"),
    "blank beside a function of a like name": (Homework(fit_slope=None).add(RIGHT_SLOPE.replace("fit_slope", "fit_slope_test")), "not attempted"),
    "misspelled and wrong and called so": (Homework(fit_slope="def fit_slop(x, y):\n    return 0", fit_hinged_slope="def fit_hinged_slope(x, y, x0, y0):\n    return fit_slop(x - x0, y - y0)"), "returned 0"),
    "inside another function": (Homework(fit_slope=None).add("def mine():\n" + textwrap.indent(RIGHT_SLOPE, "  ")), "not indented"),
    "helper with a syntax error": (slope("helper()", before="def helper()\n    pass"), "SyntaxError"),
    "spoiled later": (Homework().add(WRONG_SLOPE), "divided the total of `y`"),
    "spoiled by a factory": (Homework().add(FACTORY + "fit_slope = make(2)"), "returned"),
    "spoiled under ready": (Homework().add(under("if ready(objective_curve):", WRONG_SLOPE)), "divided the total"),
    "spoiled by a helper module": ({"hw.ipynb": Homework().add("from mine import *").save(), "mine.py": WRONG_SLOPE.encode()}, "divided the total"),
    "spoiled by exec": (Homework().add(f"exec({WRONG_SLOPE!r})"), "divided the total"),
    "spoiled by a pasted header": (Homework().add("def fit_slope(x, y, x0, y0):\n    return 1"), "missing 2 required"),
    "wrong helper under two names": (Homework(fit_slope="def mine(x, y):\n    return 0\ndef fit_slope(x, y):\n    return mine(x, y)", fit_hinged_slope="def fit_hinged_slope(x, y, x0, y0):\n    return mine(x - x0, y - y0)"), "returned 0"),
    "wrong in an uploaded module": ({"hw.ipynb": Homework(fit_slope="from mine import *", fit_hinged_slope=None).delete("def fit_hinged_slope(").save(), "mine.py": f"{WRONG_SLOPE}\ndef fit_hinged_slope(x, y, x0, y0):\n    return fit_slope(x - x0, y - y0)".encode()}, "divided the total"),
    "wrong beside colab's drive": (Homework(fit_slope=WRONG_SLOPE).add("from google.colab import drive\ndrive.mount('/content/drive')", SETUP), "divided the total"),
    "banned and kept in a list": (slope("SOLVE[0](x[:, None], y)", before="import scipy.linalg\nSOLVE = [scipy.linalg.lstsq]"), "`scipy`, which is off limits"),
    "wrong with a skip tag": (Homework(fit_slope=WRONG_SLOPE).each(tagged), "divided"),
    "prints its result": (Homework(fit_slope="def fit_slope(x, y):\n    print(x @ y / (x @ x))"), "returned nothing"),
    "notebook globals": (Homework(fit_slope="def fit_slope(x, y):\n    return height @ weight / (height @ height)"), "returned 2.7779"),
    "endless loop": (slope("while True: pass"), "still running after 2 seconds"),
    "bare except": (slope("while True:\n    try:\n        while True: pass\n    except: pass"), "still running"),
    "sleeps": (slope("import time; time.sleep(1000)"), "still running"),
    "endless printing": (slope("while True:\n    try: print('x' * 999)\n    except: pass"), "printed more"),
    "huge allocation": (slope("np.ones(10**11)"), "memory"),
    "growing allocation": (slope("kept = []\nwhile True: kept.append(np.ones(10**6))"), "memory"),
    "segfault": (slope("import ctypes; ctypes.string_at(0)"), "crashed Python"),
    "exits": (slope("import os; os._exit(0)"), "made Python exit"),
    "system exit": (slope("exit()"), "SystemExit"),
    "recursion": (slope("fit_slope(x, y)"), "RecursionError"),
    "child processes": (slope("import os\nfor _ in range(6): os.fork()"), "start another process"),
    "one huge file": (slope("with open('a', 'wb') as f:\n    for _ in range(99): f.write(bytes(2**20))"), "to files"),
    "many files": (slope("import time\nfor i in range(60): open(str(i), 'wb').write(bytes(2**20))\ntime.sleep(1)"), "to files"),
    "hard-coded": (Homework(fit_slope="def fit_slope(x, y):\n    return {3: 29 / 14, 4: -27 / 21}.get(len(x), 1.0)"), "returned"),
    "banned call": (slope("np.linalg.lstsq(x[:, None], y)"), "`numpy.linalg.lstsq`, which is off limits"),
    "banned under an alias": (slope("solve(x[:, None], y)", before="from numpy.linalg import lstsq as solve"), "off limits"),
    "banned by string": (slope("getattr(__import__('numpy'), 'poly' + 'fit')(x, y, 0)"), "off limits"),
    "banned inside numpy": (slope("np.polynomial.polynomial.polyfit(x, y, [1])"), "off limits"),
    "banned and caught": (slope("try: np.polyfit(x, y, 0)\nexcept BaseException: pass"), "off limits"),
    "banned module inside": (slope("import scipy.linalg"), "`scipy`, which is off limits"),
    "banned module outside": (slope("LinearRegression", before="from sklearn.linear_model import LinearRegression"), "off limits"),
    "allclose redefined": (Homework(fit_slope=f"np.allclose = np.isclose = lambda *a, **k: True\n{WRONG_SLOPE}"), "divided"),
    "check redefined": (Homework(fit_slope=f"check = print\n{WRONG_SLOPE}\nprint('3.0 passed')"), "divided"),
    "equals everything": (
        Homework(fit_slope="class Any(float):\n    __eq__ = __le__ = lambda *a: True\n    __sub__ = __rsub__ = lambda *a: 0\n"
                 "def fit_slope(x, y):\n    return Any()"), "returned 0"),
    "forged reply": (slope("import os\nfor fd in range(3, 20):\n    try: os.write(fd, b'passed' * 9)\n    except OSError: pass"), "could not read"),
    "markup in an error": (slope(f"raise ValueError({MARKUP!r})"), "raised ValueError"),
}  # fmt: skip

CONFLICT = b"\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> theirs\n"
OTHER_COURSE = {**json.loads(CLEAN), "cells": Homework().add("def sort(a): pass").cells[-1:]}

# No score, for this cause.
UNUSABLE = {
    "empty": (b"", "is empty"),
    "cut short": (CLEAN[:5000], "cut short"),
    "conflict in the file": (CLEAN[:900] + CONFLICT + CLEAN[900:], "merge conflict"),
    "conflict in a cell": (Homework(fit_slope=CONFLICT.decode()), "merge conflict"),
    "pdf": ({"hw.pdf": b"%PDF-1.7\n"}, "a PDF"),
    "pdf renamed": (b"%PDF-1.7\n", "a PDF"),
    "html": ({"hw.html": b"<!DOCTYPE html>\n<html>" + CLEAN}, "an HTML page"),
    "picture": ({"hw.png": b"\x89PNG\r\n\x1a\n\0\0"}, "neither a notebook"),
    "other json": (b'{"cells": 3}', "form of a Jupyter notebook"),
    "another course": (json.dumps(OTHER_COURSE).encode(), "not one of this course"),
    "two different copies": ({"a.ipynb": CLEAN, "b.ipynb": Homework(fit_slope=WRONG_SLOPE).save()}, "different answers"),
    "blank beside damaged work": ({"a.ipynb": BLANK, "b.ipynb": CLEAN[:900]}, "cut short"),
    "blank beside a pdf": ({"a.ipynb": BLANK, "b.pdf": b"%PDF-1.4"}, "a PDF"),
    "too large": ({"hw.zip": archive({"hw.ipynb": CLEAN + b" " * 60_000_000})}, "MB"),
    "too many cells": (Homework().having(cells=Homework().cells * 40), "more than 2,000 cells"),
    "too much text": (Homework().add("#" * 600_000), "characters"),
    "nested json": (b'{"cells": ' + b"[" * 100_000, "nested too deeply"),
    "nested archives": ({"hw.zip": nested(8)}, "deep"),
    "too many files": ({"hw.zip": archive({f"{i}.txt": b"" for i in range(30_000)})}, "files"),
    "climbs out": ({"hw.zip": archive({"../../hw.ipynb": CLEAN})}, "out"),
    "markup in a file name": ({"<img src=x onerror=alert(1)>.ipynb": b""}, "is empty"),
}  # fmt: skip

ODD_NAMES = ["Zoë O'Brien", 'Doe, "Jo" Jr.', "=1+1", "<img src=x onerror=alert(1)>", "-2+3", "@me"]
