"""Structs as bytes, with no pickle: MessagePack under a checksum, with arrays as .npy."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
import numpy as np

from fairline.domain.errors import FairlineError, SnapshotError

FORMAT = 1

T = TypeVar("T")


class Envelope(msgspec.Struct):
    format: int
    model: str
    """For a reader that must choose the body's type."""
    checksum: int
    body: memoryview

    def opened(self, kind: type[T]) -> T:
        return msgspec.msgpack.decode(self.body, type=kind, dec_hook=_bytes_to_array)


def pack(value: object, model: str = "") -> bytes:
    body = msgspec.msgpack.encode(value, enc_hook=_array_to_bytes)
    return msgspec.msgpack.encode(Envelope(FORMAT, model, zlib.crc32(body), memoryview(body)))


def unpack(data: bytes, kind: type[T]) -> T:
    with unpacking(data) as envelope:
        return envelope.opened(kind)


@contextmanager
def unpacking(data: bytes) -> Iterator[Envelope]:
    try:
        envelope = msgspec.msgpack.decode(data, type=Envelope)
        if envelope.format != FORMAT:
            raise SnapshotError(f"its format, {envelope.format}, is from a later release")
        if envelope.checksum != zlib.crc32(envelope.body):
            raise SnapshotError("it is damaged")
        yield envelope
    except (msgspec.DecodeError, UnicodeError, FairlineError) as error:
        raise SnapshotError(
            f"The snapshot cannot be read: {error}. Fit the league again."
        ) from error


def _array_to_bytes(array: Any) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _bytes_to_array(_kind: type, data: bytes) -> Any:
    return np.load(io.BytesIO(data), allow_pickle=False)
