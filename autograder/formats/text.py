"""Text as other programs and people write it."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from autograder.errors import LinlabError

MAX_LISTED = 10


def decode(data: bytes, legacy: str = "cp1252") -> tuple[str, str]:
    """The text in `data`, and the name of its encoding."""
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", legacy])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise LinlabError(f"{path} cannot be read: {error.strerror}.") from error


def words(text: str) -> list[str]:
    """The runs of letters and of digits in `text`, without case or accents."""
    plain = text.casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain)
        plain = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    return re.findall(r"\d+|[^\W\d_]+", plain)


def squash(text: str) -> str:
    """`text` in a form that ignores case, accents, spaces and punctuation."""
    return "".join(words(text))


def listed(items: Iterable[str], most: int = MAX_LISTED) -> str:
    """The first few of `items`, for use in a sentence."""
    names = list(items)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
