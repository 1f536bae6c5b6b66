"""Puts similar answers next to each other, and finds those that repeat another text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from autograder.formats.text import words

# Each answer in a batch is compared with each other, so a larger class is taken in several.
BATCH, MAX_TERMS, MAX_WORDS = 2_500, 1_500, 2_000
# A copy shares this much of its runs of three words, and at least this many of them.
COPIED_SHARE, MIN_SHARED_RUNS = 0.6, 15
# Answers that are looked up for each run of words, and then compared in full.
MAX_HOLDERS, MAX_CANDIDATES = 20, 3

Runs = frozenset[tuple[str, str, str]]


def similar_order(texts: Sequence[str]) -> list[int]:
    """Return the texts' places, so ordered that each is followed by the most similar one left."""
    batches = range(0, len(texts), BATCH)
    return [start + at for start in batches for at in _chain(texts[start : start + BATCH])]


def _chain(texts: Sequence[str]) -> list[int]:
    vectors = _term_vectors(texts)
    similarity = vectors @ vectors.T
    # The most typical answer comes first, so that the marker meets the usual case early.
    order = [int(similarity.sum(axis=1).argmax())]
    is_left = np.ones(len(texts), dtype=bool)
    while len(order) < len(texts):
        is_left[order[-1]] = False
        order.append(int(np.where(is_left, similarity[order[-1]], -1).argmax()))
    return order


def _term_vectors(texts: Sequence[str]) -> np.ndarray:
    """Terms are words and pairs of words. Giving rare ones more weight would sort by style."""
    plain = (words(text)[:MAX_WORDS] for text in texts)
    terms = [{*own, *map(" ".join, pairwise(own))} for own in plain]
    counts = Counter(term for own in terms for term in own)
    common = sorted(counts, key=lambda term: (-counts[term], term))[:MAX_TERMS]
    columns = {term: column for column, term in enumerate(common)}
    vectors = np.zeros((len(texts), len(common)), dtype=np.float32)
    for row, own in enumerate(terms):
        vectors[row, [columns[term] for term in own if term in columns]] = 1
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def runs_of(text: str) -> Runs:
    """Return each three words that follow one another. Case and punctuation do not count."""
    plain = words(text)[:MAX_WORDS]
    return frozenset(zip(plain, plain[1:], plain[2:], strict=False))


def is_copy(one: Runs, other: Runs) -> bool:
    """Return whether most of the shorter text is in the longer one, nearly word for word."""
    return len(one & other) >= max(MIN_SHARED_RUNS, COPIED_SHARE * min(len(one), len(other)))


def copies_among(texts: Sequence[Runs]) -> dict[int, int]:
    """For each text that has a near copy among the others, return the place of one."""
    holders: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    found: dict[int, int] = {}
    for place, runs in enumerate(texts):
        shared: Counter[int] = Counter()
        for run in runs:
            shared.update(holders[run])
            if len(holders[run]) < MAX_HOLDERS:
                holders[run].append(place)
        for other in sorted(shared, key=lambda x: (-shared[x], x))[:MAX_CANDIDATES]:
            if is_copy(runs, texts[other]):
                found.setdefault(place, other)
                found.setdefault(other, place)
    return found
