"""Concept questions: one choice, several, or a number. `check`, the grader and quizzes use this."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Real
from string import ascii_lowercase
from typing import Any

import numpy as np

PLACEHOLDER = re.compile(r"\[\[([A-Za-z_]\w*)(?::([^\]]+))?\]\]")
Given = frozenset[str] | float


class UnclearAnswer(ValueError):
    """The message says what form the answer must have."""


@dataclass(frozen=True)
class Option:
    text: str
    is_right: bool = False
    why: str = ""


@dataclass(frozen=True)
class Concept:
    ask: str
    # None for a number.
    options: tuple[Option, ...] = ()
    several: bool = False
    # For a number: code that sets `answer` and the placeholders in `ask`, and may use `rng`.
    code: str = ""
    answer: float = 0
    # As a number, or as a share of the answer, such as "1%".
    tolerance: float | str = 0
    why: str = ""

    @staticmethod
    def from_plain(fields: dict[str, Any]) -> "Concept":
        return Concept(**{**fields, "options": tuple(Option(**x) for x in fields["options"])})

    @property
    def lettered(self) -> dict[str, Option]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    @property
    def key(self) -> str:
        right = [letter for letter, option in self.lettered.items() if option.is_right]
        return ", ".join(right) if self.options else f"{self.answer:.6g}"

    @property
    def has_fresh_numbers(self) -> bool:
        return "rng" in self.code

    @property
    def instruction(self) -> str:
        if self.options:
            return "Choose all that apply." if self.several else "Choose one."
        return f"Give a number, to within {self.tolerance}." if self.tolerance else "Give a number."

    @property
    def markdown(self) -> str:
        options = "".join(f"\n- **({x})** {each.text}" for x, each in self.lettered.items())
        return f"{self.ask} *{self.instruction}*\n{options}".strip()

    def drawn(self, rng: np.random.Generator) -> "Concept":
        """Return it with numbers in place of its placeholders, and with the answer for those."""
        if self.options:
            return self
        names: dict[str, Any] = {"np": np, "rng": rng}
        exec(self.code, names)

        def filled(text: str) -> str:
            return PLACEHOLDER.sub(lambda found: _spelled(names[found[1]], found[2]), text)

        answer = float(names["answer"])
        return replace(self, ask=filled(self.ask), why=filled(self.why), answer=answer)

    def without_key(self) -> "Concept":
        options = tuple(Option(each.text) for each in self.options)
        return Concept(self.ask, options, self.several, tolerance=self.tolerance)

    def read(self, value: Any) -> Given:
        """Return the letters or the number that a student's value stands for."""
        value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        return self._letters(value) if self.options else _number(value)

    def judge(self, given: Given) -> tuple[bool, str]:
        """Return whether the answer is right, and what can be said about it."""
        if isinstance(given, float):
            is_share = isinstance(self.tolerance, str)
            margin = float(str(self.tolerance).rstrip("% ")) * (
                self.answer / 100 if is_share else 1
            )
            is_right = abs(given - self.answer) <= abs(margin) + 1e-9 * abs(self.answer) + 1e-12
            return is_right, self.why if is_right else ""
        chosen = {x: option for x, option in self.lettered.items() if x in given}
        if wrong := [option for option in chosen.values() if not option.is_right]:
            return False, wrong[0].why
        if len(chosen) < sum(option.is_right for option in self.options):
            return False, "What you chose is right, but so is more."
        return True, " ".join(filter(None, [*(each.why for each in chosen.values()), self.why]))

    def _letters(self, value: Any) -> frozenset[str]:
        parts = value if isinstance(value, list | tuple) else [value]
        letters = frozenset(x for part in parts for x in self._letters_in(part))
        if letters and letters <= self.lettered.keys() and (self.several or len(letters) == 1):
            return letters
        span = f"from a to {ascii_lowercase[len(self.options) - 1]}, in quotes"
        example = (
            f'letters {span}, as in "a, b"' if self.several else f'one letter {span}, as in "a"'
        )
        raise UnclearAnswer(f"should be {example}")

    def _letters_in(self, part: Any) -> list[str]:
        text = part.strip().casefold() if isinstance(part, str) else "?"
        # The option's own words, with or without its letter.
        for letter, option in self.lettered.items():
            words = re.escape(option.text.casefold().rstrip("."))
            if len(text) > 1 and re.fullmatch(rf"(\(?{letter}[).:] *)?{words}\.?", text):
                return [letter]
        return list(re.sub(r"\band\b|[\s,;&().\[\]]", "", text))


def _number(value: Any) -> float:
    if isinstance(value, list) and len(value) == 1:
        return _number(value[0])
    with suppress(ValueError, ArithmeticError):
        if isinstance(value, str):
            top, _, bottom = value.partition("/")
            value = Fraction(float(top)) / Fraction(float(bottom or 1))
        if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    raise UnclearAnswer("should be one number, with a point for decimals, as in 1.5")


def _spelled(value: Any, format_spec: str | None) -> str:
    if isinstance(value, str):
        return value
    return ", ".join(format(each, format_spec or ".10g") for each in np.ravel(value).tolist())
