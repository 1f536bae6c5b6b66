"""Values as plain data: a JSON tree, with the bytes of its arrays kept beside it.

Decoding builds only numbers, text, containers, arrays, tables, generators and handles, so nothing
that the student's side sends can run code on the grader's.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from autograder.sandbox.tables import is_table, table_from, table_parts

MAX_DEPTH = 20
MAX_ELEMENTS = 2**24
# Numbers, and text of up to 99 characters. Never objects.
CODES = [*"?bhilqBHILQefdgFD", *(f"U{length}" for length in range(1, 100))]
DTYPES = {np.dtype(code).str: np.dtype(code) for code in CODES}


class Garbled(ValueError):
    """Data that no honest encoder produces."""


@dataclass(frozen=True, eq=False)
class Unsupported:
    """Stands for a value that cannot cross. It equals nothing."""

    type_name: str


@dataclass(frozen=True, eq=False)
class Attributes:
    """Gives the other side the public attributes of one object of the student's own class."""

    target: Any

    def __call__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.target, name)


@dataclass(frozen=True)
class RemoteObject:
    """An object that lives on the other side. Two are equal if they are the same object there."""

    type_name: str
    _attribute: Callable[[str], Any]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._attribute(name)


@dataclass
class Encoder:
    handle_of: Callable[[Any], list[Any]]
    # The grader's side offers no objects.
    attributes_of: Callable[[Any], Attributes | None] = lambda value: None
    blob: bytearray = field(default_factory=bytearray)
    generators: list[np.random.Generator] = field(default_factory=list)

    def encode(self, value: Any, depth: int = 0) -> Any:
        if type(value) is np.ndarray and depth < MAX_DEPTH:  # The usual case, first for speed.
            return self._array(value, depth + 1)
        if isinstance(value, np.generic):
            value = float(value) if isinstance(value, np.floating) else value.item()
        if value is None or isinstance(value, int | float | str):
            return value
        if depth < MAX_DEPTH and (tree := self._compound(value, depth + 1)):
            return tree
        return float(value) if isinstance(value, Real) else ["other", type(value).__name__]

    def _compound(self, value: Any, depth: int) -> list[Any] | None:
        if isinstance(value, list | tuple | range):
            kind = "tuple" if isinstance(value, tuple) else "list"
            return [kind, [self.encode(item, depth) for item in value]]
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return ["dict", {key: self.encode(item, depth) for key, item in value.items()}]
        if isinstance(value, np.random.Generator):
            self.generators.append(value)
            return ["generator", generator_state(value)]
        if callable(value):
            return self.handle_of(value)
        if is_table(value):
            return ["table", self.encode(table_parts(value), depth)]
        if hasattr(value, "__array__"):
            return self._array(np.asarray(value), depth)
        if isinstance(value, RemoteObject):
            return ["object", value.type_name, self.handle_of(value._attribute)]
        attributes = self.attributes_of(value)
        return ["object", type(value).__name__, self.handle_of(attributes)] if attributes else None

    def _array(self, array: np.ndarray, depth: int) -> list[Any]:
        if array.dtype.str not in DTYPES:
            return ["objects", self.encode(array.tolist(), depth)]
        self.blob += array.tobytes()
        return ["array", array.dtype.str, list(array.shape)]


@dataclass
class Decoder:
    function_of: Callable[[str, int], Any]
    blob: bytes
    used: int = 0
    generators: list[np.random.Generator] = field(default_factory=list)

    def decode(self, tree: Any, depth: int = 0) -> Any:
        if depth > MAX_DEPTH + 1:
            raise Garbled("nested too deeply")
        match tree:
            case int() if tree.bit_length() > 63:
                return float(tree) if tree.bit_length() < 1024 else math.inf
            case None | int() | float() | str():
                return tree
            case ["list" | "tuple" as kind, list(items)]:
                decoded = [self.decode(item, depth + 1) for item in items]
                return decoded if kind == "list" else tuple(decoded)
            case ["dict", dict(items)]:
                return {key: self.decode(item, depth + 1) for key, item in items.items()}
            case ["objects", items]:
                return self.decode(items, depth + 1)
            case ["array", str(dtype), list(shape)] if dtype in DTYPES and len(shape) <= 8:
                return self._array(DTYPES[dtype], shape)
            case ["generator", state]:
                return self._generator(state)
            case ["mine" | "yours" as owner, int(number)]:
                return self.function_of(owner, number)
            case ["object", str(name), ["mine" | "yours" as owner, int(number)]]:
                getter = self.function_of(owner, number)
                is_ours = isinstance(getter, Attributes)
                return getter.target if is_ours else RemoteObject(name[:60], getter)
            case ["table", parts]:
                return self._table(self.decode(parts, depth + 1))
            case ["other", str(name)]:
                return Unsupported(name[:60])
        raise Garbled("an unknown kind of value")

    def _array(self, dtype: np.dtype, shape: list[Any]) -> np.ndarray:
        if not all(type(size) is int and size >= 0 for size in shape):
            raise Garbled("a bad shape")
        # An empty array with a huge side takes no bytes, but a test could loop over it.
        if math.prod(size or 1 for size in shape) > MAX_ELEMENTS:
            raise Garbled("too large an array")
        start, self.used = self.used, self.used + math.prod(shape) * dtype.itemsize
        if self.used > len(self.blob):
            raise Garbled("an array without its bytes")
        return np.frombuffer(self.blob, dtype, math.prod(shape), start).reshape(shape).copy()

    def _table(self, parts: Any) -> Any:
        try:
            return table_from(parts)
        except Exception:  # pandas has many errors for parts that do not fit together.
            return Unsupported("table")

    def _generator(self, state: Any) -> np.random.Generator:
        # Seeding from the state makes `spawn` repeatable too.
        generator = np.random.default_rng(_checked(state)[0])
        set_generator_state(generator, state)
        self.generators.append(generator)
        return generator


def generator_state(generator: np.random.Generator) -> list[int]:
    state: Any = generator.bit_generator.state
    if state["bit_generator"] != "PCG64":
        raise TypeError("only generators from np.random.default_rng can be passed")
    return [state["state"]["state"], state["state"]["inc"], state["has_uint32"], state["uinteger"]]


def set_generator_state(generator: np.random.Generator, state: Any) -> None:
    position, increment, has_spare, spare = _checked(state)
    generator.bit_generator.state = {
        "bit_generator": "PCG64",
        # With an even increment the stream can stand still, and NumPy would draw forever.
        "state": {"state": position, "inc": increment | 1},
        "has_uint32": has_spare,
        "uinteger": spare,
    }


def _checked(state: Any) -> list[int]:
    match state:
        case [int(), int(), int(), int()] if all(
            0 <= part < 2**bits for part, bits in zip(state, (128, 128, 1, 32), strict=True)
        ):
            return list(state)
    raise Garbled("a bad generator state")
