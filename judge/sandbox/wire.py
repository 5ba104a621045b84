"""Messages between the grader and its launcher, on pipes that no program can reach.

They are pickled, since a path need not be valid Unicode.
"""

import pickle
from typing import IO, Any


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message, or None once the other side has gone."""
    try:
        return pickle.load(stream)
    except (EOFError, pickle.UnpicklingError):
        return None
