"""Student ids that are safe as folder names on every system."""

import hashlib
import re
import unicodedata

from autograder.people import ANY_ID, Person, alias

MAX_ID_BYTES = 100  # In bytes, well below the file systems' 255.
SAFE = re.compile(r"\w([\w.@+-]*[\w@+-])?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def identify(given_id: str, name: str = "", email: str = "", kind: str = ANY_ID) -> Person:
    """Return a person with this id of that kind. Our own id is the same, if that is safe."""
    # macOS spells accents as two characters in file names. Stray bytes cannot be stored.
    given_id = unicodedata.normalize("NFC", given_id.encode(errors="backslashreplace").decode())
    aliases = tuple(
        dict.fromkeys([alias(kind, given_id), *([alias(kind, email)] if "@" in email else [])])
    )
    short = len(given_id.encode()) <= MAX_ID_BYTES
    if short and SAFE.fullmatch(given_id) and not WINDOWS_DEVICE.match(given_id):
        return Person(given_id, name, aliases)
    return Person(safe_id(given_id), name or given_id, aliases)


def safe_id(text: str) -> str:
    """A safe id that still reads like `text`, and differs for every text."""
    readable = "_".join(re.findall(r"[^\W_]+", text))[:22] or "student"
    return f"{readable}-{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def label(person: Person) -> str:
    """The person as a message names them."""
    return f"{person.name} ({person.id})" if person.name else person.id
