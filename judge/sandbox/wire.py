"""Length-prefixed messages between the grader and a launcher."""

from typing import IO

from msgspec import msgpack


def send(stream: IO[bytes], message: object) -> None:
    body = msgpack.encode(message)
    stream.write(len(body).to_bytes(4, "little") + body)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes | None:
    """The next message, still encoded, or None once the other side has gone."""
    header = stream.read(4)
    size = int.from_bytes(header, "little")
    body = stream.read(size) if len(header) == 4 else b""
    return body if body and len(body) == size else None
