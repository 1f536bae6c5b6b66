"""Whatever the student's side sends or saves, the grader neither crashes nor is fooled."""

import contextlib
import json
import socket

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.repair.display import inert, notebook_for_staff
from autograder.repair.notebook import Unusable, read_notebook
from autograder.repair.work import Work
from autograder.runner import Cell
from autograder.sandbox.channel import SIZES, Channel
from autograder.sandbox.peer import Peer, RemoteError
from autograder.sandbox.wire import Decoder, Encoder, Garbled
from tests.support import WRITTEN, Homework, lesson

WORDS = ["list", "tuple", "dict", "objects", "array", "generator", "mine", "yours", "other"]
WORDS += ["call", "return", "raise", "<f8", "|O", "|b1", "ValueError", "SystemExit"]
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
TREES = st.recursive(
    SCALARS | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.builds(
            lambda tag, rest: [tag, *rest], st.sampled_from(WORDS), st.lists(inner, max_size=3)
        )
        | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=12,
)
NUMBERS = st.lists(st.integers(-2, 2**70), max_size=5)
SHAPED = st.tuples(st.just("array"), st.sampled_from(["<f8", "|O"]), NUMBERS)
VALUES = TREES | SHAPED | st.tuples(st.just("generator"), NUMBERS)
MESSAGES = (
    TREES
    | st.tuples(
        st.just("return"),
        VALUES,
        st.lists(NUMBERS | TREES, max_size=2),
        st.dictionaries(st.sampled_from("012"), VALUES),
    )
    | st.tuples(st.just("raise"), st.sampled_from(WORDS) | st.text(), SCALARS)
    | st.tuples(
        st.just("call"),
        st.integers(-1, 1) | TREES,
        st.just(["tuple", []]) | VALUES,
        st.just(["dict", {}]) | TREES,
    )
)


def converse(data):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(data)
        theirs.shutdown(socket.SHUT_WR)
        with contextlib.suppress(Garbled, RemoteError, EOFError):
            Peer(Channel(ours), []).call(0, (np.random.default_rng(0), len), {})


@settings(max_examples=400)
@given(MESSAGES, st.binary(max_size=64))
def test_any_message_gives_a_value_or_a_known_refusal(message, blob):
    text = json.dumps(message).encode()
    converse(SIZES.pack(len(text), len(blob)) + text + blob)


@given(st.binary(max_size=60))
@example(SIZES.pack(50_000, 0) + b"[" * 50_000)
@example(SIZES.pack(5_000, 0) + b"9" * 5_000)
def test_any_bytes_give_a_known_refusal(data):
    converse(data)


@given(
    arrays.arrays(
        arrays.floating_dtypes(endianness="=") | arrays.integer_dtypes(endianness="="),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_cross_unchanged(array):
    encoder = Encoder(lambda function: [])
    tree = json.loads(json.dumps(encoder.encode((array.T, [array]))))
    first, (second,) = Decoder(lambda *_: None, bytes(encoder.blob)).decode(tree)
    np.testing.assert_array_equal(first, array.T, strict=True)
    np.testing.assert_array_equal(second, array, strict=True)


def test_an_empty_array_cannot_be_huge():
    with pytest.raises(Garbled):
        Decoder(lambda *_: None, b"").decode(["array", "<f8", [10**12, 0]])


def repair_fully(content):
    try:
        work = Work(lesson(), read_notebook(content).cells)
    except Unusable:
        return
    json.dumps([work.substance(), work.repairs(), notebook_for_staff(lesson(), work.rebuilt())])


CLEAN = Homework().save()
FIELDS = ["cell_type", "source", "id", "metadata", "outputs", "attachments"]
PIECES = [
    "def fit_slope(x, y):",
    "\n",
    "    ",
    "return x",
    "(",
    ")",
    '"""',
    "%",
    "!",
    "\\",
    "\0",
    "@",
    "\ud800",
]
PIECES += [
    "import a.b as np",
    "lambda: 0",
    "=",
    "fit_slope",
    "global x",
    "class A:",
    "# %%",
    "#",
    "nonlocal x",
    "*",
    "from . import ",
]


@given(st.integers(0, len(CLEAN)), st.integers(0, 200), st.binary(max_size=6))
def test_any_damage_to_the_file_is_read_or_refused(start, length, patch):
    repair_fully(CLEAN[:start] + patch + CLEAN[start + length :])


@given(st.integers(0, 50), st.sampled_from(FIELDS), TREES)
def test_any_value_in_a_cell_is_read_or_refused(place, field, value):
    homework = Homework()
    homework.cells[place][field] = value
    repair_fully(homework.save())


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example("(" * 5_000)
@example("x = " + "1 + " * 20_000 + "1")
@example("x = " + "-" * 20_000 + "1")
@example("x = 0x" + "f" * 10_000)
def test_any_text_in_a_code_cell_or_script_is_read_or_refused(source):
    repair_fully(Homework(fit_slope=source).save())
    repair_fully(source.encode(errors="surrogatepass"))


@settings(max_examples=30)
@given(st.randoms(use_true_random=False))
def test_the_order_of_labeled_cells_does_not_change_the_answers(random):
    shuffled = Homework()
    random.shuffle(shuffled.cells)
    work, clean = (Work(lesson(), read_notebook(each).cells) for each in (shuffled.save(), CLEAN))
    assert {name: work.written.text(name) for name in WRITTEN} == WRITTEN
    lines = [
        {k: set(v.splitlines()) for k, v in each.substance().items()} for each in (work, clean)
    ]
    assert lines[0] == lines[1]


@given(
    st.lists(
        st.sampled_from([*"<>$`[]()!\\\n:&", "script", "img ", "javascript:a", "href{a}", "&lt;"])
    ).map("".join)
)
def test_inert_text_renders_no_active_element(text):
    from bs4 import BeautifulSoup
    from nbconvert.filters import markdown2html

    page = BeautifulSoup(markdown2html(inert(text)), "html.parser")
    assert not page.find_all(["script", "img", "a"])


def test_math_and_pasted_pictures_survive_in_a_written_answer():
    saved = {"attachments": {"a b.png": {"image/png": "AAAA"}}}
    cell = Cell("markdown", "$a < b$ and 1 < 2 ![x](attachment:a b.png)", "own", "", saved)
    (shown,) = notebook_for_staff(lesson(), [(cell, True)])["cells"]
    assert shown["source"] == "$a \\lt  b$ and 1 &lt; 2 \n\n![](attachment:0.png)"
    assert shown["attachments"] == {"0.png": {"image/png": "AAAA"}}
