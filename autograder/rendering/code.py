"""Python code in color, and the grader's sentences about it."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from markupsafe import Markup, escape

# Longer code is shown without color, which is slow to work out.
MAX_HIGHLIGHTED = 10_000


def sentence_html(text: str) -> Markup:
    """Escaped text, with what is between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=256)
def python_html(source: str) -> Markup:
    html = escape(source) if len(source) > MAX_HIGHLIGHTED else Markup(_highlighter()(source))
    return Markup('<pre class="python">{}</pre>').format(html)


@cache
def _highlighter() -> Callable[[str], str]:
    """A function that colors Python code. It is made on first use, since Pygments loads slowly."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    lexer, formatter = PythonLexer(), HtmlFormatter(nowrap=True)
    return lambda source: highlight(source, lexer, formatter)
