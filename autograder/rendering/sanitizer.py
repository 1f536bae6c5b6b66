"""The one place that says which HTML a student's work may put into our pages."""

import re
from collections.abc import Callable
from html import escape
from string import ascii_lowercase

import nh3

TEXT_TAGS = """a b blockquote br center code dd del div dl dt em font h1 h2 h3 h4 h5 h6 hr i img
    ins kbd li mark ol p pre s small span strike strong sub sup table tbody td tfoot th thead tr tt
    u ul"""
MATH_TAGS = """math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle
    msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATH_ATTRIBUTES = """accent columnalign display displaystyle fence form largeop linethickness lspace
    mathvariant maxsize minsize movablelimits notation rspace stretchy width"""
TAGS = {*TEXT_TAGS.split(), *MATH_TAGS.split()}
ATTRIBUTES = {
    "a": {"href"},
    "img": {"src"},
    "ol": {"start"},
    **{tag: {"colspan", "rowspan", "style"} for tag in ("td", "th")},
    **{tag: set(MATH_ATTRIBUTES.split()) for tag in MATH_TAGS.split()},
}
TAG = re.compile(r"<[/!?]?([\w-]*)")
WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def sanitized(html: str, picture: Callable[[str], str | None] = lambda _: None) -> str:
    """Return the HTML with nothing in it that can run, load, or pass for a part of our page.

    `picture` turns the address of a picture into a `data:` address of our own making.
    """

    def checked(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return picture(value)
        return None if attribute == "href" and not WEB_ADDRESS.match(value) else value

    return nh3.clean(
        html,
        tags=TAGS,
        attributes=ATTRIBUTES,
        attribute_filter=checked,
        # `checked` decides. A single letter is a drive in Windows.
        url_schemes={"http", "https", "data", "attachment", "file", *ascii_lowercase},
        filter_style_properties={"text-align"},
        set_tag_attribute_values={"a": {"target": "_blank"}, "img": {"alt": "A picture"}},
    )


def with_other_tags_as_text(html: str) -> str:
    """The sanitizer drops a tag that it does not allow, but `a <b2 and c> d` may be an answer."""
    return TAG.sub(lambda tag: tag[0] if tag[1].lower() in TAGS else escape(tag[0]), html)
