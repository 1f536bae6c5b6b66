"""Markdown with math, as Jupyter shows it."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup

from autograder.rendering.formulas import formula_html
from autograder.rendering.sanitizer import sanitized, with_other_tags_as_text

# Longer text is shown as it was typed.
MAX_CHARACTERS = 50_000
# One character of a formula, which cannot reach over an empty line.
INSIDE = r"(?:\\.|(?!\n[ \t]*\n)[^\\$])"
# As in Jupyter, math is taken out first, so that its `*`, `_` and `|` are not read as Markdown.
# So is the `*` of `2*500*x`, which Jupyter would swallow.
CODE_OR_MATH = re.compile(
    rf"""^[ ]*(?P<fence>`{{3,}}|~{{3,}})[^`\n]*\n.*?(?:^[ ]*(?P=fence)|\Z)
    | (?P<ticks>`{{1,3}})[^`\n]+(?P=ticks) | \\\$
    | (?P<times>(?<=[\w)\]])\*\*?(?=[\w(]))
    | \$\$(?P<block>{INSIDE}{{1,5000}}?)\$\$
    | \$(?P<inline>{INSIDE}{{1,5000}}?)\$
    | \\\\?\[(?P<bracketed>(?:(?!\\\[).){{1,5000}}?)\\\\?\]
    | \\\\?\((?P<parenthesized>(?:(?!\\\().){{1,5000}}?)\\\\?\)
    | (?P<environment>\\begin\{{(?P<name>[a-z]+\*?)\}}.{{1,5000}}?\\end\{{(?P=name)\}})""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
# A character that Unicode never assigns.
MARK = "\ufdd0"
PLACEHOLDER = re.compile(rf"{MARK}(\d+){MARK}")
# Jupyter's own names for pasted pictures may hold spaces, which Markdown allows only in brackets.
PICTURE_ADDRESS = re.compile(r"(!\[[^\]\n]{0,200}\]\()([^<>()\"\n]{1,300})\)")
CODE = re.compile(r"(<code[^<>]*>.*?</code>)", re.DOTALL)


@lru_cache(maxsize=512)
def markdown_html(text: str) -> Markup:
    """For text that comes with no pictures."""
    return markdown_with_pictures(text, lambda _: None)


def markdown_with_pictures(text: str, picture: Callable[[str], str | None]) -> Markup:
    """`picture` is as for `sanitized`."""
    if len(text) > MAX_CHARACTERS:
        return Markup("<pre>{}</pre>").format(text)
    formulas: list[re.Match[str]] = []

    def take_out(found: re.Match[str]) -> str:
        if not found.lastgroup or found.lastgroup in ("fence", "ticks"):
            return found[0]
        formulas.append(found)
        return f"{MARK}{len(formulas) - 1}{MARK}"

    def put_back(html: str, is_code: bool) -> str:
        show = (lambda found: escape(found[0])) if is_code else _formula
        return PLACEHOLDER.sub(lambda place: show(formulas[int(place[1])]), html)

    text = CODE_OR_MATH.sub(take_out, text.replace(MARK, ""))
    html = _parser().render(PICTURE_ADDRESS.sub(r"\1<\2>)", text))
    parts = (put_back(part, bool(place % 2)) for place, part in enumerate(CODE.split(html)))
    return Markup(sanitized("".join(parts), picture))


def _formula(found: re.Match[str]) -> str:
    if (kind := found.lastgroup or "") == "times":
        return found[0]
    return formula_html(found[kind], kind not in ("inline", "parenthesized"), found[0])


@cache
def _parser() -> MarkdownIt:
    def raw_html(_: Any, tokens: Any, place: int, *__: Any) -> str:
        return with_other_tags_as_text(tokens[place].content)

    def definition(_: Any, tokens: Any, place: int, *__: Any) -> str:
        """Markdown hides a line such as `[Answer]: tall`, as the address for a link."""
        found = tokens[place].meta
        line = f"[{found['label']}]: {unquote(found['url'])} {found['title']}".strip()
        return "" if found["url"].startswith("attachment:") else f"<p>{escape(line)}</p>"

    parser = MarkdownIt("commonmark", {"inline_definitions": True})
    parser.enable(["table", "strikethrough"]).add_render_rule("definition", definition)
    for kind in ("html_block", "html_inline"):
        parser.add_render_rule(kind, raw_html)
    return parser
