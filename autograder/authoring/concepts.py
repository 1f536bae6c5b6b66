"""Reads a concept question from a lesson's source. Mistakes raise `ValueError`."""

import math
import re
from typing import Any

import numpy as np

from autograder.files import digest_of
from autograder.runner import Concept, Json, Option

CONCEPT_KEYS = {"ask", "options", "several", "tolerance", "why"}
MAX_OPTIONS = 12
# A generator is tried this often, so that it does not first fail on a student or in a quiz.
TRIAL_DRAWS = 200


def read_concept(metadata: Json, code: str) -> Concept:
    ask, why = _text(metadata.get("ask"), "ask"), _text(metadata.get("why", ""), "why")
    if "options" in metadata:
        return _choice(ask, why, metadata)
    tolerance = metadata.get("tolerance")
    if not re.fullmatch(r"\d*\.?\d+(e-?\d+)? ?%?", str(tolerance)):
        raise ValueError("give `options`, or for a number a `tolerance` such as 0.01, 1% or 0")
    tolerance = str(tolerance) if str(tolerance).endswith("%") else float(str(tolerance))
    concept = Concept(ask, code=code, tolerance=tolerance, why=why)
    for seed in range(TRIAL_DRAWS if concept.has_fresh_numbers else 1):
        _drawn(concept, seed)
    return concept


def first_version(template: Concept, name: str) -> Concept:
    """Return the version for the handout, which is the same at every build."""
    return _drawn(template, int(digest_of(name.encode()), 16))


def explanation(concept: Concept) -> str:
    """Return the answer with all its reasons, in Markdown."""
    reasons = [f"- **({x})** {each.why}" for x, each in concept.lettered.items() if each.why]
    return "\n".join([f"**Answer: {concept.key}.** {concept.why}", "", *reasons]).strip()


def _choice(ask: str, why: str, metadata: Json) -> Concept:
    listed = metadata["options"]
    if not isinstance(listed, list) or not 2 <= len(listed) <= MAX_OPTIONS:
        raise ValueError(f"`options` must be a list of 2 to {MAX_OPTIONS}")
    options = tuple(map(_option, listed))
    right = sum(option.is_right for option in options)
    if not right:
        raise ValueError("at least one option must be `right`")
    return Concept(ask, options, right > 1 or bool(metadata.get("several")), why=why)


def _option(entry: Any) -> Option:
    verdicts = entry.keys() - {"why"} if isinstance(entry, dict) else set()
    if verdicts not in ({"right"}, {"wrong"}):
        raise ValueError("each option is `right: TEXT` or `wrong: TEXT`, and may have a `why`")
    (verdict,) = verdicts
    why = _text(entry.get("why", ""), "why")
    return Option(_text(entry[verdict], verdict), verdict == "right", why)


def _text(value: Any, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(
            f"`{key}` must be text. Put it in quotes if it is yes or no, or holds ': '"
        )
    return str(value).strip()


def _drawn(template: Concept, seed: int) -> Concept:
    try:
        with np.errstate(all="ignore"):
            concept = template.drawn(np.random.default_rng(seed))
    except KeyError as name:
        raise ValueError(f"the cell's code must set {name}") from None
    except Exception as error:  # The author's code may raise anything.
        raise ValueError(f"the cell's code raised {error!r}. It has only `np` and `rng`") from None
    if not math.isfinite(concept.answer):
        raise ValueError(f"the answer is {concept.answer} for: {concept.ask}")
    return concept
