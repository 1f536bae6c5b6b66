"""Sets TeX as MathML, which browsers draw themselves."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

# Names that the converter knows, for environments that it lacks or would number.
ENVIRONMENTS = {"aligned": "split", "align": "align*", "eqnarray": "align*", "gather": "matrix"}
ENVIRONMENTS |= {"eqnarray*": "align*", "gather*": "matrix", "gathered": "matrix"}
ENVIRONMENT = re.compile(r"\\(begin|end) ?\{([a-z]+\*?)\}")
# A few commands that use each other can expand to any size.
DEFINITION = re.compile(r"\\(?:def|(?:re)?new(?:command|environment))")


def formula_html(tex: str, is_block: bool, as_typed: str) -> str:
    """A formula that cannot be set is shown as it was typed."""
    return _mathml(tex, is_block) or f"<code>{escape(as_typed)}</code>"


@lru_cache(maxsize=4096)
def _mathml(tex: str, is_block: bool) -> str:
    from latex2mathml.converter import convert_to_element

    if DEFINITION.search(tex):
        return ""
    tex = ENVIRONMENT.sub(_as_group, tex)
    tex = re.sub(r"(?<!\\)%", r"\\%", tex)  # In TeX, it would hide the rest of the line.
    try:
        math = convert_to_element(tex, display="block" if is_block else "inline")
        for element in math.iter():
            element.text = element.text and unescape(element.text)
        return tostring(math, encoding="unicode")
    except Exception:  # The converter's errors have no common base, and any text may come here.
        return ""


def _as_group(found: re.Match[str]) -> str:
    """Without braces around it, the converter misplaces a matrix's exponent."""
    command = f"\\{found[1]}{{{ENVIRONMENTS.get(found[2], found[2])}}}"
    return "{" + command if found[1] == "begin" else command + "}"
