"""Function calls across the channel, in both directions. Both sides run this same code."""

import builtins
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.sandbox.channel import Channel
from autograder.sandbox.tables import is_table, table_parts
from autograder.sandbox.wire import (
    Attributes,
    Decoder,
    Encoder,
    Garbled,
    generator_state,
    set_generator_state,
)

MAX_NESTED_CALLS = 20
# Errors that keep their class, so that `except ValueError` works on the other side.
KEPT_ERRORS = {"AttributeError", "IndexError", "NotImplementedError", "TypeError", "ValueError"}
KEPT_ERRORS |= {"ZeroDivisionError"}
Reply = tuple[Any, dict[int, Any]]


class RemoteError(Exception):
    """The other side's function raised. Its class name and text are untrusted."""


@dataclass(frozen=True)
class Remote:
    """A function that lives on the other side."""

    peer: "Peer"
    number: int

    @property
    def __name__(self) -> str:
        return "function"

    def __deepcopy__(self, memo: Any) -> "Remote":
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.peer.call(self.number, args, kwargs)[0]


class Peer:
    def __init__(self, channel: Channel, offered: list[Callable[..., Any]]) -> None:
        self.channel = channel
        self.offered = offered
        self.depth = 0
        self._turn = threading.RLock()  # An answer may call `fit` from several threads.
        self._numbers: dict[int, int] = {}

    def call(self, number: int, args: tuple, kwargs: dict[str, Any]) -> Reply:
        """The result of the other side's function, and by place the arguments that it changed."""
        encoder = Encoder(self._handle_of, self.attributes_of)
        tree = ["call", number, encoder.encode(args), encoder.encode(kwargs)]
        with self._turn:
            self.channel.send(tree, encoder.blob)
            reply = self.serve()
        match reply:
            case ["return", value, list(states), dict(changed)], blob:
                for generator, state in zip(encoder.generators, states, strict=False):
                    set_generator_state(generator, state)
                decode = Decoder(self._function_of, blob).decode
                result, places = decode(value), [p for p in range(len(args)) if str(p) in changed]
                return result, {place: decode(changed[str(place)]) for place in places}
            case ["raise", str(name), str(message)], _ if name.isidentifier() and len(name) < 60:
                kept = (getattr(builtins, name),) if name in KEPT_ERRORS else ()
                raise type(name, (RemoteError, *kept), {})(message[:500])
        raise self.objection_to(reply[0])

    def serve(self) -> tuple[Any, bytes]:
        """Answer calls until some other message comes, and return that."""
        while True:
            tree, blob = self.channel.receive()
            if not isinstance(tree, list) or tree[:1] != ["call"] or len(tree) != 4:
                return tree, blob
            self.depth += 1
            try:
                self._answer(tree[1], tree[2], tree[3], Decoder(self._function_of, blob))
            finally:
                self.depth -= 1

    def invoke(self, function: Callable[..., Any], args: tuple, kwargs: dict[str, Any]) -> Any:
        return function(*args, **kwargs)

    def attributes_of(self, value: Any) -> Attributes | None:
        return None

    def objection_to(self, message: Any) -> BaseException:
        return Garbled("an unknown message")

    def _answer(self, number: Any, args_tree: Any, kwargs_tree: Any, decoder: Decoder) -> None:
        function = decoder.decode(["yours", number])
        args, kwargs = decoder.decode(args_tree), decoder.decode(kwargs_tree)
        if type(args) is not tuple or type(kwargs) is not dict or self.depth > MAX_NESTED_CALLS:
            raise Garbled("a bad call")
        before = [_snapshot(arg) for arg in args]
        try:
            result = self.invoke(function, args, kwargs)
            encoder = Encoder(self._handle_of, self.attributes_of)
            states = [generator_state(generator) for generator in decoder.generators]
            value = encoder.encode(result)
            places = [place for place, arg in enumerate(args) if _snapshot(arg) != before[place]]
            changed = {place: encoder.encode(args[place]) for place in places}
            self.channel.send(["return", value, states, changed], encoder.blob)
        except Exception as error:
            self.channel.send(["raise", type(error).__name__, str(error)[:500]])

    def _handle_of(self, function: Any) -> list[Any]:
        if isinstance(function, Remote) and function.peer is self:
            return ["yours", function.number]
        if id(function) not in self._numbers:
            self._numbers[id(function)] = len(self.offered)
            self.offered.append(function)
        return ["mine", self._numbers[id(function)]]

    def _function_of(self, owner: str, number: int) -> Callable[..., Any]:
        if owner == "mine":
            return Remote(self, number)
        if not 0 <= number < len(self.offered):
            raise Garbled("an unknown function")
        return self.offered[number]


def _snapshot(value: Any) -> Any:
    """A copy to compare after a call, to see if it changed an array, table, list or dict."""
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, dict):
        return {key: _snapshot(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_snapshot(item) for item in value]
    if is_table(value):
        return _snapshot(table_parts(value))
    return repr(value) if isinstance(value, int | float | str) else id(value)
