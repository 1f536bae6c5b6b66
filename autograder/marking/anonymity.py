"""Takes students' names and ids out of their work."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from html import escape

from autograder.formats.text import words
from autograder.people import Person

HIDDEN = "[name]"
# A shorter id, or a shorter number, may well be a part of the answer.
MIN_ID_LETTERS, MIN_ID_DIGITS = 4, 6
WORD = re.compile(r"[^\W\d_]+")
# Tags and entities. A link's address is searched like text.
MARKUP = re.compile(r"(<(?!a )[^<>]*>|<a |&\w+;)")


class Names:
    """Hides anyone's email or id, and each part of the name of the author, or of anyone whose first
    and last names both occur. A part that is a word of the lesson, such as Short, may stand alone.
    """

    def __init__(self, people: Iterable[Person], lesson_words: Collection[str]) -> None:
        self.lesson_words = lesson_words
        # Each phrase, with the words that must occur for it to be looked for.
        signs = {x: words(x) for person in people for x in _phrases(person)}
        signs = {x: [own[0], own[-1]] if " " in x else own for x, own in signs.items() if own}
        counts = Counter(word for own in signs.values() for word in own)
        self._by_rarest_word: dict[str, list[tuple[str, set[str]]]] = defaultdict(list)
        for phrase, own in signs.items():
            if phrase not in lesson_words:
                self._by_rarest_word[min(own, key=counts.__getitem__)].append((phrase, set(own)))

    def hide(self, html: str, authors: Iterable[Person]) -> str:
        """`html` is sanitized or escaped."""
        present = _words_in(html)
        candidates = (x for word in present for x in self._by_rarest_word.get(word, []))
        phrases = [phrase for phrase, signs in candidates if signs <= present]
        names = [words(x.name) for x in authors] + [words(x) for x in phrases if " " in x]
        joined = {"".join(x) for name in names if name[1:] for x in (name, name[::-1])}
        parts = {part for name in names for part in name if part[1:]} | joined
        parts = {part for part in parts & present if part not in self.lesson_words}
        if not phrases and not parts:
            return html

        def hide_word(found: re.Match[str]) -> str:
            # In lower case, a name such as Young is an ordinary word, unless it is in a path.
            is_in_path = found.string[found.start() - 1 : found.start()] in ("/", "\\", "_")
            is_name = not found[0].islower() or is_in_path or found[0] in joined
            return HIDDEN if is_name and "".join(words(found[0])) in parts else found[0]

        def hide_in(text: str) -> str:
            for phrase in sorted(phrases, key=len, reverse=True):
                alone = rf"(?i)(?<![^\W_]){re.escape(escape(phrase, quote=False))}(?![^\W_])"
                text = re.sub(alone, HIDDEN, text)
            return WORD.sub(hide_word, text)

        pieces = enumerate(MARKUP.split(html))
        return "".join(piece if place % 2 else hide_in(piece) for place, piece in pieces)


def _phrases(person: Person) -> list[str]:
    ids = [*person.keys, person.email.partition("@")[0]]
    ids = [x for x in ids if len(x) >= (MIN_ID_DIGITS if x.isdecimal() else MIN_ID_LETTERS)]
    return [*ids, *([person.name.lower()] if " " in person.name else [])]


@lru_cache(maxsize=256)
def _words_in(html: str) -> frozenset[str]:
    return frozenset(words(MARKUP.sub(" ", html)))
