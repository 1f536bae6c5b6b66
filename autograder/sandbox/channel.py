"""Messages over a socket, each within a size limit."""

import json
import socket
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.runner import MEGABYTE
from autograder.sandbox.wire import Garbled

SIZES = struct.Struct("<II")
MAX_TREE_BYTES = 4 * MEGABYTE
MAX_ARRAY_BYTES = 64 * MEGABYTE


@dataclass
class Channel:
    socket: socket.socket
    # Called before each transfer, and told whether the last one timed out. It may raise.
    watch: Callable[[bool], None] = lambda waited: None
    received: int = 0

    def send(self, tree: Any, blob: bytes | bytearray = b"") -> None:
        text = json.dumps(tree).encode()
        if len(text) > MAX_TREE_BYTES or len(blob) > MAX_ARRAY_BYTES:
            raise OverflowError("the value is far larger than the exercise calls for")
        self._transfer(self.socket.send, SIZES.pack(len(text), len(blob)) + text + blob)

    def receive(self) -> tuple[Any, bytes]:
        text_size, blob_size = SIZES.unpack(self._read(SIZES.size))
        if text_size > MAX_TREE_BYTES or blob_size > MAX_ARRAY_BYTES:
            raise Garbled("too large a message")
        data = self._read(text_size + blob_size)
        try:
            return json.loads(data[:text_size].decode()), data[text_size:]
        except (ValueError, RecursionError) as error:
            raise Garbled("not JSON") from error

    def _read(self, size: int) -> bytes:
        self.received += size
        buffer = bytearray(size)
        self._transfer(self.socket.recv_into, buffer)
        return bytes(buffer)

    def _transfer(self, move: Callable[[memoryview], int], data: bytes | bytearray) -> None:
        rest, waited = memoryview(data), False
        while rest:
            self.watch(waited)
            try:
                count, waited = move(rest), False
            except TimeoutError:
                waited = True
                continue
            except ConnectionError as error:
                raise EOFError from error
            if not count:
                raise EOFError
            rest = rest[count:]
