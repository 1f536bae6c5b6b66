"""Students' text, math and pictures are shown, and stay text and pictures."""

import base64
import io
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from autograder.marking.anonymity import Names
from autograder.people import Person, alias
from autograder.rendering.cells import cell_html
from autograder.rendering.markdown import markdown_html
from autograder.rendering.sanitizer import TAGS
from autograder.runner import Cell
from tests.marking.page import photo


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def encoded(content):
    return base64.b64encode(content).decode()


def pictures_in(html):
    sources = (img["src"].partition(",")[2] for img in parsed(html).select("img[src]"))
    return [Image.open(io.BytesIO(base64.b64decode(each))) for each in sources]


@pytest.mark.parametrize(
    ("text", "selector", "shown"),
    [
        ("\\begin{align} a &= b \\\\ &< c \\end{align}", "mtr", ["a=b", "<c"]),
        ("So\n$$\\begin{aligned} a &= b\n- c \\end{aligned}$$", "mtr", ["a=b−c"]),
        ("$a_1 * b$ and $c * d_2$", "math", ["a1*b", "c*d2"]),
        ("\\(a\\) and \\[b\\]", "math", ["a", "b"]),
        ("$\\begin{pmatrix} a \\end{pmatrix}^T$", "msup > *", ["(a)", "T"]),
        ("| Model | A |\n|---|---|\n| $|w|$ | 30 |", "td", ["|w|", "30"]),
        ("`$a$` and\n\n```\n$b$ <i>\n```\n\n    $c$", "code", ["$a$", "$b$ <i>\n", "$c$\n"]),
        ("2*500*x / x**2, *and* y**2", "p", ["2*500*x / x**2, and y**2"]),
        ("$9% x$", "math", ["9%x"]),
        ("[Answer]: tall", "p", ["[Answer]: tall"]),
        ("It costs \\$5, or \\$6.", "p", ["It costs $5, or $6."]),
        ("$\\left( a$", "code", ["$\\left( a$"]),
        ("x<sub>j</sub> <y and z> 1", "p", ["xj <y and z> 1"]),
        ("Hi <script>alert(1)</script>", "p", ["Hi <script>alert(1)</script>"]),
    ],
)
def test_text_shows_as_in_jupyter(text, selector, shown):
    assert [each.get_text() for each in parsed(markdown_html(text)).select(selector)] == shown


PIECES = [*"<>$`[]()!\\\n:&\"'={}", "\n\n", "script", "<img src=", " onerror=", "javascript:a"]
PIECES += ["<a href=", "\\href{", "\\text{", "<math>", "<mtext>", "<style>", " id=", " style="]
PIECES += ["<svg>", "<!--", "\ufdd00\ufdd0", "data:text/html,a", "<table><td ", " class="]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_becomes_active(text):
    output = {"outputs": [{"data": {"text/html": text}}]}
    for cell in (Cell("markdown", text), Cell("code", "", saved=output)):
        for tag in parsed(cell_html(cell, {})).select(":not(pre.python, pre.python *, .missing)"):
            assert tag.name in TAGS and not tag.get("href") and not tag.get("src")
            assert not [x for x in tag.attrs if x.startswith("on") or x in ("id", "class")]


@pytest.mark.parametrize(
    "tex", ["(" * 2_000, "\\sqrt{" * 700 + "}" * 700, "\\newcommand{\\a}{\\a\\a}\\a", "\\"]
)
def test_any_formula_leaves_the_rest_readable(tex):
    assert "the rest" in markdown_html(f"${tex} $ the rest")


def test_a_large_photo_is_scaled_turned_upright_and_loses_what_the_camera_noted():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ann Ash"})  # Turned by a quarter, and the photographer.
    pasted = {"my photo.jpg": {"image/jpeg": encoded(photo(size=(4000, 3000), exif=exif))}}
    cell = Cell("markdown", "![a](attachment:my photo.jpg)", saved={"attachments": pasted})
    (shown,) = pictures_in(cell_html(cell, {}))
    assert shown.size == (1200, 1600) and not shown.getexif()


@pytest.mark.parametrize("format", ["PNG", "GIF", "WEBP", "BMP", "TIFF"])
@pytest.mark.parametrize(
    "text", ["![](pics/My%20Scan.x)", '<img src="C:\\pics\\my scan.x">', "See my scan.x"]
)
def test_an_uploaded_picture_is_shown_once_however_it_is_named(text, format):
    html = cell_html(Cell("markdown", text), {"My Scan.x": encoded(photo(format=format))})
    assert [each.size for each in pictures_in(html)] == [(400, 300)]


def test_an_iphone_s_format_is_shown():
    heic = encoded(Path(__file__).with_name("navy.heic").read_bytes())
    (shown,) = pictures_in(cell_html(Cell("markdown", "a.HEIC"), {"a.HEIC": heic}))
    assert shown.size == (40, 30) and shown.format == "JPEG"


def test_a_picture_that_cannot_be_shown_is_never_passed_over_in_silence():
    cell = Cell("markdown", "![](gone.png) ![](cut.jpg) ![](https://a.org/b) ![](C:\\x.png)")
    html = cell_html(cell, {"cut.jpg": encoded(photo()[:200])})
    assert not pictures_in(html) and len(parsed(html).select(".missing")) == 4


def test_code_shows_with_its_plot_table_and_error():
    outputs = [{"data": {"image/png": encoded(photo(format="PNG")), "text/plain": "<Figure>"}}]
    outputs += [{"data": {"text/html": ["<style>a{}</style><table><td>", "7</td></table>"]}}]
    outputs += [{"ename": "NameError", "evalue": "no <w>"}]
    html = cell_html(Cell("code", "plot()", saved={"outputs": outputs}), {})
    assert len(pictures_in(html)) == 1
    assert parsed(html).get_text().split() == ["plot()", "7NameError:", "no", "<w>"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("By Zoë Young (zy1234)", "By [name] ([name])"),
        ("Zoe says that young people", "[name] says that young people"),
        ("/Users/zoeyoung/lab, /home/young", "/Users/[name]/lab, /home/[name]"),
        ("I asked will short, w.s@example.edu", "I asked [name], [name]"),
        ("Wong, <b>Mia</b> and\nMia\nWong", "[name], <b>[name]</b> and\n[name]\n[name]"),
        ("Short people, among 30", "Short people, among 30"),
    ],
)
def test_names_are_hidden_and_ordinary_words_are_not(text, shown):
    author = Person("zy1234", "Zoë Young")
    other = Person("30", "Will Short", (alias("id", "w.s@example.edu"),))
    names = Names([author, other, Person("m", "Mia Lin Wong")], {"short", "people"})
    assert names.hide(f"<p>{text}</p>", [author]) == f"<p>{shown}</p>"
